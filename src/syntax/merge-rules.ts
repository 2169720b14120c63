import type { Document } from "./document.ts";
import type { OutlineSymbol, Span } from "./outline.ts";

/** What the merge must know of a language. Both methods, and all that they return, may use the lent tree. */
export interface MergeRules<Tree> {
  /** The file's top-level entries. */
  entries(tree: Tree, text: string): Entry[];
  /** What parses but cannot compile or load, other than a name declared twice. */
  faults?(tree: Tree, text: string): Fault[];
  lexicon: Lexicon;
  contracts: ContractRules;
}

/** What it takes to tell a change of style from a change of meaning, in any fragment of code. */
export interface Lexicon {
  /** Prose is comments and docstrings. */
  literals(text: string): { strings: Span[]; prose: Span[] };
  /** The common words that no program can declare. */
  keywords: RegExp;
  /** Whether `'a'` and `"a"` are the same. */
  hasTwoQuotes?: boolean;
  /** Whether indentation outside brackets has meaning. */
  indents?: boolean;
}

/**
 * Where an entry may stand when both sides add something at one place:
 * - `header` (a package clause, a docstring) comes first, and `import` next;
 * - `declaration` may go anywhere;
 * - `statement` has a place that matters, so two of them conflict.
 */
export type Role = "header" | "import" | "declaration" | "statement";

/** An entry that is a symbol defaults to a declaration of its name, and any other to a statement with no key. */
export interface EntryTraits {
  role?: Role;
  /** Identifies it among its siblings from one version to the next. Repeats are told apart by content. */
  key?: string;
  /** What no sibling may declare too. */
  declares?: readonly string[];
  /** Its lists are sets, so two entries with this key that arrive together can be united. */
  unites?: boolean;
  /** Its index among such siblings is its meaning, as in an enum with implicit values. Implies `statement`. */
  positional?: boolean;
}

/** One child of a list, without its comments or separator. */
export interface Entry extends Span, EntryTraits {
  /** The outermost lists inside it, in text order. */
  lists(): EntryList[];
}

/** The span is what lies between the brackets. Any text there that is no entry or separator counts as a comment. */
export interface EntryList extends Span {
  separator?: ",";
  entries: Entry[];
}

export interface Fault extends Span {
  /** Completes "together, …". It must not depend on offsets: a fault that one side already had is told by it. */
  message: string;
}

/** The traits of something that is known by its name, and may stand anywhere among its siblings. */
export function named(name: string): EntryTraits {
  return { role: "declaration", key: name, declares: [name] };
}

/** What a constant with this value declares, so that `2`, `0x2` and `1 << 1` clash. */
export function valueDeclared(written: string): string {
  const text = written.replace(/[\s()]/g, "");
  const [, base, shift = "0"] = /^(0x[\da-f]+|0b[01]+|[1-9]\d*|0)[ul]*(?:<<(\d{1,2}))?$/i.exec(text) ?? [];
  return `the value ${base === undefined ? text : BigInt(base) << BigInt(shift)}`;
}

/** `read` is taken apart or computed with on the spot; `passed` is stored, returned or given to something else. */
export type ResultUse = "dropped" | "awaited" | "read" | "passed";

export type Deferral = "plain" | "async" | "a generator";

/** The code given to these has no comments, only quotes for strings, and line feeds for line ends. */
export interface ResultRules {
  /** From the caller's code on either side of a call. Undefined when any result might do. */
  useOf(before: string, after: string): ResultUse | undefined;
  /** Undefined when the function's text does not tell. */
  deferralOf(head: string, body: string): Deferral | undefined;
  awaitedType(type: string): string;
  /** Whether an async function runs only once it is awaited. */
  isLazy: boolean;
}

/** What it takes to tell whether a use still fits its target. */
export interface ContractRules {
  /** Whether code that runs on load may use a symbol that is declared further down. */
  isHoisted(symbol: OutlineSymbol, text: string): boolean;
  /** Whether no code at all, at the offset `use` above the symbol, can see it. */
  isHiddenAbove?(symbol: OutlineSymbol, text: string, use: number): boolean;
  /** Whether the code of the file `user` may not use a symbol of another file, given the symbol's text before its name. */
  isPrivate?(head: string, symbol: OutlineSymbol, home: Document, user: string): boolean;
  /** The built-in types, each with the literals (`a string`, `a null`, …) and the other built-in types that it takes. */
  primitives: Readonly<Record<string, readonly string[]>>;
  /** Lists, maps and the like. The first group, if there is one, is the type inside. */
  containers: readonly RegExp[];
  /** Whether a call must be changed when its results are, given what precedes its name on the line. */
  bindsResults?(lineStart: string): boolean;
  /** In place of `bindsResults`, where a function has one result, and may hand it over later. */
  results?: ResultRules;
  /** The methods that every class has, whether or not a parent declares them. */
  builtInMethods?: RegExp;
  /** Where a folder is one module: whether two of its files may not both declare `name`. */
  clashes?(name: string, files: readonly { path: string; text: string }[]): boolean;
}
