import { folderOf, foldersAbove, joinPath } from "../../facts/paths.ts";
import type { ImportRules, ImportTarget, SourceFiles } from "../../facts/rules.ts";

/** What a go.mod says. */
export interface GoModule {
  module?: string;
  /** Modules that it replaces with folders. */
  replaced?: [module: string, folder: string][];
}

type Root = readonly [module: string, folder: string];

/** Every module in the tree can import every other by its declared path, which covers what a go.work would list. */
export function goImports(files: SourceFiles, manifests: ReadonlyMap<string, unknown>): ImportRules {
  const modules = new Map([...manifests].map(([path, content]) => [folderOf(path), content as GoModule]));
  const rootOf = (folder: string): Root[] => {
    const module = modules.get(folder)?.module;
    return module === undefined ? [] : [[module, folder]];
  };
  const everyRoot = [...modules.keys()].flatMap(rootOf);
  const existing = (folders: string[]): ImportTarget | undefined => {
    const found = folders.find((folder) => files.hasFolder(folder));
    return found === undefined ? undefined : { module: found };
  };

  function resolveImport(specifier: string, from: string): ImportTarget {
    if (specifier.startsWith(".")) return existing([joinPath(folderOf(from), specifier)]) ?? "missing";
    const home = foldersAbove(from).find((folder) => modules.has(folder));
    const own = home === undefined ? [] : rootOf(home);
    const replaced = (modules.get(home ?? "")?.replaced ?? []).map(
      ([module, to]): Root => [module, joinPath(home ?? "", to)],
    );
    const roots = [...replaced, ...own, ...everyRoot]
      .filter(([module]) => `${specifier}/`.startsWith(`${module}/`))
      .sort(([left], [right]) => right.length - left.length);
    const standard = everyRoot.filter(([module]) => module === "std");
    const found = existing([
      ...roots.map(([module, folder]) => joinPath(folder, specifier.slice(module.length))),
      joinPath(home ?? "", "vendor", specifier),
      ...standard.map(([, folder]) => joinPath(folder, specifier)),
    ]);
    return found ?? (home === undefined ? withoutModule(specifier) : "external");
  }

  /** With no go.mod to go by, a hosted path is taken to end in the longest folder that there is. */
  function withoutModule(specifier: string): ImportTarget {
    const names = specifier.split("/");
    const tails = names[0]?.includes(".") ? names.map((_, at) => names.slice(at).join("/")) : [];
    return existing(tails) ?? "external";
  }

  return { resolveImport };
}
