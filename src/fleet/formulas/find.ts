// The formulas at hand: a project's own, in its `formulas` folder, and those that come with cosm.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { asCosmError, CosmError } from "../../model/errors.ts";
import { type Formula, readFormula } from "./read.ts";

export interface ListedFormula {
  name: string;
  file: string;
  source: "project" | "cosm";
  description: string;
  variables: { name: string; default?: string; description: string }[];
  steps: string[];
  /** Why it cannot be used. */
  problem?: string;
}

const isFile = (file: string): boolean => statSync(file, { throwIfNoEntry: false })?.isFile() === true;

/** By name. The project's hides cosm's. */
function formulaFiles(root: string | undefined): Map<string, Pick<ListedFormula, "file" | "source">> {
  const filesIn = (
    folder: string,
    source: ListedFormula["source"],
  ): [string, Pick<ListedFormula, "file" | "source">][] =>
    (statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder).sort() : [])
      .filter((name) => name.endsWith(".toml") && isFile(join(folder, name)))
      .map((name) => [basename(name, ".toml"), { file: join(folder, name), source }]);
  const shipped = dirname(createRequire(import.meta.url).resolve("#formulas/feature.toml"));
  return new Map([...filesIn(shipped, "cosm"), ...(root ? filesIn(join(root, "formulas"), "project") : [])]);
}

/** `name` is a formula's, or the path of a file from `cwd`. */
export function findFormula(name: string, cwd: string, root: string | undefined): Formula {
  const isPath = /[\\/]|\.toml$/.test(name);
  const file = isPath ? resolve(cwd, name) : formulaFiles(root).get(name)?.file;
  if (file && isFile(file)) return readFormula(isPath ? name : file, readFileSync(file));
  const hint = `Give the path of a TOML file, or one of: ${[...formulaFiles(root).keys()].join(", ")}`;
  throw new CosmError("not_found", `No formula named ${name}`, hint);
}

export function listFormulas(root: string | undefined): ListedFormula[] {
  return [...formulaFiles(root)].map(([name, place]) => {
    try {
      const { description, variables, steps } = readFormula(place.file, readFileSync(place.file));
      const declared = Object.entries(variables).map(([key, variable]) => ({ name: key, ...variable }));
      return { name, ...place, description, variables: declared, steps: steps.map(({ id }) => id) };
    } catch (error) {
      return { name, ...place, description: "", variables: [], steps: [], problem: asCosmError(error).message };
    }
  });
}
