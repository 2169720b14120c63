// A module's id is the path of its file. Specifiers are `self`, `super`, `crate`, `mod a/b` for a `mod` line,
// `path a/b.rs` for one with a `path` attribute, `extern name` for a crate, `macros name` for its macros, and `blanket`.
import { fileNameOf, folderOf, foldersAbove, joinPath } from "../../facts/paths.ts";
import type { ImportRules, ImportTarget, SourceFiles } from "../../facts/rules.ts";

/** What a Cargo.toml says. */
export interface CargoManifest {
  /** The package's name, and that of its library. */
  package?: string;
  library?: string;
  libraryPath?: string;
  /** The root files of its other targets, where it names them. */
  targets?: string[];
  /** By the name that code uses. A workspace's shared ones are among them. */
  dependencies?: { name: string; path?: string; inherited?: boolean }[];
  /** Whether paths in `use` start at the crate's root, as in the 2015 edition. */
  isRootRelative?: boolean;
}

/** The module in which every macro is declared a second time, since a macro needs no import. */
export const MACROS = "\0macros";

/** The module of the methods that are implemented for every type, or for all that have some trait from outside. */
export const BLANKET = "\0blanket";

/** The module by which a file makes known that it has `mod name;`, and whether it is a program. */
export function claimOf(name: string, isProgram: boolean): string {
  return `\0${isProgram ? "program" : "library"} ${name}`;
}

const HOLDS_PROGRAMS = /(?:^|\/)(?:tests|examples|benches|src\/bin)$/;

export function cargoImports(files: SourceFiles, manifests: ReadonlyMap<string, unknown>): ImportRules {
  const packages = new Map([...manifests].map(([path, content]) => [folderOf(path), content as CargoManifest]));
  const libraryOf = (folder: string): string => joinPath(folder, packages.get(folder)?.libraryPath ?? "src/lib.rs");
  const named = [...packages].flatMap(([folder, { targets = [] }]) => [
    libraryOf(folder),
    ...[...targets, "build.rs"].map((target) => joinPath(folder, target)),
  ]);
  const roots = new Set(named);
  const existing = (paths: readonly string[]): string | undefined => paths.find((path) => files.has(path));
  const isClaimed = (name: string, isProgram: boolean): boolean => files.hasModule(claimOf(name, isProgram));

  /** Where the files of a module's own modules are, unless it is a root. */
  const placeOf = (path: string): string => (fileNameOf(path) === "mod.rs" ? folderOf(path) : path.slice(0, -3));

  function rootIn(folder: string, child: string): string | undefined {
    const usual = ["lib.rs", "main.rs"].map((name) => joinPath(folder, name));
    const isProgramsOwn = isClaimed(child, true) && !isClaimed(child, false);
    const declared = named.filter((path) => folderOf(path) === folder && fileNameOf(path) !== "build.rs");
    return existing([...(isProgramsOwn ? usual.toReversed() : usual), ...declared]);
  }

  function parentOf(path: string): string | undefined {
    if (roots.has(path) || /(?:^|\/)(?:lib|main)\.rs$/.test(path)) return undefined;
    const [folder, name] = [folderOf(placeOf(path)), fileNameOf(placeOf(path))];
    const holder = existing([joinPath(folder, "mod.rs"), `${folder}.rs`]);
    if (holder) return holder;
    const isProgram = HOLDS_PROGRAMS.test(folder) && !isClaimed(name, true) && !isClaimed(name, false);
    return isProgram ? undefined : rootIn(folder, name);
  }

  function crateOf(path: string): string {
    let root = path;
    const seen = new Set<string>();
    for (let at: string | undefined = path; at !== undefined && !seen.has(at); at = parentOf(at)) {
      seen.add(at);
      root = at;
    }
    if (roots.has(root) || /(?:^|\/)(?:lib|main)\.rs$/.test(root) || HOLDS_PROGRAMS.test(folderOf(root))) return root;
    // A file that a `path` attribute brings in may lie anywhere below its root.
    return foldersAbove(root).flatMap((folder) => rootIn(folder, "") ?? [])[0] ?? root;
  }

  function childOf(path: string, from: string): string | undefined {
    const folders = parentOf(from) === undefined ? [folderOf(from), placeOf(from)] : [placeOf(from), folderOf(from)];
    const found = folders.flatMap((folder) => [joinPath(folder, `${path}.rs`), joinPath(folder, path, "mod.rs")]);
    return existing(found.filter((each) => each !== from));
  }

  function crateNamed(name: string, from: string): string | undefined {
    const above = foldersAbove(from).filter((folder) => packages.has(folder));
    const [home] = above;
    if (home === undefined) return undefined;
    if (packages.get(home)?.library === name) return existing([libraryOf(home)]);
    for (const folder of above) {
      const dependencies = packages.get(folder)?.dependencies?.filter((each) => each.name === name) ?? [];
      const path = dependencies.find((each) => each.path !== undefined)?.path;
      if (path !== undefined) return existing([libraryOf(joinPath(folder, path))]);
      if (dependencies.length > 0 && !dependencies.some(({ inherited }) => inherited)) return undefined;
    }
    // Code calls a dependency by the name of its library, which may differ from that of its package.
    const [folder, manifest] = [...packages].find(([, { library }]) => library === name) ?? [];
    const isWanted = packages.get(home)?.dependencies?.some((each) => each.name === manifest?.package);
    return isWanted && folder !== undefined ? existing([libraryOf(folder)]) : undefined;
  }

  function outsideModule(name: string, from: string): string | undefined {
    const home = foldersAbove(from).find((folder) => packages.has(folder));
    const isRootRelative = home !== undefined && packages.get(home)?.isRootRelative;
    return crateNamed(name, from) ?? (isRootRelative ? childOf(name, crateOf(from)) : undefined);
  }

  function resolveImport(specifier: string, from: string): ImportTarget {
    const [, verb, rest = ""] = /^(\w+) ?(.*)$/s.exec(specifier) ?? [];
    const or = (module: string | undefined, otherwise: ImportTarget): ImportTarget => (module ? { module } : otherwise);
    switch (verb) {
      case "self":
        return { module: from };
      case "crate":
        return { module: crateOf(from) };
      case "super": {
        let module: string | undefined = from;
        for (let left = Number(rest); left > 0 && module; left--) module = parentOf(module);
        return or(module, "missing");
      }
      case "mod":
        return or(childOf(rest, from), "missing");
      case "path":
        return or(existing([joinPath(folderOf(from), rest)]), "missing");
      case "blanket":
        return { module: BLANKET };
      case "macros":
        return rest === "" || crateNamed(rest, from) ? { module: MACROS } : "external";
      default:
        return or(outsideModule(rest, from), "external");
    }
  }

  return { resolveImport };
}
