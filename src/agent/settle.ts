// The model has said that it is done. That only decides when the evidence is gathered.
import { randomUUID } from "node:crypto";
import { CosmError } from "../model/errors.ts";
import { clipped } from "../model/text.ts";
import { changesBetween } from "../verify/file-tree.ts";
import { filesOfRevision } from "../verify/standpoint-files.ts";
import { catchUpWithGit } from "../workspace/git/worktrees.ts";
import { noteHead } from "./calls.ts";
import { landVerified } from "./landing.ts";
import { noteFailure } from "./memory.ts";
import { type Ending, incomplete, type Sitting } from "./sitting.ts";
import { referenceTree } from "./trees.ts";
import { reportOf, type Verdict, verifyHead } from "./verdict.ts";

/** A model that has said it this often without changing anything will not change anything. */
const MOST_CLAIMS = 3;
const MOST_LANDINGS = 5;

/** Merges the target into the run's branch. A conflict changes nothing, and is given back in words. */
export async function takeInTarget(sitting: Sitting): Promise<string | undefined> {
  const { run, universe, checkpoint, parts } = sitting;
  await catchUpWithGit(parts.origin, [run.target]);
  const from = await sitting.head(run.target);
  if (from === checkpoint.base) return undefined;
  const { merging } = await universe.write({
    agent: run.agent_id,
    requestId: randomUUID(),
    at: { branch: run.branch },
    operation: "sync",
    intent: `Sync ${run.branch} with ${run.target}`,
    action: { type: "sync", from },
  });
  if (merging) return merging.message;
  checkpoint.base = from;
  await noteHead(sitting);
  sitting.save();
  return undefined;
}

async function hasChanged(sitting: Sitting): Promise<boolean> {
  const { universe, run, checkpoint } = sitting;
  const [reference, head] = [
    await referenceTree(sitting, checkpoint.base),
    await filesOfRevision(universe, run.revision),
  ];
  return changesBetween(reference, head).length > 0;
}

async function propose({ universe, run }: Sitting, why: string): Promise<Ending> {
  const { branch, target, agent_id: agent } = run;
  const [open] = await universe.proposals({ states: ["open"], branch, limit: 1 });
  const body = `${why}\n\nSee: cosm history ${run.run_id}`;
  const title = clipped(run.task.split("\n", 1)[0] ?? "", 100);
  const { number } =
    open ?? (await universe.createProposal({ agent, requestId: randomUUID(), branch, target, title, body }));
  run.proposal = number;
  return { status: "proposed", reason: { code: "needs_review", message: why } };
}

async function judge(sitting: Sitting): Promise<Verdict> {
  const verdict = await verifyHead(sitting);
  const { revision, failure, concerns } = verdict;
  const state = failure === undefined && concerns.length === 0 ? "verified" : "applied";
  sitting.run.state = state;
  const summary = failure?.split("\n", 1)[0] ?? concerns[0] ?? "The gates pass";
  sitting.save({ event: { type: "verdict", revision, state, summary } });
  return verdict;
}

/** Gives the failure back to the model while that may help. */
async function refuse(sitting: Sitting, verdict: Verdict): Promise<Ending | undefined> {
  const { checkpoint } = sitting;
  const { failure, concerns, isHopeless } = verdict;
  checkpoint.claims++;
  if (failure !== undefined && !isHopeless && checkpoint.claims === 1) await noteFailure(sitting, verdict);
  if (concerns.length > 0 && (checkpoint.claims > 1 || !sitting.hasStepsLeft))
    return propose(sitting, concerns.join("; "));
  // The next sitting then starts with the gates, which a person may have supplied by then.
  if (isHopeless) return incomplete("unverified", `${failure}`);
  const advice =
    concerns.length > 0
      ? "Take those changes back or, if the task needs them, say again that you are done."
      : "Mend that, or call give_up.";
  sitting.tell(`Not verified, and not landed.\n${reportOf(verdict)}\n${advice}`);
  const isOver = checkpoint.claims >= MOST_CLAIMS || !sitting.hasStepsLeft;
  return isOver ? incomplete("unverified", `${failure}`) : undefined;
}

function unchanged(sitting: Sitting): Ending | undefined {
  if (sitting.run.kind === "chat") return { status: "answered" };
  const claims = ++sitting.checkpoint.claims;
  sitting.tell("Nothing has changed. Text in a reply is not applied: make the change with the tools, or call give_up.");
  return claims >= MOST_CLAIMS ? incomplete("no_change", "The model changed nothing") : undefined;
}

async function land(sitting: Sitting): Promise<Ending | undefined> {
  const { run, checkpoint, parts } = sitting;
  parts.signal?.throwIfAborted();
  try {
    const onActivity = (text: string): void => sitting.show({ type: "activity", text });
    // The queue runs the gates with the dependencies of the workspace that it is given.
    const seat = { ...sitting.seat, workspace: parts.origin, signal: parts.signal, onActivity };
    run.landed = await landVerified(seat, { ...run, base: checkpoint.base });
  } catch (error) {
    if (!(error instanceof CosmError)) throw error;
    if (error.code === "protected") return propose(sitting, `${run.target} is protected, so the change needs a review`);
    // One that is only waiting for a verifier has failed nothing.
    if (error.code === "unverified" && !error.details.queued) run.state = "applied";
    // What has landed meanwhile is merged in, so that the model is shown the failure.
    if ((await sitting.head(run.target)) === checkpoint.base) throw error;
  }
  if (run.landed === undefined) return undefined;
  // A private branch is only moved, which makes no revision.
  if (run.landed !== run.revision) sitting.attribute();
  return { status: "landed" };
}

/** Undefined when the model has been told why it is not done, and is to go on. */
export async function settle(sitting: Sitting): Promise<Ending | undefined> {
  const { run, checkpoint } = sitting;
  if (checkpoint.isInPlace) return { status: "answered" };
  for (let attempt = 0; attempt < MOST_LANDINGS; attempt++) {
    await noteHead(sitting);
    if (!(await hasChanged(sitting))) return unchanged(sitting);
    const conflict = await takeInTarget(sitting);
    if (conflict) return incomplete("conflict", `${conflict}. Settle it with cosm sync in ${run.path}`);
    const verdict = await judge(sitting);
    if (run.state !== "verified") return refuse(sitting, verdict);
    const ending = checkpoint.lands ? await land(sitting) : { status: "ready" as const };
    if (ending) return ending;
    sitting.notice(`${run.target} has moved, so the merge is verified again`);
  }
  return incomplete(
    "stale",
    `${run.target} moved each time that the gates ran. Use its queue: cosm config trunk.verified true`,
  );
}
