import type { ResolutionRules } from "../../facts/rules.ts";
import { builtins, GLOBAL_MODULE, library } from "./globals.ts";
import { ScriptImports } from "./module-paths.ts";

const UNIVERSAL =
  /^(?:constructor|toString|toLocaleString|valueOf|hasOwnProperty|isPrototypeOf|prototype|__proto__|call|apply|bind|name|length)$/;

export const resolution: ResolutionRules = {
  imports: (files, manifests) => new ScriptImports(files, manifests),
  moduleOf: ({ path }) => path,
  filesOf: (module) => (module.startsWith("/") ? undefined : [module]),
  globalModule: GLOBAL_MODULE,
  folderFiles: ["index"],
  passesWildcard: (name) => name !== "default" && name !== "export=",
  builtins,
  library,
  isUniversalMember: (name) => UNIVERSAL.test(name),
  externalsArePlain: false,
  baseOrder: "linear",
  virtualMethods: true,
  structuralInterfaces: false,
  separateStatics: true,
  distantParts: true,
  constructorNames: ["constructor"],
};
