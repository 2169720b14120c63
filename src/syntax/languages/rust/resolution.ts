import { HOOKS } from "../../facts/form.ts";
import type { FileInfo, ResolutionRules } from "../../facts/rules.ts";
import { BUILTINS, library, UNIVERSAL } from "./library.ts";
import { BLANKET, cargoImports, MACROS } from "./module-paths.ts";

function packageOf({ path }: FileInfo): string {
  return path.replace(/(?:^|\/)(?:src|tests|examples|benches)\/.*/, "");
}

export const resolution: ResolutionRules = {
  imports: cargoImports,
  moduleOf: ({ path }) => path,
  filesOf: (module) => (module === MACROS || module === BLANKET ? undefined : [module]),
  folderFiles: ["mod"],
  canSee: (from, to) => packageOf(from) === packageOf(to),
  builtins: BUILTINS,
  library,
  isUniversalMember: (name) => UNIVERSAL.test(name),
  externalsArePlain: false,
  baseOrder: "shallowest",
  virtualMethods: false,
  structuralInterfaces: false,
  separateStatics: false,
  distantParts: true,
  constructorNames: [HOOKS.construct],
};
