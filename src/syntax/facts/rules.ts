import type { Facts } from "../../model/index-tables.ts";
import type { Outline } from "../outline.ts";
import type { Use } from "./builder.ts";
import type { Header } from "./form.ts";
import type { Library } from "./library.ts";

export interface FactReader<Tree> {
  readSource(tree: Tree, text: string, outline: Outline): Facts;
  /** Never throws: a manifest that cannot be read declares nothing. */
  readManifest(kind: string, text: string): Facts;
  /** The uses behind `readSource`'s references, with the positions and details that are not stored. */
  readUses(tree: Tree, text: string, outline: Outline): { uses: Use[]; facts(): Facts };
}

/** The source files of one language in a tree. Paths have no leading `./`, and the root folder is "". */
export interface SourceFiles {
  has(path: string): boolean;
  /** Whether it holds a source file, at any depth. */
  hasFolder(folder: string): boolean;
  /** The paths that end in these whole names, sorted. */
  endingIn(suffix: string): readonly string[];
  /** Whether any declaration says that it is in this module. */
  hasModule(module: string): boolean;
}

/** A module's id, or why there is none. Ids are the language's own, and mean nothing to the resolver. */
export type ImportTarget = { module: string } | "external" | "missing";

/** The resolver notes what these ask of `SourceFiles`, so they must not keep its answers. */
export interface ImportRules {
  resolveImport(specifier: string, from: string): ImportTarget;
  /** The module that is a member of `module` without being declared in it. */
  submodule?(module: string, name: string): string | undefined;
  /** The folder whose files share their `PROJECT_OPENS`, and the modules that its manifest opens in all of them. */
  projectOf?(path: string): { folder: string; opens: readonly string[] };
}

export interface FileInfo {
  path: string;
  header: Header;
}

/** How one language's names find their targets. */
export interface ResolutionRules {
  /** `manifests` has what `readManifest` made of each manifest, by path. A change to one resolves every file again. */
  imports(files: SourceFiles, manifests: ReadonlyMap<string, unknown>): ImportRules;
  moduleOf(file: FileInfo): string;
  /**
   * The files that may be in a module, led by the one that an import of it points at. Undefined for a module that
   * declarations name themselves (`Declaration.module`), whose files may be anywhere.
   */
  filesOf(module: string, filesIn: (folder: string) => readonly string[]): readonly string[] | undefined;
  /** The module in which any file finds the names that nothing else binds. */
  globalModule?: string;
  /** Names of files, without extension, that stand for their folder. */
  folderFiles: readonly string[];
  /** Whether the two are ever built together. Chooses among declarations of one name in several files. */
  canSee?(from: FileInfo, to: FileInfo): boolean;
  /** Whether an ordinary build leaves the file out. A call only `references` a twin of its target in such a file. */
  isOptIn?(file: FileInfo): boolean;
  /**
   * For a language whose files include one another as text and are joined by a linker. `header.reexports` are then a
   * file's includes, `header.opens` name the scopes that it opens, and `visibility: "module"` keeps a name from the linker.
   */
  linking?: { isHeader(path: string): boolean };
  /** Whether a wildcard import or re-export carries this name. */
  passesWildcard?(name: string): boolean;

  /** Names that need no declaration, besides those in the library. */
  builtins: ReadonlySet<string>;
  library: Library;
  /** Whether every object and module has this member without declaring it. */
  isUniversalMember?(name: string): boolean;
  /** Whether what comes from outside the tree is taken never to hand back a value of the tree's own types. */
  externalsArePlain: boolean;

  /** `linear` puts every type before its own bases, leftmost first; `shallowest` goes level by level. */
  baseOrder: "linear" | "shallowest";
  /** Whether a method replaces the one of that name in a base class, for calls that are made through the base. */
  virtualMethods: boolean;
  /** Whether types satisfy the interfaces marked by `markStructural` without naming them. */
  structuralInterfaces: boolean;
  /** Whether a class and its instances see different members. */
  separateStatics: boolean;
  /** Whether a type may have parts in other modules than its own (`partTag`). */
  distantParts: boolean;
  constructorNames: readonly string[];
}
