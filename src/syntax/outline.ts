import type { SymbolKind } from "../model/code.ts";

/** Offsets in UTF-16 code units into a file's text, BOM included; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/**
 * The span covers the doc comment and decorators, and a comment that ends the last line. A symbol that has its lines
 * to itself starts at the first column (after a BOM) and ends before the last line's line end.
 */
export interface OutlineSymbol extends Span {
  /** The name as declared. */
  name: string;
  /** Unique in the file: `Router.Dispatch`, and `init~2` for a repeat. */
  qualifiedName: string;
  kind: SymbolKind;
  /** The index of the symbol whose text holds this one, or -1. */
  parent: number;
  /** Where the declared name starts. */
  nameStart: number;
  /** Where the code starts, after the doc comment and indentation. */
  codeStart: number;
  /** What is between the braces, or the block or expression where there are none. */
  body?: Span;
  startLine: number;
  endLine: number;
  /** Hashes the span's text, line ends aside. */
  version: string;
  /** Hashes what callers depend on, layout and comments aside. */
  signatureHash: string;
}

export interface SyntaxProblem {
  offset: number;
  line: number;
  message: string;
}

/** Plain data, free of any parser's types. */
export interface Outline {
  /** In text order, a parent before its members. Spans nest or are disjoint. */
  symbols: OutlineSymbol[];
  /** The top-level import statements. */
  imports: Span[];
  errors: SyntaxProblem[];
}
