import type { EditRules } from "./editing/rules.ts";
import type { FactReader, ResolutionRules } from "./facts/rules.ts";
import type { MergeRules } from "./merge-rules.ts";
import type { Outline } from "./outline.ts";
import type { TestRules } from "./test-rules.ts";

export interface Parser<Tree> {
  /** Parses `text` and lends the tree to `use`; it may be freed as soon as that returns. */
  parse<Result>(text: string, extension: string, use: (tree: Tree, outline: Outline) => Result): Result;
}

/** One language. Each part loads on first use, so that a command pays only for what it needs. */
export interface Language<Tree = unknown> {
  id: string;
  /** From an extension in lower case, with its dot, to the name that people know. The longest match wins. */
  extensions: Readonly<Record<string, string>>;
  /** Whether the symbols of one folder form a module together, instead of each file's being one. */
  folderIsModule: boolean;
  /** What starts a comment that runs to the end of its line. */
  lineComment?: string;
  /** For a file that has no symbols but shapes imports: its kind (`go.mod`), given its name without the folder. */
  manifestKind(fileName: string): string | undefined;
  /** For a file that is known by its name and not by its ending: which of `extensions` to read it as. */
  extensionFor?(lowerCaseFileName: string): string | undefined;
  /** A schema or a configuration. Its symbols serve the graph; its syntax is not checked, and it merges by lines. */
  isData?: boolean;
  /**
   * A top-level symbol's outline and references, and what its text adds to the declarations, depend on no other symbol
   * of its file. An edit inside one then needs only that one parsed.
   */
  symbolsStandAlone?: boolean;
  /** Whether a call may spell a name in other letter case. It then makes no edge, and is listed as unresolved. */
  ignoresCase?: boolean;
  parser(): Promise<Parser<Tree>>;
  factReader(): Promise<FactReader<Tree>>;
  resolution(): Promise<ResolutionRules>;
  editing(): Promise<EditRules>;
  merging(): Promise<MergeRules<Tree>>;
  testing(): Promise<TestRules>;
}
