import { CLASS_RESOLUTION, namespaceImports } from "../../classes/resolution.ts";
import { folderOf, foldersAbove } from "../../facts/paths.ts";
import type { ImportRules, ResolutionRules, SourceFiles } from "../../facts/rules.ts";
import { library } from "./library.ts";

/** What a `.csproj` says about imports. */
export interface Project {
  usings: string[];
}

function imports(files: SourceFiles, manifests: ReadonlyMap<string, unknown>): ImportRules {
  const projects = new Map([...manifests].map(([path, project]) => [folderOf(path), project as Project]));
  return {
    ...namespaceImports(files),
    submodule: (module, name) => {
      const inner = module === "" ? name : `${module}.${name}`;
      return files.hasModule(inner) ? inner : undefined;
    },
    projectOf: (path) => {
      const folder = foldersAbove(path).find((each) => projects.has(each)) ?? "";
      return { folder, opens: projects.get(folder)?.usings ?? [] };
    },
  };
}

export const resolution: ResolutionRules = {
  ...CLASS_RESOLUTION,
  imports,
  globalModule: "",
  builtins: new Set(["System", "Microsoft", "Console", "Exception", "Math", "String", "Task"]),
  library,
  isUniversalMember: (name) => /^(ToString|Equals|GetHashCode|GetType|MemberwiseClone|ReferenceEquals)$/.test(name),
};
