import type { Document } from "../../document.ts";
import type { RefactorRules } from "../../editing/refactor-rules.ts";
import type { OutlineSymbol } from "../../outline.ts";
import { textIn } from "../../parsing/spans.ts";
import { imports } from "./import-edits.ts";
import { KEYWORDS } from "./keywords.ts";

export const refactoring: RefactorRules = {
  rename: { faultInName, whyFixed, repeatsIn: () => [], listingsIn: () => [], respellShorthand },
  move: {
    obstacle: () => "cosm does not rewrite Rust's paths and visibility",
    standalone: ({ text }, symbol) => textIn(text, symbol),
    localName: ({ module, name, alias }) => alias ?? name ?? module,
    everyImport: imports.statementsIn,
    specifiers: () => [],
    cyclesAlwaysBreak: false,
  },
};

function faultInName(name: string, symbol: OutlineSymbol): string | undefined {
  if (!/^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(name) || name === "_") return "is not an identifier";
  if (KEYWORDS.has(name)) return "is a keyword";
  // Patterns and paths are read by the case of a name's first letter.
  const isCapital = (word: string): boolean => /^\p{Lu}/u.test(word);
  if (isCapital(name) === isCapital(symbol.name) || symbol.kind === "Function" || symbol.kind === "Method") return;
  return `differs from ${symbol.name} in the case of its first letter`;
}

function whyFixed({ text, outline }: Document, symbol: OutlineSymbol): string | undefined {
  const head = text.slice(symbol.codeStart, symbol.nameStart);
  if (symbol.name.startsWith("impl ")) return "an `impl` block has no name of its own";
  if (symbol.kind === "Namespace") return "a module's name may decide where the files of its own modules are";
  if (/\bmacro_rules\b/.test(head)) return "a macro is found by the order of the text, which cosm does not follow";
  const holder = outline.symbols[symbol.parent];
  if (symbol.kind === "Type" && (holder?.kind === "Interface" || holder?.name.startsWith("impl ")))
    return "an associated type is also named in bounds, as in `Iterator<Item = u8>`, which cosm does not follow";
  if (symbol.qualifiedName === "main") return "the program starts there";
  const isForeign = symbol.kind === "Function" && !symbol.body;
  if (isForeign || /\b(?:no_mangle|proc_macro\w*)\b/.test(head)) return "code outside the tree is linked to its name";
  const quoted = new RegExp(String.raw`^\s*#\[(?!doc\b).*=\s*"(?:\w+::)*${symbol.name}"`, "m");
  if (quoted.test(text)) return "an attribute names it in a string";
  const plain = ({ qualifiedName }: OutlineSymbol): string => qualifiedName.replace(/~\d+$/, "");
  const blocks = outline.symbols
    .filter((each) => plain(each) === plain(symbol))
    .map(({ parent }) => outline.symbols[parent]?.name.replace(/<.*>/, ""));
  if (new Set(blocks).size > 1) return "the type has another member of that name, in another kind of block";
  const trait = /^impl (.*) for /.exec(outline.symbols[symbol.parent]?.name ?? "")?.[1];
  return trait && symbol.kind !== "Method" ? `${trait} decides its name` : undefined;
}

function respellShorthand({ text }: Document, span: { start: number; end: number }, newName: string): string {
  return `${textIn(text, span)}: ${newName}`;
}
