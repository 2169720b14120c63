// A sitting from end to end: take the run up where it stands, loop, and leave things in order.
import { asCosmError } from "../model/errors.ts";
import { brief } from "./briefing.ts";
import { noteHead, recoverCall } from "./calls.ts";
import { deliver } from "./carrying.ts";
import { landedRevision, ticketOf } from "./landing.ts";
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
    if (run.landed !== run.revision) sitting.attribute();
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

/** The workspace goes once it has no work to keep. */
async function clearAway(sitting: Sitting, ending: Ending): Promise<void> {
  const { checkpoint, parts, workspace, run } = sitting;
  const isLanded = ending.status === "landed";
  const isEmpty = checkpoint.revisions.length === 0 && (await sitting.head()) === checkpoint.start;
  if (!isLanded && !isEmpty && ending.status !== "answered") return;
  await assertRecorded(workspace, run);
  // Were it removed first, a kill would leave a run that looks unfinished and has no branch.
  checkpoint.hasWorkspace = false;
  Object.assign(run, ending);
  sitting.save();
  await sitting.close();
  await removeRunWorkspace(parts.origin, checkpoint, { agent: run.agent_id, force: !isLanded });
}

/** Work that lands after this process has gone reaches the caller's carried files only through `continue`. */
async function tellOfLaterLanding(sitting: Sitting, { status }: Ending): Promise<void> {
  const { run, universe, checkpoint } = sitting;
  const ticket = status === "incomplete" ? await ticketOf(universe, run) : undefined;
  if (ticket !== undefined)
    sitting.notice(`It is still in the queue, and lands if it passes. To take it out: cosm queue cancel ${ticket}`);
  if (checkpoint.carried?.length && (ticket !== undefined || status === "proposed"))
    sitting.notice(`Once it has landed, bring its changes into your own files: cosm continue ${run.run_id}`);
}

/** The outcome stands whatever fails here, so a failure is only told. */
async function tidy(sitting: Sitting, ending: Ending): Promise<void> {
  const { checkpoint, parts } = sitting;
  const tell = (error: unknown): void => sitting.notice(asCosmError(error).message);
  if (ending.status === "landed")
    for (const text of (await deliver(parts.origin, checkpoint).catch(tell)) ?? []) sitting.notice(text);
  await tellOfLaterLanding(sitting, ending).catch(tell);
  await clearAway(sitting, ending).catch(tell);
}

async function sitIn(sitting: Sitting, notices: readonly string[], words?: string): Promise<Run> {
  const { run, parts } = sitting;
  await assertRecorded(sitting.workspace, run);
  Object.assign(run, { status: "running", reason: undefined });
  sitting.save({ event: { type: "started", run_id: run.run_id, model: run.model, path: run.path } });
  for (const text of notices) sitting.notice(text);
  const ending = await keepingLeases(sitting, () => endingOf(sitting, () => work(sitting, words)));
  await tidy(sitting, ending);
  Object.assign(run, ending);
  sitting.save();
  return parts.redactor.data(run);
}

/** In the caller's workspace, which it neither lands nor removes. */
export async function sitInPlace(parts: Parts): Promise<Run> {
  const sitting = new Sitting(parts, parts.origin);
  const ending = await keepingLeases(sitting, () => endingOf(sitting, () => work(sitting, undefined)));
  return parts.redactor.data({ ...sitting.run, ...ending });
}

/** The caller has claimed the run. `words` are a person's, to be heard first. */
export async function sit(parts: Parts, words?: string): Promise<Run> {
  const { workspace, notices } = await openRunWorkspace(parts);
  const sitting = new Sitting(parts, workspace);
  return sitIn(sitting, notices, words).finally(() => sitting.close());
}
