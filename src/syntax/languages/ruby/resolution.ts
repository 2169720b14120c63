import { fileNameOf, folderOf, foldersAbove, joinPath } from "../../facts/paths.ts";
import type { FileInfo, ImportRules, ImportTarget, ResolutionRules, SourceFiles } from "../../facts/rules.ts";
import { BUILTINS, library, UNIVERSAL } from "./library.ts";

/** A class's or module's constants are a module named by its path, as `::Rack::Utils`. Any other module is a file. */
const isNamespace = (module: string): boolean => module.startsWith("::");

function loadPath(files: SourceFiles): ImportRules {
  function resolveImport(specifier: string, from: string): ImportTarget {
    if (isNamespace(specifier)) return { module: specifier };
    const file = `${specifier.replace(/\.rb$/, "")}.rb`;
    if (specifier.startsWith(".")) {
      const module = joinPath(folderOf(from), file);
      return files.has(module) ? { module } : "missing";
    }
    const near = foldersAbove(from).flatMap((folder) =>
      ["lib", "test", "spec"].map((root) => joinPath(folder, root, file)),
    );
    const module = near.find((path) => files.has(path)) ?? files.endingIn(`lib/${file}`)[0];
    return module === undefined ? "external" : { module };
  }
  return { resolveImport };
}

/** A header's condition is the names of the files that it requires. */
function isRequiredBy(from: FileInfo, to: FileInfo): boolean {
  return from.header.condition?.split(" ").includes(fileNameOf(to.path).replace(/\.rb$/, "")) === true;
}

export const resolution: ResolutionRules = {
  imports: loadPath,
  moduleOf: ({ path }) => path,
  filesOf: (module) => (isNamespace(module) ? undefined : [module]),
  folderFiles: [],
  canSee: isRequiredBy,
  builtins: BUILTINS,
  library,
  isUniversalMember: (name) => UNIVERSAL.test(name),
  externalsArePlain: false,
  baseOrder: "linear",
  virtualMethods: true,
  structuralInterfaces: false,
  separateStatics: true,
  distantParts: true,
  constructorNames: ["initialize"],
};
