import type { Node } from "web-tree-sitter";
import type { Parser } from "../../language.ts";
import { loadTreeSitter } from "../../parsing/tree-sitter.ts";
import { findDeclarations } from "./declarations.ts";
import { scan } from "./scan.ts";

export function loadParser(): Promise<Parser<Node>> {
  return loadTreeSitter({
    grammar: "tree-sitter-ruby",
    scan,
    continuation: /^(?:end|when|in|elsif|rescue|ensure)\b|^(?:private|protected|public)$/,
    find: findDeclarations,
  });
}
