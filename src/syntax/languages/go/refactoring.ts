import { posix } from "node:path";
import type { Document } from "../../document.ts";
import type { RefactorRules, TreeInfo } from "../../editing/refactor-rules.ts";
import type { ImportEntry } from "../../editing/rules.ts";
import type { OutlineSymbol, Span } from "../../outline.ts";
import { lineEndAt, lineStartAt } from "../../parsing/lines.ts";
import { textIn } from "../../parsing/spans.ts";
import { groupOf } from "./groups.ts";
import { imports } from "./import-edits.ts";
import { KEYWORDS, packageClauseOf } from "./package-clause.ts";

/** Methods that the standard library looks for at run time, or through an interface that the tree never names. */
const STANDARD_METHOD =
  /^(?:(?:String|GoString|Error)\(\) string|Unwrap\(\) (?:\[\])?error|(?:Unm|M)arshal(?:JSON|Text|Binary|XML|YAML)\(|ServeHTTP\(|(?:Read|Write)\((?:\w+ )?\[\]byte\) \()/;
const PLATFORM =
  /(?:_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows))?(?:_(?:386|amd64|arm|arm64|loong64|mips\w*|ppc64|ppc64le|riscv64|s390x|wasm))?(?=(?:_test)?\.go$)/;

export const refactoring: RefactorRules = {
  rename: { faultInName, whyFixed, repeatsIn, listingsIn: () => [], namesField },
  move: {
    obstacle,
    headerFrom,
    standalone,
    localName,
    everyImport: imports.statementsIn,
    specifiers,
    cyclesAlwaysBreak: true,
    folders: {
      blankName: "_",
      moduleName: ({ text }) => packageClauseOf(text)?.name ?? "",
      isExported: (name) => /^\p{Lu}/u.test(name),
      isImported: (path) => !isTest(path),
      importFault,
    },
  },
};

function isTest(path: string): boolean {
  return path.endsWith("_test.go");
}

function isSpecial(name: string, { kind }: OutlineSymbol): boolean {
  return name === "_" || (kind !== "Method" && (name === "init" || name === "main"));
}

function faultInName(name: string, symbol: OutlineSymbol): string | undefined {
  if (!/^[\p{L}_][\p{L}\p{Nd}_]*$/u.test(name)) return "is not an identifier";
  if (KEYWORDS.has(name)) return "is a keyword";
  return isSpecial(name, symbol) ? "has a meaning of its own in Go" : undefined;
}

function whyFixed({ text }: Document, symbol: OutlineSymbol): string | undefined {
  if (isSpecial(symbol.name, symbol)) return "its name has a meaning of its own in Go";
  if (symbol.kind === "Method" && STANDARD_METHOD.test(text.slice(symbol.nameStart, symbol.end))) {
    return "the standard library calls it by that name";
  }
  const isLinked = /^\/\/(?:go:linkname|export) /m.test(text.slice(symbol.start, symbol.codeStart));
  return isLinked || (symbol.kind === "Function" && !symbol.body) ? "code outside Go is linked to its name" : undefined;
}

function repeatsIn({ text }: Document, { start, codeStart, name }: OutlineSymbol): Span[] {
  const lead = /^(\s*(?:\/\/|\/\*)\s*(?:(?:An?|The) )?)([\p{L}\p{Nd}_]+)/u.exec(text.slice(start, codeStart));
  return lead?.[2] === name ? [{ start: start + lead[0].length - name.length, end: start + lead[0].length }] : [];
}

/** An embedded type has nothing before it in its struct but a star and a package. */
function namesField({ text }: Document, { start, end }: Span): boolean {
  const [before, after] = [text.slice(lineStartAt(text, start), start), text.slice(end, lineEndAt(text, end))];
  return /(?:^|[{;])\s*\*?(?:\w+\.)?$/.test(before) && /^(?:\[.*\])?\s*(?:$|[};`"]|\/[/*])/.test(after);
}

function headerFrom({ text }: Document): string {
  const constraint = /^\/\/go:build .*/m.exec(text.slice(0, packageClauseOf(text)?.end));
  return constraint ? `${constraint[0]}\n\n` : "";
}

function constraintsOf(doc: Document): string {
  return `${PLATFORM.exec(doc.path)?.[0]} ${headerFrom(doc)}`;
}

function obstacle(from: Document, symbol: OutlineSymbol, to: Document): string | undefined {
  if (constraintsOf(from) !== constraintsOf(to)) return "the two files have different build constraints";
  if (isTest(from.path) !== isTest(to.path)) return "only one of the two files is a test file";
  if (/^\s*\/\/go:(?:embed|linkname) /m.test(textIn(from.text, symbol)))
    return "a compiler directive ties it to its file";
  const entries = imports.statementsIn(from).flatMap(({ items }) => items);
  if (entries.some(({ module, alias }) => module === "C" || alias === ".")) return "its file uses cgo or a dot import";
  if (groupOf(from, symbol)?.isPositional(symbol)) return "its value depends on its place in its group";
  const staysInFolder = posix.dirname(from.path) === posix.dirname(to.path);
  return !staysInFolder && symbol.name !== "_" && isSpecial(symbol.name, symbol)
    ? "it runs as part of its package"
    : undefined;
}

function standalone(doc: Document, symbol: OutlineSymbol): string {
  const keyword = groupOf(doc, symbol)?.keyword;
  const code = doc.text.slice(symbol.codeStart, symbol.end);
  return doc.text.slice(symbol.start, symbol.codeStart) + (keyword ? `${keyword} ${code}` : code);
}

/** A package is nearly always named for its path's last part, less a version and a `go-`. */
function localName({ module, alias }: ImportEntry): string {
  if (alias) return alias === "_" ? "" : alias;
  return posix.basename(module.replace(/[/.]v\d+$/, "")).replace(/^go-|[-.]go$/g, "");
}

function specifiers(_from: Document, to: string, { manifests }: TreeInfo): string[] {
  const folder = posix.dirname(to);
  return [...manifests].flatMap(([path, manifest]) => {
    const module = manifest && typeof manifest === "object" && "module" in manifest ? manifest.module : undefined;
    const inside = posix.relative(posix.dirname(path), folder);
    return typeof module === "string" && !inside.startsWith("..") ? [posix.join(module, inside)] : [];
  });
}

function importFault(from: string, to: Document): string | undefined {
  const name = packageClauseOf(to.text)?.name;
  if (name === "main" || isTest(to.path)) return `${to.path} cannot be imported`;
  const owner = /^(.*\/|)internal\//.exec(to.path)?.[1];
  return owner === undefined || from.startsWith(owner) ? undefined : `${to.path} is internal to ${owner}`;
}
