// Runs one command on a fresh copy of a tree.
import { basename, delimiter, join } from "node:path";
import { folderOf, isWithin } from "../../model/files.ts";
import type { FileTree } from "../file-tree.ts";
import { withoutCredentials } from "./credentials.ts";
import { imageFor } from "./images.ts";
import {
  type Backend,
  DEFAULT_LIMITS,
  type Job,
  type Limits,
  type Mount,
  type SandboxResult,
  type Toolchains,
} from "./job.ts";
import { isEnvironment, type Lent } from "./lending.ts";
import { atEnd, makeScratch } from "./scratch.ts";
import { type Stage, setStage } from "./stage.ts";
import { type HomeFolder, userStores } from "./stores.ts";
import { supervise } from "./supervise.ts";
import { findToolchains } from "./toolchains.ts";
import { baseVariables, networkSettings, OFFLINE } from "./variables.ts";

export interface Command {
  tree: FileTree;
  argv: readonly string[];
  /** From the root. */
  folder?: string;
  /** The real path of the workspace that the tree stands in for. */
  workspace?: string;
  lent?: readonly Lent[];
  /** Each takes the place of the user's store at that path. */
  homeFolders?: readonly HomeFolder[];
  /** In a value, `{root}` and `{home}` stand for the copy and the home folder, and `{:}` divides paths. */
  variables?: Readonly<Record<string, string>>;
  limits?: Partial<Limits>;
  image?: string;
  network?: boolean;
  isShown?(path: string): boolean;
  signal?: AbortSignal;
  /** Called with the copy after a success, before it is removed. */
  collect?(copy: string): void;
}

const NO_TOOLCHAINS: Toolchains = { paths: [], hidden: [], variables: {} };

// A shell gives 127 for a missing program under every back end. It also extends the PATH, which an image sets.
const START = 'PATH="$1$PATH$2"; shift 2; exec "$@"';

export async function runCommand(backend: Backend, command: Command): Promise<SandboxResult> {
  const scratch = makeScratch();
  try {
    const { workspace, lent = [], homeFolders = [] } = command;
    const stores = userStores().filter(({ path }) => !homeFolders.some((own) => isWithin(path, own.path)));
    const tree = await withoutCredentials(command.tree, command.isShown);
    const contents = { tree, workspace, lent, homeFolders: [...stores, ...homeFolders] };
    const stage = await setStage(backend, scratch.folder, contents);
    const job = jobFor(command, stage, backend, scratch.folder);
    const launch = backend.launch(job);
    const stop = launch.stop && atEnd('"$@"', launch.stop);
    const result = await supervise(launch, job.limits, command.signal).finally(stop);
    if (result.status === 0) command.collect?.(stage.copy);
    return { ...result, sandbox: backend.name };
  } finally {
    await scratch.remove();
  }
}

/** What to put before the PATH, and what after. */
function lentPrograms({ folder = "", lent = [] }: Command, { root }: Stage): [string, string] {
  const nearest = lent
    .filter(({ path }) => isWithin(folder, folderOf(path)))
    .sort((left, right) => folderOf(right.path).length - folderOf(left.path).length);
  const before = nearest.filter(isEnvironment).map(({ path }) => join(root, path, "bin") + delimiter);
  // A package's programs come last, so that none can stand in for a toolchain's.
  const after = nearest.filter((one) => !isEnvironment(one)).map(({ path }) => delimiter + join(root, path, ".bin"));
  return [before.join(""), after.join("")];
}

function expanded(variables: Command["variables"], { root, home }: Stage): Record<string, string> {
  const expand = (value: string): string =>
    value.replace(/\{(root|home|:)\}/g, (_, name) => (name === ":" ? delimiter : name === "root" ? root : home));
  return Object.fromEntries(Object.entries(variables ?? {}).map(([name, value]) => [name, expand(value)]));
}

function jobFor(command: Command, stage: Stage, backend: Backend, scratch: string): Job {
  const { argv, workspace, folder = "", lent = [], network = false } = command;
  const environments = lent.filter(isEnvironment).map(({ source }) => source);
  const toolchains = backend.usesImages ? NO_TOOLCHAINS : findToolchains(workspace, environments);
  const reach = network ? networkSettings() : { variables: OFFLINE, files: [] };
  return {
    name: basename(scratch),
    argv: ["/bin/sh", "-c", START, "sh", ...lentPrograms(command, stage), ...argv],
    cwd: join(stage.root, folder),
    variables: {
      ...baseVariables(stage.home, stage.temporary),
      ...toolchains.variables,
      ...reach.variables,
      ...expanded(command.variables, stage),
    },
    mounts: [...stage.mounts, ...reach.files.map((file): Mount => ({ source: file, target: file, access: "read" }))],
    toolchains,
    network,
    limits: { ...DEFAULT_LIMITS, ...command.limits },
    image: command.image ?? imageFor(argv),
    scratch,
  };
}
