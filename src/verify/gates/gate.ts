// What a gate is, and what an ecosystem must tell about its own.
import type { FileTree } from "../file-tree.ts";
import type { Limits } from "../sandbox/job.ts";
import type { Project } from "./project.ts";

export interface Gate {
  name: string;
  argv: readonly string[];
  folder: string;
  /** The text of the scripts that its command names, which may say more of what it needs. */
  scripts?: readonly string[];
  /** Whether its passing says anything about this file. */
  covers(path: string): boolean;
  /** Whether a success, by what it printed, had nothing to check. */
  ranNothing?(output: string): boolean;
  variables?: Readonly<Record<string, string>>;
  limits?: Partial<Limits>;
  image?: string;
}

/** The one kind of step that has the network. It must run none of the candidate's code. */
export interface Install {
  argv: string[];
  folder: string;
  variables?: Record<string, string>;
  /** What it sees in place of the candidate, where the tool cannot be kept from building. */
  tree?: FileTree;
  /** Folders in the home folder that it fills. They are kept, and gates can only read them. */
  stores: string[];
  /** Whether the tool writes locks among its stores, so that a gate needs a disposable view of them. */
  locksStores?: boolean;
  /** Succeeds offline if the user's own stores have everything, and then nothing is installed. */
  probe?: string[];
  /** For a tool that installs into the project: that folder's name, and the file that pins what is in it. */
  into?: { name: string; lockfile?: string };
}

/** Filled by a step that runs none of the candidate's code. A gate gets a disposable view, as `{home}/.build`. */
export interface BuildCache {
  name: string;
  argv: string[];
  folder: string;
  variables: Record<string, string>;
  /** Where building runs the project's code: it is done once, on the trunk, for each state of these files. */
  trunkFiles?: RegExp;
}

export interface Needs {
  variables?: Record<string, string>;
  install?: Install;
  cache?: BuildCache;
}

/** By path, the parts of each file that decide what the gates do. Equal values are equal definitions. */
export type Definitions = Map<string, unknown>;

export interface CommandLine {
  folder: string;
  text: string;
}

export interface Ecosystem {
  /** A command that names one of these gets what `needs` gives. */
  programs: RegExp;
  gates(project: Project): Promise<Gate[]>;
  needs(project: Project, folder: string): Promise<Needs>;
  /** Files that define gates from their first byte to their last. */
  settings: RegExp;
  /** The others. `commands` are those of the config file and of the scripts that they name. */
  definitions(project: Project, commands: readonly string[]): Promise<Definitions>;
  /** The command lines within its definitions, which may name further scripts. */
  commands?(project: Project, commands: readonly string[]): Promise<CommandLine[]>;
  /** Whether a command for a few tests, run at the root, behaves as under the gate of this folder. Usually it does. */
  mayRunFirst?(argv: readonly string[], folder: string): boolean;
  /** Whether the output of a command of this ecosystem says that there was no test to run. */
  foundNoTests(output: string): boolean;
}

export const gateName = (name: string, folder: string): string => (folder ? `${name} (${folder})` : name);

export async function definitionsOf(
  paths: readonly string[],
  read: (path: string) => Promise<unknown>,
): Promise<Definitions> {
  return new Map(await Promise.all(paths.map(async (path) => [path, await read(path)] as const)));
}

/** The entries of a table whose keys match. */
export const picked = (table: Record<string, unknown>, keys: RegExp): Record<string, unknown> =>
  Object.fromEntries(Object.entries(table).filter(([key]) => keys.test(key)));
