import type { Document } from "../document.ts";
import type { OutlineSymbol, Span } from "../outline.ts";
import type { ImportEntry, ImportItem, ImportStatement } from "./rules.ts";

/** A file that may not exist yet is a document with the text that a new file starts with. */
export interface RefactorRules {
  rename: RenameRules;
  move: MoveRules;
}

export interface RenameRules {
  /** Why a symbol cannot take this name: it is no identifier, a keyword, or means something to the language. */
  faultInName(name: string, symbol: OutlineSymbol): string | undefined;
  /** Why a symbol must keep its name, as when code outside the tree calls it by that name. */
  whyFixed(doc: Document, symbol: OutlineSymbol): string | undefined;
  /** Where a symbol's own text spells its name again: in overloads, or to lead its doc comment. */
  repeatsIn(doc: Document, symbol: OutlineSymbol): Span[];
  /** Where a file lists a top-level name of its own without using it, as among its exports. */
  listingsIn(doc: Document, name: string): Span[];
  /** What to write for a name that is both key and value. */
  respellShorthand?(doc: Document, span: Span, newName: string): string;
  /** What to write for the declared name, where that also picks a value by its spelling. */
  respellDeclared?(doc: Document, symbol: OutlineSymbol, newName: string): string;
  /** The namespaces that a file declares its names in, where other files may declare names in them too. */
  namespacesOf?(doc: Document): string[];
  /** The fields that a type declares before its body, as a record does. */
  headerFieldsOf?(doc: Document, symbol: OutlineSymbol): string[];
  /** Whether files include one another as text, so that a name's prototypes change with it and macros may use it. */
  isLinked?: boolean;
  /** Whether this use also names a member of an anonymous object, in a way that cannot be respelled. */
  lendsName?(doc: Document, span: Span): boolean;
  /** Whether a type fits an interface only by naming it, so that no namesake elsewhere has to agree. */
  isNominal?: boolean;
  /** Whether the type that is named here gives a field its name. */
  namesField?(doc: Document, span: Span): boolean;
}

/** What is known of the tree, for spelling an import. */
export interface TreeInfo {
  paths: ReadonlySet<string>;
  manifests: ReadonlyMap<string, unknown>;
}

export interface MoveRules {
  /** Why the symbol cannot go to that file, whatever it uses. */
  obstacle(from: Document, symbol: OutlineSymbol, to: Document): string | undefined;
  /** What a new file must start with to be built whenever `from` is. */
  headerFrom?(from: Document): string;
  /** The symbol's text as a top-level statement. */
  standalone(doc: Document, symbol: OutlineSymbol): string;
  /** The name that an import binds; "" for none. */
  localName(entry: ImportEntry): string;
  /** Every statement that takes from another module: also those inside functions, and re-exports. */
  everyImport(doc: Document): ImportStatement[];
  /** Ways to spell an import of the file `to` in `from`, best first. `like` is one that `from` uses for a neighbour. */
  specifiers(from: Document, to: string, tree: TreeInfo, like?: string): string[];
  /** Whether a cycle of imports always fails, or only when its files use each other as they load. */
  cyclesAlwaysBreak: boolean;
  /** For a language where each file is a module. */
  files?: FileModuleRules;
  /** For a language where a folder is, and its names are reached as `module.Name`. */
  folders?: FolderModuleRules;
}

export interface FileModuleRules {
  /** The import by which `doc` would get these declarations of one name. */
  entryFor(doc: Document, declarations: readonly OutlineSymbol[], module: string): ImportEntry;
  /** A statement like `statement` that takes `item` alone, from `module`. */
  restated(doc: Document, statement: ImportStatement, item: ImportItem, module: string): string;
  /** Where to write what, so that other files can import a symbol; undefined if they can already. */
  exporting(doc: Document, symbol: OutlineSymbol): { offset: number; text: string } | undefined;
  /** Whether a wildcard import of its file carries the symbol. */
  passesWildcard(doc: Document, symbol: OutlineSymbol): boolean;
  /** Whether this code gives the top-level `name` a new value, which an import of it would not follow. */
  reassigns(code: string, name: string): boolean;
  /** Whether an import takes the value that a name has at that moment, instead of following the name. */
  importsCopy: boolean;
  /** Whether an import changes how the whole file is read, and so goes wherever the file's code does. */
  isPragma?(entry: ImportEntry): boolean;
}

export interface FolderModuleRules {
  /** A name that binds nothing, and so may repeat. */
  blankName: string;
  moduleName(doc: Document): string;
  isExported(name: string): boolean;
  /** Whether a file is part of what an import of its folder brings in. */
  isImported(path: string): boolean;
  /** Why `from` may not import the module of `to`. */
  importFault(from: string, to: Document): string | undefined;
}
