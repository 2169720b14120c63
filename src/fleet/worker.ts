// One epoch's worker: it does the steps that are left, in a workspace of its own, until it is done or fenced.
import { closeSync, mkdirSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { asCosmError, type CosmError } from "../model/errors.ts";
import { workerName } from "../model/molecules/names.ts";
import { assertWorker } from "../model/molecules/refusals.ts";
import type { Molecule, Move, StepState } from "../model/molecules/shapes.ts";
import { HEARTBEAT_MS, OUTAGE_MS } from "../model/molecules/states.ts";
import { NO_USAGE } from "../model/molecules/usage.ts";
import { PathGuard } from "../workspace/disk.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { StepOutcome } from "./adapters/adapter.ts";
import { runStep } from "./adapters/index.ts";
import { isRemedy, sendingBack, stepToDo } from "./added-steps.ts";
import { briefingOf, stepTitle } from "./briefing.ts";
import { type Allowance, type Amounts, allowanceOf, type Budget } from "./budget.ts";
import { claimsIn, pageOf } from "./claims.ts";
import { append, hasCode } from "./events.ts";
import { openLog } from "./files/plain-files.ts";
import { writeThrough } from "./files/write-through.ts";
import { type Fleet, withFleet } from "./fleet.ts";
import { readSummary } from "./folder.ts";
import type { Ticket } from "./launch.ts";
import { LET_GO } from "./presence.ts";
import { livenessOf } from "./processes.ts";
import { type Bench, completeAt, environmentOf, held, recordRest, recordStep } from "./recording.ts";
import { makeWorkspace } from "./workspaces.ts";

const CLAIM_POLL_MS = 20;
const OUTAGE_POLL_MS = 500;
/** The log has all that a command printed. */
const MOST_COMMAND_EVIDENCE = 4000;

/** What a step did wrong, as opposed to what befell the worker. */
const FAULTS: CosmError["code"][] = [
  "unverified",
  "syntax",
  "secret",
  "conflict",
  "contract",
  "too_large",
  "unsafe_path",
  "invalid",
];
/** What another worker may not meet. */
const MISHAPS: CosmError["code"][] = ["unreachable", "busy", "rate_limited", "timeout"];

export interface WorkOptions {
  /** Aborting it gives the molecule back, for another worker. */
  signal?: AbortSignal;
  /** Takes all that goes to the log. */
  onOutput?(text: string): void;
}

interface Shift extends Bench {
  scratch: string;
  budget?: Budget;
}

/** Undefined if the claim went to another process, or will never come. */
async function awaitClaim(
  { universe }: Fleet,
  { molecule: id, epoch, claimer }: Ticket,
): Promise<Molecule | undefined> {
  for (; ; await sleep(CLAIM_POLL_MS)) {
    const mayCome = livenessOf(claimer) !== "dead";
    const { molecule } = await universe.molecule({ molecule: id });
    const isOurs = molecule.state === "running" && molecule.epoch === epoch && molecule.worker?.pid === process.pid;
    if (molecule.epoch >= epoch || !mayCome) return isOurs ? molecule : undefined;
  }
}

async function allowance({ fleet, budget }: Shift): Promise<Partial<Allowance>> {
  if (!budget) return {};
  const begun = (await fleet.universe.molecules({ ids: budget.among })).filter(({ epoch }) => epoch > 0);
  return allowanceOf(budget, await Promise.all(begun.map(({ molecule }) => fleet.universe.molecule({ molecule }))));
}

function saveAnswer(root: string, { output, kind }: StepState, answer: string): void {
  if (output === undefined) return;
  new PathGuard(root).assertWritable(output);
  const file = join(root, output);
  mkdirSync(dirname(file), { recursive: true });
  // It may be a link, which leads anywhere.
  rmSync(file, { recursive: true, force: true });
  writeFileSync(file, kind === "command" ? answer : pageOf(answer));
}

/** An agent goes on from its own attempt. A command expects the files that it was first given. */
async function discardAttempt({ workspace, fleet }: Shift): Promise<void> {
  const targets = (await workspace.standpoint()).files?.map(({ path }) => path) ?? [];
  if (targets.length > 0)
    await workspace.write({ agent: fleet.agent, operation: "restore", action: { type: "restore", targets } });
}

async function perform(shift: Shift, molecule: Molecule, step: StepState, budget?: Amounts): Promise<StepOutcome> {
  const { fleet, post, workspace, scratch, signal, onOutput } = shift;
  const isResolving = isRemedy(step, "resolve");
  if ((isResolving && post.troubles.length === 0) || (step.kind === "command" && !step.command))
    return { isFinished: true, answer: "There was nothing left to do", usage: NO_USAGE };
  return runStep({
    step,
    briefing: briefingOf(molecule, step, isResolving ? post.troubles : []),
    gist: { title: molecule.title, symbols: molecule.spec.symbols },
    cwd: workspace.location.root,
    agent: fleet.agent,
    traceId: molecule.spec.trace_id,
    env: environmentOf(shift, molecule, step),
    egress: molecule.spec.egress,
    ...{ budget, scratch, signal, onOutput },
  });
}

/** A step may have taken an hour, and is worth more than the wait for a server that is restarting. */
async function heldOnceReached(shift: Shift): Promise<Molecule> {
  const deadline = performance.now() + OUTAGE_MS;
  for (; ; await sleep(OUTAGE_POLL_MS, undefined, { signal: shift.signal })) {
    try {
      return await held(shift);
    } catch (error) {
      if (!hasCode(error, ...MISHAPS) || performance.now() > deadline) throw error;
    }
  }
}

async function doStep(shift: Shift, step: StepState, budget?: Amounts): Promise<void> {
  const { fleet, workspace, onOutput } = shift;
  const { molecule: id, epoch } = shift.post;
  const started = await append(fleet, id, [{ event: "step_started", epoch, step: step.id }]);
  onOutput(`\n== Step ${stepTitle(step)}\n`);
  const { isFinished, answer, usage, model } = await perform(shift, started, step, budget);
  const evidence = step.kind === "command" ? answer.slice(-MOST_COMMAND_EVIDENCE) : answer;
  const report = { evidence, claims: claimsIn(answer), usage, model };
  const hasEvolved = (await heldOnceReached(shift)).steps.some(
    (one) => one.id === step.id && one.status === "recorded",
  );
  if (hasEvolved) {
    if (isFinished) saveAnswer(workspace.location.root, step, answer);
    return recordRest(shift, report);
  }
  let reason = evidence;
  try {
    if (isFinished) {
      saveAnswer(workspace.location.root, step, answer);
      await recordStep(shift, step, report);
      return onOutput(`Recorded ${step.id}\n`);
    }
  } catch (error) {
    if (!hasCode(error, ...FAULTS)) throw error;
    reason = error.message;
  }
  onOutput(`Step ${step.id} failed: ${isFinished ? reason : reason.trimEnd().split("\n").at(-1)}\n`);
  const { state } = await append(fleet, id, [{ event: "step_failed", epoch, step: step.id, reason, usage }]);
  if (state === "running" && step.kind === "command") await discardAttempt(shift);
}

async function finish(shift: Shift): Promise<void> {
  try {
    await completeAt(shift);
  } catch (error) {
    if (!hasCode(error, "unverified")) throw error;
    const molecule = await held(shift);
    const hasAgent = molecule.spec.steps.some(({ kind }) => kind === "agent");
    const stuck: Move = { event: "stuck", epoch: shift.post.epoch, reason: error.message };
    await append(
      shift.fleet,
      molecule.molecule,
      hasAgent ? sendingBack(molecule, "mend", error.message) : [stuck],
      molecule.hash,
    );
  }
}

/** It ends by being `stale`, as soon as the molecule is no longer running in this epoch. */
async function doSteps(shift: Shift): Promise<never> {
  for (;;) {
    shift.signal.throwIfAborted();
    const step = stepToDo(await held(shift));
    const { left, refusal } = step ? await allowance(shift) : {};
    if (refusal) {
      const { molecule, epoch } = shift.post;
      await append(shift.fleet, molecule, [{ event: "worker_lost", epoch, reason: `${LET_GO}. ${refusal}` }]);
    } else await (step ? doStep(shift, step, left) : finish(shift));
  }
}

/** Tells the universe that the worker lives, and aborts once it has been fenced. A local one is read in between. */
async function keepWatch(fleet: Fleet, { molecule, epoch }: Ticket, fence: AbortController): Promise<void> {
  const { universe, origin } = fleet;
  let beatAt = performance.now();
  while (await sleep(origin.attachment ? HEARTBEAT_MS : 1000, true, { signal: fence.signal }).catch(() => false)) {
    try {
      if (origin.attachment || performance.now() - beatAt >= HEARTBEAT_MS) {
        beatAt = performance.now();
        await universe.heartbeat({ molecule, epoch });
      } else for (const summary of await universe.molecules({ ids: [molecule] })) assertWorker(summary, epoch);
    } catch (error) {
      if (hasCode(error, "stale")) fence.abort(error);
    }
  }
}

/** Says why the worker ends early. If even that cannot be written, it is found dead. */
function lastMove(error: unknown, epoch: number, wasAsked: boolean): Move {
  if (wasAsked) return { event: "worker_lost", epoch, reason: "Its worker was asked to end" };
  const { code, message, hint } = asCosmError(error);
  return {
    event: [...MISHAPS, "stale"].includes(code) ? "worker_lost" : "stuck",
    epoch,
    reason: `${message}\n${hint}`,
  };
}

async function workEpoch(fleet: Fleet, ticket: Ticket, claimed: Molecule, options: WorkOptions): Promise<void> {
  const { molecule: id, epoch, budget } = ticket;
  const fence = new AbortController();
  const signal = AbortSignal.any([fence.signal, ...(options.signal ? [options.signal] : [])]);
  const log = openLog(fleet.folder, id);
  const onOutput = (text: string): void => {
    const all =
      fleet.notices
        .splice(0)
        .map((notice) => `warning: ${notice}\n`)
        .join("") + text;
    // A worker that comes back late learns it here first, with no wait for the universe.
    if ((readSummary(fleet.folder, id)?.epoch ?? epoch) <= epoch) writeSync(log, all);
    options.onOutput?.(all);
  };
  const watching = keepWatch(fleet, ticket, fence);
  let workspace: Workspace | undefined;
  try {
    onOutput(`\n== Worker ${fleet.agent}, pid ${process.pid}, ${new Date().toISOString()}\n`);
    const { path, post } = await makeWorkspace(fleet, claimed);
    const scratch = `${path}-scratch`;
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    workspace = await Workspace.open(path);
    await doSteps({ fleet, post, workspace, signal, onOutput, scratch, budget });
  } catch (error) {
    const { molecule } = await fleet.universe.molecule({ molecule: id }).catch(() => ({ molecule: claimed }));
    if (molecule.state === "running" && molecule.epoch === epoch) {
      const move = lastMove(error, epoch, options.signal?.aborted === true);
      onOutput(`${"reason" in move ? move.reason : ""}\n`);
      await append(fleet, id, [move]);
    } else if (molecule.epoch === epoch) onOutput(`${id} is ${molecule.state}\n`);
  } finally {
    fence.abort();
    closeSync(log);
    await watching;
    await workspace?.close();
  }
}

/** What a worker's process does, from its start to its end. */
export function work(ticket: Ticket, options: WorkOptions = {}): Promise<void> {
  return withFleet(ticket.root, workerName(ticket.molecule, ticket.epoch), async (fleet) => {
    const claimed = await awaitClaim(fleet, ticket);
    if (!claimed) return;
    await writeThrough(fleet, ticket.molecule);
    await workEpoch(fleet, ticket, claimed, options);
  });
}
