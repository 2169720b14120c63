// Finding runs, and reading what they did.
import { resolve } from "node:path";
import { CosmError } from "../model/errors.ts";
import { Workspace } from "../workspace/workspace.ts";
import { type Checkpoint, Journal } from "./journal.ts";
import { landedRevision } from "./landing.ts";
import type { Run, RunEvent, RunStatus } from "./record.ts";
import { unlessRefused } from "./refused.ts";

export async function inJournal<Result>(
  cwd: string,
  work: (journal: Journal, workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const workspace = await Workspace.open(resolve(cwd));
  let journal: Journal | undefined;
  try {
    journal = new Journal(workspace.universeFile);
    return await work(journal, workspace);
  } finally {
    journal?.close();
    await workspace.close();
  }
}

/** Of those that were started in this workspace, or that it belongs to. */
export function newest(journal: Journal, here: Workspace, statuses: readonly RunStatus[], verb: string): Checkpoint {
  const isHere = ({ run, origin }: Checkpoint): boolean => [origin.root, run.path].includes(here.location.root);
  const found = journal.all().find((one) => isHere(one) && statuses.includes(one.run.status));
  if (found) return found;
  throw new CosmError("not_found", `This workspace has no run to ${verb}`, "List all runs: cosm history");
}

/** A run that was left on its branch may since have been landed by a person, or by the queue. */
async function asItStands(journal: Journal, { universe }: Workspace, checkpoint: Checkpoint): Promise<Run> {
  const run = journal.standing(checkpoint);
  const isLeft = ["proposed", "ready", "incomplete"].includes(run.status) && checkpoint.revisions.length > 0;
  const landed = isLeft ? await landedRevision(universe, run).catch(unlessRefused) : undefined;
  return landed ? { ...run, status: "landed", landed, reason: undefined } : run;
}

/** Newest first. */
export function listRuns({ cwd, limit }: { cwd: string; limit?: number }): Promise<Run[]> {
  return inJournal(cwd, (journal, workspace) => {
    const checkpoints = journal.all().slice(0, limit);
    return Promise.all(checkpoints.map((checkpoint) => asItStands(journal, workspace, checkpoint)));
  });
}

export function showRun({ cwd, run }: { cwd: string; run: string }): Promise<Run & { events: RunEvent[] }> {
  return inJournal(cwd, async (journal, workspace) => {
    const found = await asItStands(journal, workspace, journal.find(run));
    return { ...found, events: journal.entries(found.run_id).flatMap(({ event }) => event ?? []) };
  });
}
