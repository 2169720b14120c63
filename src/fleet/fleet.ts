// What every verb of the fleet is given.
import { join } from "node:path";
import { shortHash } from "../model/hash.ts";
import { userFolder } from "../model/user-folder.ts";
import type { Universe } from "../universe/universe.ts";
import { Workspace } from "../workspace/workspace.ts";
import { findFleet, type Post } from "./folder.ts";

export interface Fleet {
  /** The user's workspace, and its `.fleet` folder. */
  origin: Workspace;
  folder: string;
  universe: Universe;
  agent: string;
  cwd: string;
  /** Set when `cwd` is in a worker's workspace. */
  post?: Post;
  /** What the caller should be told. Verbs add to it. */
  notices: string[];
}

/** Close it with `fleet.origin.close()`. */
export async function openFleet(cwd: string, agent: string): Promise<Fleet> {
  const { root, folder, post } = findFleet(cwd);
  const origin = await Workspace.open(root);
  return { origin, folder, universe: origin.universe, agent, cwd, post, notices: [] };
}

export async function withFleet<Result>(
  cwd: string,
  agent: string,
  work: (fleet: Fleet) => Promise<Result>,
): Promise<Result> {
  const fleet = await openFleet(cwd, agent);
  return work(fleet).finally(() => fleet.origin.close());
}

/**
 * Holds a molecule's workspaces. It is outside the project, whose test runners would find a second copy of every file,
 * and it is worked out here, never taken from an event.
 */
export function privateFolder({ origin }: Fleet, id: string): string {
  const state = userFolder([process.env.XDG_STATE_HOME, process.env.LOCALAPPDATA], ".local/state");
  return join(state, "fleet", `${id}-${shortHash(origin.universeFile).slice(0, 8)}`);
}

export const workspacePath = (fleet: Fleet, id: string, epoch: number): string =>
  join(privateFolder(fleet, id), String(epoch));

export const branchOf = (id: string, epoch: number): string => `${id}-${epoch}`;
