import { LINKED } from "../../facts/form.ts";
import { folderOf, foldersAbove, joinPath } from "../../facts/paths.ts";
import type { ImportTarget, ResolutionRules, SourceFiles } from "../../facts/rules.ts";
import { BUILTINS, CONSTRUCTOR, library } from "./library.ts";
import { isHeader } from "./words.ts";

/**
 * No build file is read, so the include path is guessed: beside the file, then under a folder above it, then whichever
 * file with that ending is nearest. `specifier` has its quotes or angle brackets.
 */
function resolveInclude(files: SourceFiles, specifier: string, from: string): ImportTarget {
  const name = specifier.slice(1, -1).replaceAll("\\", "/");
  const isQuoted = specifier.startsWith('"');
  const beside = joinPath(folderOf(from), name);
  if (isQuoted && files.has(beside)) return { module: beside };
  const candidates = files.endingIn(name.replace(/^(?:\.\.?\/)+/, "")).filter((path) => path !== from);
  // `<time.h>` is the system's, and not some `util/time.h`, unless that lies where headers are installed from.
  const plausible = candidates.filter(
    (path) =>
      isQuoted || name.includes("/") || path === name || /(?:^|\/)(?:inc|include|src|lib)$/.test(folderOf(path)),
  );
  for (const folder of foldersAbove(from)) {
    const near = plausible.filter((path) => folder === "" || path.startsWith(`${folder}/`));
    const direct = [name, `include/${name}`, `src/${name}`].map((each) => joinPath(folder, each));
    const module = near.length === 1 ? near[0] : direct.find((path) => near.includes(path));
    if (module) return { module };
    if (near.length > 1) break;
  }
  return "external";
}

export const resolution: ResolutionRules = {
  imports: (files) => ({ resolveImport: (specifier, from) => resolveInclude(files, specifier, from) }),
  moduleOf: ({ path }) => path,
  filesOf: (module) => (module === LINKED ? undefined : [module]),
  folderFiles: [],
  linking: { isHeader },
  // Two files that each have a `main` are never linked together.
  canSee: (from, to) => from.path === to.path || !from.header.condition || !to.header.condition,
  passesWildcard: () => false,
  builtins: BUILTINS,
  library,
  externalsArePlain: false,
  baseOrder: "linear",
  virtualMethods: true,
  structuralInterfaces: false,
  separateStatics: false,
  distantParts: false,
  constructorNames: [CONSTRUCTOR],
};
