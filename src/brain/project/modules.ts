// What a brain project hosts: every participant that is exported by a module in one of four folders. There is no list
// to keep, so a participant is added by adding a file. Nothing else in the project runs unless those modules import it.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../../model/collections.ts";
import type { Participant } from "../../signals/dendrite/dendrite.ts";

export type Role = Participant["role"];

export const FOLDERS: Record<Role, string> = {
  receptor: "receptors",
  neuron: "neurons",
  effector: "effectors",
  engram: "engrams",
};

/** Holds the scripts that `cosm brain run --once` runs. */
export const ONCE_FOLDER = "once";

const MODULE = /(?<!\.(?:d|test|spec))\.m?[jt]s$/;

/** Paths from the project's root, with slashes. */
export function modulesIn(root: string, folder: string): string[] {
  if (!statSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((left, right) => compareText(left.name, right.name))
    .flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return modulesIn(root, path);
      return MODULE.test(path) ? [path] : [];
    });
}

export function hostedModules(root: string): string[] {
  return Object.values(FOLDERS).flatMap((folder) => modulesIn(root, folder));
}
