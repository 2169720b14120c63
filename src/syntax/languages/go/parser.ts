import type { Node } from "web-tree-sitter";
import type { Parser } from "../../language.ts";
import { bracketPairs, codeOnly, type Scan } from "../../parsing/scan.ts";
import { applyEdits } from "../../parsing/spans.ts";
import { loadTreeSitter } from "../../parsing/tree-sitter.ts";
import { findDeclarations } from "./declarations.ts";
import { scan } from "./scan.ts";

export function loadParser(): Promise<Parser<Node>> {
  return loadTreeSitter({ grammar: "tree-sitter-go", scan, respell, find: findDeclarations });
}

/** An argument that only a type can be. */
const TYPE_LITERAL = /^[\s*(]*(?:\[|<-\s*chan\b|(?:map|chan|func|struct|interface)\b)/;
/** A conversion or a composite literal, which start as a type does. */
const VALUE_OF_TYPE = /^\s*\[\]\w+\(|(?<!\b(?:struct|interface)\s*)\{/;

/**
 * The grammar wants a type after `new(` and `make(`. Since Go 1.26 `new` also takes a value, and a program may
 * declare either name itself; under another name they parse as ordinary calls.
 */
function respell(text: string, scanned: Scan): string {
  const code = codeOnly(text, scanned);
  const pairs = bracketPairs(code);
  const calls = [...code.matchAll(/\b(?:new|make)\s*\(/g)].filter(({ 0: call, index }) => {
    const open = index + call.length - 1;
    const argument = code.slice(open + 1, pairs.get(open) ?? open);
    return !TYPE_LITERAL.test(argument) || VALUE_OF_TYPE.test(argument);
  });
  return applyEdits(
    text,
    calls.map(({ index }) => ({ start: index, end: index + 1, text: "_" })),
  );
}
