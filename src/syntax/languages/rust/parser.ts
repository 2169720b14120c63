import type { Node } from "web-tree-sitter";
import type { Parser } from "../../language.ts";
import { codeOnly, type Scan } from "../../parsing/scan.ts";
import { applyEdits, blanked } from "../../parsing/spans.ts";
import { loadTreeSitter } from "../../parsing/tree-sitter.ts";
import { findDeclarations } from "./declarations.ts";
import { scan } from "./scan.ts";

export function loadParser(): Promise<Parser<Node>> {
  return loadTreeSitter({
    grammar: "tree-sitter-rust",
    scan,
    respell,
    continuation: /^(?:where\b|>|->|=\s[^=])/,
    find: findDeclarations,
  });
}

/** Valid code that the grammar rejects, each with something of the same length that it takes. */
const RESPELLINGS: readonly [RegExp, (found: string) => string][] = [
  [/\bunsafe(?=\s+extern\s*"*\s*\{)|\bsafe(?=\s+(?:fn|static)\b)/g, blanked],
  [/(?<=#!?\[\s*)unsafe(?=\()|\b(?:try|gen)(?=!\s*[([{])/g, (word) => blanked(word, "_")],
  [/(?<=&)raw\b(?!\s+(?:const|mut)\b)/g, (word) => blanked(word, "_")],
  [/(?<=\bstruct\s+\w+\s+)where\b[^;{}]*(?=;)/g, blanked],
  [/(?<=\(\s*)~|~(?=\s*[$)])/g, () => "+"],
];

function respell(text: string, scanned: Scan): string {
  const code = codeOnly(text, scanned);
  const edits = RESPELLINGS.flatMap(([pattern, respelled]) =>
    [...code.matchAll(pattern)].map(({ 0: found, index }) => ({
      start: index,
      end: index + found.length,
      text: respelled(found),
    })),
  );
  return applyEdits(text, edits);
}
