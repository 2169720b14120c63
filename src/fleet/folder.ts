// Where a fleet's files are. Listing a fleet needs only this, so it imports nothing heavy.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CosmError } from "../model/errors.ts";
import { MOLECULE_ID } from "../model/molecules/names.ts";
import type { MoleculeSummary } from "../model/molecules/shapes.ts";
import { findLocation, joinableLocation, plainLocation } from "../workspace/location.ts";

export const FLEET_FOLDER = ".fleet";

export const FILES = {
  briefing: "briefing.md",
  state: "state.json",
  events: "events.jsonl",
  log: "log.txt",
  result: "result.md",
  work: "work",
  unrecorded: "unrecorded",
} as const;

/** What a worker's workspace knows of itself. It is written once the workspace is whole. */
export interface Post {
  /** The workspace that has the fleet's folder. */
  root: string;
  molecule: string;
  epoch: number;
  target: string;
  /** The target's head when the workspace was made. */
  base: string;
  /** Its own head then, with the recorded work put back. */
  start: string;
  /** The revision of the checkpoint that was put back. */
  restored?: string;
  /** What putting it back left to be settled, and the files that have markers. */
  troubles: string[];
  marked: string[];
}

export const postFileIn = (workspaceRoot: string): string => join(plainLocation(workspaceRoot).stateDir, "fleet.json");

export function postAt(workspaceRoot: string): Post | undefined {
  const file = postFileIn(workspaceRoot);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

/** The workspace whose fleet `cwd` belongs to. Inside a worker's workspace that is the one that it was started from. */
export function findFleet(cwd: string): { root: string; folder: string; post?: Post } {
  const location = findLocation(cwd) ?? joinableLocation(cwd);
  if (!location) {
    const hint = "Record the project first: run cosm init in its top folder.";
    throw new CosmError("no_universe", `${cwd} is not in a cosm workspace`, hint);
  }
  const post = postAt(location.root);
  const root = post?.root ?? location.root;
  return { root, folder: join(root, FLEET_FOLDER), post };
}

export function moleculeIdsIn(folder: string): string[] {
  return existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => MOLECULE_ID.test(name))
        .sort()
    : [];
}

/** As state.json has it, unchecked. Undefined where that is missing, or is no JSON. */
export function readSummary(folder: string, id: string): MoleculeSummary | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, id, FILES.state), "utf8").trim()) ?? undefined;
  } catch {
    return undefined;
  }
}

/** The one of `ids` that starts with `name`, which may leave out `mol-`. */
export function pickId(ids: readonly string[], name: string): string {
  const start = name.startsWith("mol-") ? name : `mol-${name}`;
  const [only, ...others] = new Set(ids.filter((id) => name !== "" && id.startsWith(start)));
  const hint = "List them: cosm fleet ensemble";
  if (!only) throw new CosmError("not_found", `No molecule named ${name}`, hint);
  if (others.length === 0) return only;
  throw new CosmError("ambiguous", `Several molecules start with ${name}`, hint, { candidates: [only, ...others] });
}
