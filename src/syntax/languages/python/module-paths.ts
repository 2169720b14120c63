import { unique } from "../../../model/collections.ts";
import { folderOf, foldersAbove, joinPath } from "../../facts/paths.ts";
import type { ImportRules, ImportTarget, SourceFiles } from "../../facts/rules.ts";

export interface PythonProject {
  /** The folders that hold its packages, from its own folder. */
  roots?: string[];
}

const NOT_IMPORTED = /(?:^|\/)(?:tests?|test_?data|fixtures|examples?|docs?|stubs)(?:\/|$)/;

/** A module is named by its file, and a package without an `__init__` by its folder and a slash. */
export function pythonImports(files: SourceFiles, manifests: ReadonlyMap<string, unknown>): ImportRules {
  const projectRoots = new Map<string, string[]>();
  for (const [path, project] of manifests) {
    const folder = folderOf(path);
    const roots = ((project as PythonProject).roots ?? []).map((root) => joinPath(folder, root));
    projectRoots.set(folder, [...(projectRoots.get(folder) ?? []), ...roots]);
  }
  const rootsAt = (folder: string): string[] => [...(projectRoots.get(folder) ?? []), folder, joinPath(folder, "src")];
  const otherProjects = [...projectRoots.keys()].flatMap(rootsAt);

  const fileAt = (stem: string): string | undefined => [`${stem}.py`, `${stem}.pyi`].find((path) => files.has(path));
  const packageAt = (folder: string): string | undefined => fileAt(joinPath(folder, "__init__"));
  const regularAt = (path: string): string | undefined => packageAt(path) ?? fileAt(path);
  const moduleAt = (path: string): string | undefined =>
    regularAt(path) ?? (files.hasFolder(path) ? `${path}/` : undefined);

  /** A package that no setting points at is still meant, if the project's own code has just one of that name. */
  function unlistedRoots(name: string): string[] {
    const roots = files.endingIn(`${name}/__init__.py`).map((path) => folderOf(folderOf(path)));
    const possible = roots.filter((root) => !NOT_IMPORTED.test(root) && ![root, ...foldersAbove(root)].some(packageAt));
    return possible.length === 1 ? possible : [];
  }

  function absolute(names: readonly string[], from: string): ImportTarget {
    // A script finds its neighbours, but a module in a package does not.
    const above = foldersAbove(from).filter((folder) => projectRoots.has(folder) || !packageAt(folder));
    const roots = unique([...above.flatMap(rootsAt), ...otherProjects, ...rootsAt("")]);
    const [top = ""] = names;
    const known = roots.filter((root) => regularAt(joinPath(root, top)));
    const regular = known.length > 0 ? known : unlistedRoots(top);
    for (const root of regular.length > 0 ? regular : roots) {
      const module = moduleAt(joinPath(root, ...names));
      if (module !== undefined) return { module };
    }
    return regular.length > 0 ? "missing" : "external";
  }

  return {
    resolveImport(specifier, from): ImportTarget {
      const dots = specifier.search(/[^.]|$/);
      const names = specifier.slice(dots).split(".");
      if (dots === 0) return absolute(names, from);
      const path = joinPath(folderOf(from), "../".repeat(dots - 1), ...names);
      if (path.startsWith("..")) return "external";
      const module = specifier.length === dots ? (packageAt(path) ?? `${path}/`) : moduleAt(path);
      return module === undefined ? "missing" : { module };
    },
    submodule: (module, name) =>
      /(?:^|\/)(?:__init__\.pyi?)?$/.test(module) ? moduleAt(joinPath(folderOf(module), name)) : undefined,
  };
}
