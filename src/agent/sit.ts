// A sitting from end to end: take the run up where it stands, loop, and leave things in order.
import { asCosmError } from "../model/errors.ts";
import { brief } from "./briefing.ts";
import { noteHead, recoverCall } from "./calls.ts";
import { deliver } from "./carrying.ts";
import { landedRevision } from "./landing.ts";
import { keepingLeases, retakeLeases } from "./leases.ts";
import { endingOf, hear, loop } from "./loop.ts";
import type { Run } from "./record.ts";
import { assertRecorded, openRunWorkspace, removeRunWorkspace } from "./run-workspace.ts";
import { type Ending, type Parts, Sitting } from "./sitting.ts";

async function work(sitting: Sitting, words: string | undefined): Promise<Ending> {
  const { run, checkpoint, entries } = sitting;
  // A kill may have come between the landing and its checkpoint, or a person may have landed the branch.
  run.landed = checkpoint.revisions.length > 0 ? await landedRevision(sitting.universe, run) : undefined;
  if (run.landed) {
    sitting.attribute();
    return { status: "landed" };
  }
  await recoverCall(sitting);
  await noteHead(sitting);
  await retakeLeases(sitting);
  const ending = entries.some(({ message }) => message) ? undefined : await brief(sitting);
  if (ending) return ending;
  if (words !== undefined) hear(sitting, words);
  return loop(sitting);
}

/** The outcome stands whatever fails here, so a failure is only told. */
async function tidy(sitting: Sitting, ending: Ending): Promise<void> {
  const { status } = ending;
  const { checkpoint, parts } = sitting;
  const tell = (error: unknown): void => sitting.notice(asCosmError(error).message);
  if (status === "landed")
    for (const text of (await deliver(parts.origin, checkpoint).catch(tell)) ?? []) sitting.notice(text);
  // A call that has not been acknowledged may have made a revision too.
  const isEmpty = checkpoint.revisions.length === 0 && (await sitting.head().catch(() => "")) === checkpoint.start;
  await sitting.workspace.close();
  if (!["landed", "answered"].includes(status) && !isEmpty) return;
  // Were it removed first, a kill would leave a run that looks unfinished and has no branch.
  if (isEmpty) checkpoint.hasWorkspace = false;
  Object.assign(sitting.run, ending);
  sitting.save();
  await removeRunWorkspace(parts.origin, checkpoint).catch(tell);
}

/** The caller has claimed the run. `words` are a person's, to be heard first. */
export async function sit(parts: Parts, words?: string): Promise<Run> {
  const { run } = parts.checkpoint;
  const { workspace, notices } = await openRunWorkspace(parts);
  await assertRecorded(workspace, run).catch(async (error) => {
    await workspace.close();
    throw error;
  });
  const sitting = new Sitting(parts, workspace);
  Object.assign(run, { status: "running", reason: undefined });
  sitting.save({ event: { type: "started", run_id: run.run_id, model: run.model, path: run.path } });
  for (const text of notices) sitting.notice(text);
  const ending = await keepingLeases(sitting, () => endingOf(sitting, () => work(sitting, words)));
  await tidy(sitting, ending);
  Object.assign(run, ending);
  sitting.save();
  return parts.redactor.data(run);
}
