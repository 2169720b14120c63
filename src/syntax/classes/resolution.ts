// Resolution for languages whose files say which namespace they are in.
import type { Expr } from "../facts/form.ts";
import type { Library } from "../facts/library.ts";
import type { ImportRules, ResolutionRules, SourceFiles } from "../facts/rules.ts";

/** The name under which every constructor is declared, where it is spelled as its class. */
export const CONSTRUCTOR = "@init";

const OWN = "=";
const FOREIGN = "?";

/** A namespace that the file itself is in. It is known to exist, which spares a lookup that would load all of it. */
export function ownNamespace(name: string): Expr {
  return { op: "module", specifier: OWN + name };
}

/** Evaluates to something from outside the tree. */
export const OUTSIDE: Expr = { op: "module", specifier: FOREIGN };

export function namespaceImports(files: SourceFiles): ImportRules {
  return {
    resolveImport: (specifier) => {
      if (specifier.startsWith(OWN)) return { module: specifier.slice(OWN.length) };
      return specifier !== FOREIGN && files.hasModule(specifier) ? { module: specifier } : "external";
    },
  };
}

/** No identifier starts with a digit, so a library type is found only where a walk asks for it. */
export function libraryName(name: string): string {
  return /^[A-Z]/.test(name) ? `0${name}` : name;
}

/** Gives a library's types their private names, and adds the one that stands for any type from outside the tree. */
export function libraryOf(entries: Library): Library {
  const respell = (notation: string): string => notation.replace(/\b[A-Z]\w+/g, libraryName);
  return Object.fromEntries(
    Object.entries({ ...entries, Foreign: {} }).map(([heading, members]) => [
      respell(heading),
      typeof members === "string"
        ? respell(members)
        : Object.fromEntries(Object.entries<string>(members).map(([names, notation]) => [names, respell(notation)])),
    ]),
  );
}

export function typeNamesIn(library: Library): ReadonlySet<string> {
  return new Set(Object.keys(library).flatMap((heading) => heading.replace(/<.*/, "").split(" ")));
}

export const CLASS_RESOLUTION: Omit<ResolutionRules, "library" | "builtins"> = {
  imports: namespaceImports,
  moduleOf: ({ header }) => header.package ?? "",
  filesOf: () => undefined,
  folderFiles: [],
  externalsArePlain: false,
  baseOrder: "linear",
  virtualMethods: true,
  structuralInterfaces: false,
  separateStatics: false,
  distantParts: false,
  constructorNames: [CONSTRUCTOR],
};
