// Bringing verified work onto the branch that it is for.
import { randomUUID } from "node:crypto";
import { CosmError } from "../model/errors.ts";
import type { Lineage } from "../model/shapes.ts";
import { land } from "../operations/teamwork.ts";
import { perform, type Seat } from "../operations/tools/tool.ts";
import type { Universe } from "../universe/universe.ts";
import type { Run } from "./record.ts";

/** Whether a branch takes landings: the trunk does, and each branch of git's. */
async function isHome(universe: Universe, branch: string): Promise<boolean> {
  if (branch === (await universe.info()).trunk) return true;
  return (await universe.gitBranches()).some((one) => one.branch === branch);
}

/** The newest revision of the run that its target has. There is one once it has landed, whoever landed it. */
export async function landedRevision(universe: Universe, run: Run): Promise<string | undefined> {
  const query = { agent: run.agent_id, at: { branch: run.target }, filter: { run: run.run_id }, limit: 1 };
  return (await universe.log(query))[0]?.revision;
}

/** The run's place in the landing queue, which outlasts the process that took it. */
export async function ticketOf(universe: Universe, { branch }: Run): Promise<number | undefined> {
  const { entries } = await universe.landingQueue({});
  return entries.find((entry) => entry.branch === branch && entry.state === "waiting")?.ticket;
}

interface Landing {
  branch: string;
  target: string;
  /** The head of `branch`, which has the target in it and has been verified. */
  revision: string;
  lineage: Lineage;
  /** The target's head that it has. */
  base: string;
}

/** Gives the target's new head, or nothing if the target has moved, and what would land is not what was verified. */
export async function landVerified(seat: Seat, landing: Landing): Promise<string | undefined> {
  const { universe, agent } = seat;
  const { branch, target, revision, lineage, base } = landing;
  const { trunk, settings } = await universe.info();
  // The queue verifies the merge itself, as it is when its turn comes.
  if (target === trunk && settings["trunk.verified"]) return (await perform(land, { branch, lineage }, seat)).revision;
  const request = { agent, requestId: randomUUID(), lineage };
  if (!(await isHome(universe, target))) {
    // A private branch is one person's, and takes the work as it takes any other.
    if ((await universe.revisionOf({ revision: "HEAD", branch: target })) !== base) return undefined;
    const action = { type: "sync", from: revision } as const;
    const receipt = await universe.write({ ...request, at: { branch: target }, operation: "sync", action });
    return receipt.merging ? undefined : receipt.revision;
  }
  const action = { type: "land", branch, exactly: revision } as const;
  try {
    return (await universe.write({ ...request, at: { branch }, operation: "land", action })).revision;
  } catch (error) {
    if (error instanceof CosmError && error.code === "stale") return undefined;
    throw error;
  }
}
