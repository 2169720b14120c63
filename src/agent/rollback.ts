// Taking a run back: an undo if it has landed, and otherwise the end of its branch.
import { randomUUID } from "node:crypto";
import { CosmError } from "../model/errors.ts";
import { guardsTrunk } from "../model/settings.ts";
import type { Change } from "../model/shapes.ts";
import { agentName } from "../operations/agent-name.ts";
import { acting } from "../operations/common.ts";
import { undo } from "../operations/history.ts";
import { close } from "../operations/proposals.ts";
import { land } from "../operations/teamwork.ts";
import { perform, type Seat } from "../operations/tools/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { giveBack } from "./carrying.ts";
import { inJournal, newest } from "./history.ts";
import type { Checkpoint } from "./journal.ts";
import { landedRevision, ticketOf } from "./landing.ts";
import type { Run } from "./record.ts";
import { unlessRefused } from "./refused.ts";
import { removeRunWorkspace } from "./run-workspace.ts";

export interface Rollback {
  run: Run;
  /** The revision that undoes it, if it had landed. */
  revision?: string;
  changes: Change[];
  warnings: string[];
}

type Undone = { revision: string; changes: Change[] };
type Chosen = { revision: string } | { run: string };

const NOT_TAKEN_BACK: readonly Run["status"][] = ["running", "incomplete", "proposed", "ready", "landed"];

/** A guarded trunk takes an undo as it takes any change: from a branch, through its review and its gates. */
async function undoByLanding(seat: Seat, { branch, target }: Run, chosen: Chosen): Promise<Undone> {
  const { universe, agent } = seat;
  const name = `${branch}-undo`;
  if ((await universe.branches()).some((one) => one.branch === name))
    throw new CosmError(
      "exists",
      `The undo is waiting on ${name}`,
      `Land that, or drop it: cosm branch ${name} --delete --force`,
    );
  const drop = (): Promise<void> => universe.deleteBranch({ ...acting(seat), name, force: true });
  await universe.createBranch({ ...acting(seat), name, parent: target });
  const request = { agent, requestId: randomUUID(), at: { branch: name }, operation: "undo" };
  await universe.write({ ...request, action: { type: "undo", ...chosen } }).catch(async (error) => {
    await drop();
    throw error;
  });
  const landed = await perform(land, { branch: name }, seat).catch((error) => {
    if (!(error instanceof CosmError)) throw error;
    throw new CosmError(
      error.code,
      `The undo is on ${name}, and has not landed. ${error.message}`,
      error.hint,
      error.details,
    );
  });
  await drop();
  return landed;
}

async function takeBack(seat: Seat & { workspace: Workspace }, checkpoint: Checkpoint): Promise<Omit<Rollback, "run">> {
  const { universe, workspace, agent } = seat;
  const { run, carried = [] } = checkpoint;
  // First, or a verifier could land it while it is being discarded. This is refused if one just has.
  const ticket = await ticketOf(universe, run);
  if (ticket !== undefined) await universe.cancelLanding({ agent, ticket });
  await universe.releaseLeases({ agent: run.agent_id, targets: [] });
  if (run.landed === undefined && (await landedRevision(universe, run)) === undefined) {
    await removeRunWorkspace(workspace, checkpoint, { agent, force: true });
    if (run.proposal) await perform(close, { proposal: run.proposal }, seat).catch(unlessRefused);
    return { changes: [], warnings: [] };
  }
  if ((await workspace.branch()) !== run.target)
    throw new CosmError(
      "invalid",
      `${run.run_id} landed on ${run.target}`,
      "Roll it back in a workspace of that branch.",
    );
  // What was carried has no run id. It is undone with the whole landing, and goes back to being unrecorded.
  // Where a person landed the run, `landed` is only the last of its own revisions.
  const isLanding = ![run.revision, ...checkpoint.revisions].some((revision) => revision === run.landed);
  const landing = carried.length > 0 && isLanding ? run.landed : undefined;
  const chosen = landing ? { revision: landing } : { run: run.run_id };
  const { trunk, settings } = await universe.info();
  const isGuarded = run.target === trunk && guardsTrunk(settings);
  const { revision, changes } = await (isGuarded ? undoByLanding(seat, run, chosen) : perform(undo, chosen, seat));
  return { revision, changes, warnings: await giveBack(workspace, landing ? carried : []) };
}

/** Newer work is kept. Where the undo would overwrite it, it is refused and nothing changes. */
export function rollbackRun({
  cwd,
  run: name,
  agent,
}: {
  cwd: string;
  run?: string;
  agent?: string;
}): Promise<Rollback> {
  return inJournal(cwd, async (journal, workspace) => {
    const id = (name ? journal.find(name) : newest(journal, workspace, NOT_TAKEN_BACK, "roll back")).run.run_id;
    return journal.claimed(id, async () => {
      const checkpoint = journal.find(id);
      const { run } = checkpoint;
      if (!NOT_TAKEN_BACK.includes(run.status))
        throw new CosmError(
          "invalid",
          `${id} has nothing to take back: ${run.status.replace("_", " ")}`,
          "See: cosm history",
        );
      const seat = { agent: agentName(agent), cwd, workspace, universe: workspace.universe };
      const outcome = await takeBack(seat, checkpoint);
      run.status = outcome.revision ? "rolled_back" : "discarded";
      journal.save(checkpoint);
      return { run, ...outcome };
    });
  });
}
