import { posix } from "node:path";
import { type Node, type Program, Visitor } from "oxc-parser";
import type { Document } from "../../document.ts";
import type { RefactorRules, TreeInfo } from "../../editing/refactor-rules.ts";
import type { ImportEntry, ImportItem, ImportStatement } from "../../editing/rules.ts";
import type { OutlineSymbol, Span } from "../../outline.ts";
import { holds, textIn } from "../../parsing/spans.ts";
import { declaratorListOf } from "./editing.ts";
import { dottedNames } from "./expressions.ts";
import { statementText } from "./import-edits.ts";
import { nameOf, statementsIn } from "./import-reading.ts";
import { attemptParse } from "./oxc.ts";

const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof undefined var void while with yield`.split(/\s+/),
);
const PRIMITIVE_TYPE = /^(?:any|bigint|boolean|never|number|object|string|symbol|unknown)$/;
const IDENTIFIER = /^#?[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;
const EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/;

export const refactoring: RefactorRules = {
  rename: { faultInName, whyFixed, repeatsIn, listingsIn, respellShorthand, respellDeclared },
  move: {
    obstacle,
    standalone: ({ text }, symbol) => textIn(text, symbol),
    localName: ({ name, alias }) => alias ?? name ?? "",
    everyImport: (doc) => [...statementsIn(doc), ...reexportsIn(doc)],
    specifiers,
    cyclesAlwaysBreak: false,
    files: {
      entryFor,
      restated,
      exporting: (doc, symbol) => (isExported(doc, symbol) ? undefined : { offset: symbol.codeStart, text: "export " }),
      passesWildcard: isExported,
      reassigns,
      importsCopy: false,
    },
  },
};

function programOf({ text, reader }: Document): Program | undefined {
  return attemptParse(text, reader.extension).result?.program;
}

function visit(doc: Document, visitor: ConstructorParameters<typeof Visitor>[0]): void {
  const program = programOf(doc);
  if (program) new Visitor(visitor).visit(program);
}

function faultInName(name: string, { kind, name: old }: OutlineSymbol): string | undefined {
  if (!IDENTIFIER.test(name)) return "is not an identifier";
  if (name.startsWith("#") !== old.startsWith("#")) return "differs from the old name in being private";
  if (kind === "Method") return name === "constructor" ? "is a keyword" : undefined;
  const isType = kind === "Class" || kind === "Interface" || kind === "Type" || kind === "Enum";
  return RESERVED.has(name) || (isType && PRIMITIVE_TYPE.test(name)) ? "is a keyword" : undefined;
}

function whyFixed(_doc: Document, { name, kind }: OutlineSymbol): string | undefined {
  if (!IDENTIFIER.test(name) || name === (kind === "Method" ? "constructor" : "default"))
    return "it has no name of its own";
  const isCalledByRuntime = kind === "Method" && /^(?:toString|toJSON|valueOf|then)$/.test(name);
  return isCalledByRuntime ? "the runtime calls it by that name" : undefined;
}

/** The names of its overloads. */
function repeatsIn(doc: Document, symbol: OutlineSymbol): Span[] {
  const spans: Span[] = [];
  const note = (name: Node | null): void => {
    const isInBody = name && symbol.body && holds(symbol.body, name);
    if (name && !isInBody && holds(symbol, name) && textIn(doc.text, name) === symbol.name) spans.push(name);
  };
  const [byId, byKey] = [({ id }: { id: Node | null }): void => note(id), ({ key }: { key: Node }): void => note(key)];
  if (symbol.kind === "Function") visit(doc, { TSDeclareFunction: byId, FunctionDeclaration: byId });
  if (symbol.kind === "Method") {
    visit(doc, { MethodDefinition: byKey, TSAbstractMethodDefinition: byKey, TSMethodSignature: byKey });
  }
  return spans;
}

/** The keys under which CommonJS exports a name as itself: `exports.f = f`, `module.exports = { f: f }`. */
function listingsIn(doc: Document, name: string): Span[] {
  const spans: Span[] = [];
  visit(doc, {
    AssignmentExpression: ({ left, right }) => {
      const target = dottedNames(left)
        .join(".")
        .replace(/^module\./, "");
      if (left.type === "MemberExpression" && target === `exports.${name}` && nameOf(right) === name)
        spans.push(left.property);
      if (target !== "exports" || right.type !== "ObjectExpression") return;
      for (const property of right.properties) {
        if (property.type !== "Property" || property.key.type !== "Identifier") continue;
        if (property.key.name === name && nameOf(property.value) === name) spans.push(property.key);
      }
    },
  });
  return spans;
}

function isPatternKey(doc: Document, offset: number): boolean {
  let isKey = false;
  visit(doc, {
    ObjectPattern: ({ properties }) => {
      isKey ||= properties.some(({ start }) => start === offset);
    },
  });
  return isKey;
}

/** In a pattern the key is the reference, and in an object the value. */
function respellShorthand(doc: Document, span: Span, newName: string): string {
  const old = textIn(doc.text, span);
  return isPatternKey(doc, span.start) ? `${newName}: ${old}` : `${old}: ${newName}`;
}

function respellDeclared(doc: Document, { name, nameStart }: OutlineSymbol, newName: string): string {
  return isPatternKey(doc, nameStart) ? `${name}: ${newName}` : newName;
}

function isExported(doc: Document, symbol: OutlineSymbol): boolean {
  const body = programOf(doc)?.body ?? [];
  return body.some((node) => {
    if (node.type !== "ExportNamedDeclaration" || node.source) return false;
    const isListed = node.specifiers.some(
      ({ local, exported }) => nameOf(local) === symbol.name && nameOf(exported) === symbol.name,
    );
    return isListed || (node.start <= symbol.nameStart && symbol.nameStart < node.end);
  });
}

function isCommonJs(doc: Document): boolean {
  const usesModules = programOf(doc)?.body.some(({ type }) => /^(?:Import|Export)/.test(type));
  return !usesModules && (doc.path.endsWith(".cjs") || /\brequire\(|\bexports\b/.test(doc.text));
}

function obstacle(from: Document, symbol: OutlineSymbol, to: Document): string | undefined {
  const code = from.text.slice(symbol.codeStart, symbol.end);
  const isDefault =
    symbol.name === "default" || /\bexport\s+default\b/.test(from.text.slice(symbol.codeStart, symbol.nameStart));
  if (isDefault) return "it is its file's default export";
  if (symbol.kind === "Method" || !IDENTIFIER.test(symbol.name)) return "it cannot be imported by name";
  if (declaratorListOf(from, symbol)) return "it is declared in one statement with others";
  if (isCommonJs(from) || isCommonJs(to)) return "moving between CommonJS modules is not supported";
  if (/\bimport\.meta\.(?:url|dirname|filename)|\b(?:import|require)\(\s*["'`]\./.test(code)) {
    if (posix.dirname(from.path) !== posix.dirname(to.path)) return "it names files relative to its own";
  }
  const isOverloaded = repeatsIn(from, symbol).length > 1;
  const isInline = /^export\b/.test(code);
  return isOverloaded && !isInline && symbol.kind === "Function"
    ? "its overloads are not exported; export them first"
    : undefined;
}

function reexportsIn(doc: Document): ImportStatement[] {
  return (programOf(doc)?.body ?? []).flatMap((node): ImportStatement[] => {
    if ((node.type !== "ExportAllDeclaration" && node.type !== "ExportNamedDeclaration") || !node.source) return [];
    const { start, end } = node;
    const base = { module: node.source.value, form: node.exportKind === "type" ? "type" : undefined };
    if (node.type === "ExportAllDeclaration") {
      return [
        {
          start,
          end,
          items: [{ ...base, start, end, name: "*", alias: node.exported ? nameOf(node.exported) : undefined }],
        },
      ];
    }
    const items = node.specifiers.map(({ local, exported, exportKind, start, end }): ImportItem => {
      const [name, alias] = [nameOf(local), nameOf(exported)];
      return {
        ...base,
        start,
        end,
        name,
        alias: name === alias ? undefined : alias,
        ...(exportKind === "type" && { form: "type" }),
      };
    });
    return [{ start, end, items }];
  });
}

function entryFor(_doc: Document, declarations: readonly OutlineSymbol[], module: string): ImportEntry {
  const isType = declarations.every(({ kind }) => kind === "Interface" || kind === "Type");
  return { module, name: declarations[0]?.name, form: isType ? "type" : undefined };
}

function restated(doc: Document, statement: ImportStatement, item: ImportItem, module: string): string {
  const written = statementText(doc, { ...item, module });
  return doc.text.startsWith("export", statement.start) ? written.replace(/^import/, "export") : written;
}

function reassigns(code: string, name: string): boolean {
  const word = String.raw`(?<![.\w$]|\b(?:let|var|const|type)\s+)${name.replaceAll("$", "\\$")}(?![\w$])`;
  return new RegExp(
    String.raw`${word}\s*(?:[-+*/%&|^?<>]{0,3}(?<![^<>][<>])=(?![=>])|\+\+|--)|(?:\+\+|--)\s*${word}`,
  ).test(code);
}

/** A relative path, ending as the file's other relative imports do; first an alias, if `like` is one. */
function specifiers(from: Document, to: string, _tree: TreeInfo, like?: string): string[] {
  const own = refactoring.move.everyImport(from).flatMap(({ items }) => items.map(({ module }) => module));
  const model = like ?? own.find((module) => module.startsWith(".")) ?? "";
  const written = EXTENSION.exec(model)?.[0];
  const actual = EXTENSION.exec(to)?.[0] ?? "";
  const compiled = actual.replace(".d.", ".").replace(/tsx?$/, "js");
  const needsOne = written !== undefined || /^\.[cm]/.test(actual);
  const ending = needsOne ? (written?.includes("ts") ? actual : compiled) : "";
  const stem = to.replace(EXTENSION, "").replace(needsOne ? /$^/ : /\/index$/, "");
  const path = posix.relative(posix.dirname(from.path), stem) || ".";
  const relative = (/^\.\.?(?:\/|$)/.test(path) ? path : `./${path}`) + ending;
  if (model === "" || model.startsWith(".")) return [relative];
  const [prefixes, parts] = [model.split("/"), stem.split("/")];
  const aliased = prefixes.flatMap((_, kept) =>
    parts.map((_part, from) => [...prefixes.slice(0, kept), ...parts.slice(from)].join("/") + ending),
  );
  return [...aliased, relative];
}
