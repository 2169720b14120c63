import type { Document } from "../document.ts";
import type { OutlineSymbol, Span } from "../outline.ts";
import type { Scan } from "../parsing/scan.ts";
import type { TextEdit } from "../parsing/spans.ts";
import type { RefactorRules } from "./refactor-rules.ts";

export interface Placement {
  where: "before" | "after" | "into";
  symbol: OutlineSymbol;
}

/** A place beside some code, which need not be a symbol. */
export interface Anchor extends Span {
  where: "before" | "after";
}

/** One thing that an import statement brings in. */
export interface ImportEntry {
  module: string;
  /** What is taken from the module; absent when it is the module itself. */
  name?: string;
  /** The local name, where the statement gives one. */
  alias?: string;
  /** The language's own word for a variety of import that does not mix with the others. */
  form?: string;
  /** What follows the module, as written. */
  attributes?: string;
}

export interface ImportItem extends Span, ImportEntry {}

export interface ImportStatement extends Span {
  items: ImportItem[];
}

export interface ImportRules {
  statementsIn(doc: Document): ImportStatement[];
  /** What a statement or a bare module asks for; nothing if `spec` is neither. */
  entriesOf(spec: string): ImportEntry[];
  /** Whether a file that has `present` already has what `wanted` asks for. */
  provides(present: ImportEntry, wanted: ImportEntry): boolean;
  /** `model` is the file whose style to follow. The edits here and below write line ends as LF. */
  add(doc: Document, entry: ImportEntry, model: Document): TextEdit[];
  /** Removes an item from a statement that has others. */
  drop(doc: Document, statement: ImportStatement, item: ImportItem): TextEdit[];
  /** A spec to show in a hint. */
  example: string;
}

export interface EditRules {
  scan(text: string): Scan;
  /** Text that is equal for two pieces of source when their layouts mean the same. Undefined if that cannot be told. */
  meaningOf(source: string, extension: string): string | undefined;
  /** The usual layout, for a file that shows none of its own. */
  defaults: { indent: string; topLevelGap: number; memberGap: number };
  /** Present in a language whose blocks are made by indentation and not by braces. */
  indentedBlocks?: {
    emptyStatement: string;
    /** Matches a line that opens a block. By default, one that ends in a colon. */
    opener?: RegExp;
    hasBlock(text: string, symbol: OutlineSymbol): boolean;
    /** The strings that are documentation, whose lines move with the code. */
    docStringsIn(text: string): Span[];
  };
  imports: ImportRules;
  /** Whether text given for a function whose body is one expression needs braces around it. */
  isStatements?(body: string): boolean;
  /** Turns a symbol on one line into a block, if it could not hold `source` as it is. */
  unfolding?(doc: Document, symbol: OutlineSymbol, source: string): TextEdit | undefined;
  /** Respells new source for the place of the symbol that it replaces. */
  adapt?(doc: Document, symbol: OutlineSymbol, source: string): string;
  /** Where new source must go instead, when the plain reading of the placement would be wrong. */
  anchorFor?(doc: Document, source: string, placement: Placement | undefined): Anchor | undefined;
  /** Removes a symbol that is more or less than a statement. Throws if removing it would change other symbols. */
  removalOf?(doc: Document, symbol: OutlineSymbol): TextEdit | undefined;
  newFileText?(path: string, sibling: Document | undefined): string;
  /** Absent in a language whose symbols cannot be renamed or moved. */
  refactoring?(): Promise<RefactorRules>;
}
