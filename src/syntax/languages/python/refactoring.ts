import { posix } from "node:path";
import type { Document } from "../../document.ts";
import type { RefactorRules, TreeInfo } from "../../editing/refactor-rules.ts";
import type { OutlineSymbol, Span } from "../../outline.ts";
import { indentAt } from "../../parsing/lines.ts";
import { holds, textIn } from "../../parsing/spans.ts";
import { everyStatementIn, statementText } from "./import-edits.ts";
import { scan } from "./scan.ts";

const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);
const SPECIAL_NAME = /^__.+__$/;

export const refactoring: RefactorRules = {
  rename: { faultInName, whyFixed, repeatsIn, listingsIn },
  move: {
    obstacle,
    standalone: ({ text }, symbol) => textIn(text, symbol),
    localName: ({ module, name, alias }) => alias ?? name ?? module.split(".")[0] ?? "",
    everyImport: everyStatementIn,
    specifiers,
    // `from a import b` fails while `a` is still loading, and which file loads first is up to the program.
    cyclesAlwaysBreak: true,
    files: {
      entryFor: (_doc, [declaration], module) => ({ module, name: declaration?.name }),
      restated: (_doc, _statement, item, module) => statementText({ ...item, module }),
      exporting: () => undefined,
      passesWildcard: (_doc, { name }) => !name.startsWith("_"),
      reassigns: (code, name) =>
        new RegExp(String.raw`^\s*global\b.*\b${name}\b|^(?:del\s+${name}\b|${name}\s*[-+*/|&^%]+=)`, "m").test(code),
      importsCopy: true,
      isPragma: ({ module }) => module === "__future__",
    },
  },
};

function faultInName(name: string): string | undefined {
  if (!/^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(name)) return "is not an identifier";
  if (KEYWORDS.has(name)) return "is a keyword";
  return SPECIAL_NAME.test(name) ? "has a meaning of its own in Python" : undefined;
}

function whyFixed(_doc: Document, { name }: OutlineSymbol): string | undefined {
  return SPECIAL_NAME.test(name) ? "its name has a meaning of its own in Python" : undefined;
}

/** The names of its overloads, and the one in `@name.setter`. */
function repeatsIn({ text }: Document, symbol: OutlineSymbol): Span[] {
  const indent = indentAt(text, symbol.codeStart);
  const lines = scan(text).lines.filter((line) => holds(symbol, line) && line.indent === indent);
  return lines.flatMap(({ start, code }) => {
    const lead = /^(?:(?:async\s+)?def\s+|@(?=\p{ID_Continue}+\.[gsd]e\w+er$))(\p{ID_Continue}+)/u.exec(code);
    const end = start + (lead?.[0].length ?? 0);
    return lead?.[1] === symbol.name ? [{ start: end - symbol.name.length, end }] : [];
  });
}

/** In `__all__`, and in `global` statements. */
function listingsIn({ text }: Document, name: string): Span[] {
  const { lines, strings } = scan(text);
  return lines.flatMap((line) => {
    if (/^global\s/.test(line.code)) {
      const names = [...line.code.matchAll(/\p{ID_Continue}+/gu)].filter(([word]) => word === name);
      return names.map(({ index }) => ({ start: line.start + index, end: line.start + index + name.length }));
    }
    if (!/^__all__\b/.test(line.code)) return [];
    const contents = strings
      .filter((span) => holds(line, span))
      .map(({ start, end }) => ({ start: start + 1, end: end - 1 }));
    return contents.filter((span) => textIn(text, span) === name);
  });
}

function obstacle({ text }: Document, symbol: OutlineSymbol): string | undefined {
  if (indentAt(text, symbol.codeStart) !== "") return "it is defined under a condition";
  if (SPECIAL_NAME.test(symbol.name)) return "it describes its module";
  return /\b(?:__file__|globals\(\))/.test(textIn(text, symbol)) ? "it depends on the file that it is in" : undefined;
}

function modulePath(path: string): string[] {
  return path
    .replace(/(?:(?:^|\/)__init__)?\.pyi?$/, "")
    .split("/")
    .filter(Boolean);
}

function specifiers(from: Document, to: string, { paths }: TreeInfo, like?: string): string[] {
  const parts = modulePath(to);
  const folder = posix
    .dirname(from.path)
    .split("/")
    .filter((part) => part !== ".");
  const differing = folder.findIndex((part, index) => part !== parts[index]);
  const shared = differing < 0 ? folder.length : differing;
  const relative = ".".repeat(folder.length - shared + 1) + parts.slice(shared).join(".");
  // An absolute name starts at the outermost folder that is a package, or else as far out as resolves.
  const outermost = parts.findIndex((_, index) => paths.has(`${parts.slice(0, index + 1).join("/")}/__init__.py`));
  const suffixes = parts.map((_, index) => parts.slice(index).join("."));
  const absolute = [
    ...suffixes.slice(outermost, outermost + 1),
    ...suffixes.filter((name) => !name.startsWith("src.")),
  ];
  const model = like ?? everyStatementIn(from).find(({ items }) => items[0]?.module.startsWith("."))?.items[0]?.module;
  const isInOnePackage = shared > 0 || paths.has("__init__.py");
  const all = model?.startsWith(".") && isInOnePackage ? [relative, ...absolute] : [...absolute, relative];
  return all.filter((name) => /^[\p{ID_Continue}.]+$/u.test(name));
}
