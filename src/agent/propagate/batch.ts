// One universe's share of the work. It is one run, since the gates pass only when every dependant has followed.
import { randomUUID } from "node:crypto";
import { CosmError } from "../../model/errors.ts";
import { runOperation } from "../../operations/operation.ts";
import { verify } from "../../operations/verification.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { rollbackRun, type StartOptions, startRun } from "../index.ts";
import type { Run } from "../record.ts";
import type { Contract, Ripple } from "./ripples.ts";
import { bodyOf, taskOf, titleOf } from "./wording.ts";

export interface Batch {
  universe: string;
  revisions: string[];
  contracts: Omit<Contract, "patch">[];
  /** Nothing comes before what it depends on. */
  dependants: string[];
  /**
   * `planned` is a dry run's. `unchanged`: the model changed nothing, and the trunk's gates pass. `discarded`: under
   * `auto`, it did not verify. `incomplete`: it stopped short, or could not begin.
   */
  outcome: "planned" | "proposed" | "landed" | "unchanged" | "discarded" | "incomplete";
  state?: Run["state"];
  reason?: string;
  run_id?: string;
  proposal?: number;
}

export interface BatchOptions extends Pick<StartOptions, "model" | "cache" | "limits" | "signal" | "onEvent"> {
  agent: string;
  /** Land what verifies, and keep nothing else. */
  auto?: boolean;
}

type Result = Pick<Batch, "outcome" | "state" | "reason" | "run_id" | "proposal">;

/** That the model saw nothing to do proves nothing. */
async function whyTrunkFails(
  workspace: Workspace,
  trunk: string,
  { agent, signal }: BatchOptions,
): Promise<string | undefined> {
  const context = { agent, signal, workspace, universe: workspace.universe, cwd: workspace.location.root };
  return runOperation(verify, { rev: trunk }, context).then(
    () => undefined,
    (error) => {
      if (error instanceof CosmError && error.code === "unverified") return error.message;
      throw error;
    },
  );
}

async function propose({ universe }: Workspace, ripples: readonly Ripple[], run: Run): Promise<number> {
  const { agent_id: agent, branch, target, proposal } = run;
  const request = { agent, requestId: randomUUID(), title: titleOf(ripples), body: bodyOf(ripples, run) };
  const made = proposal
    ? await universe.amendProposal({ ...request, proposal: String(proposal) })
    : await universe.createProposal({ ...request, branch, target });
  return made.number;
}

async function discard({ universe, location }: Workspace, run: Run, agent: string): Promise<void> {
  if (run.proposal)
    await universe.amendProposal({ agent, requestId: randomUUID(), proposal: String(run.proposal), state: "closed" });
  await rollbackRun({ cwd: location.root, run: run.run_id, agent });
}

export async function runBatch(
  workspace: Workspace,
  ripples: readonly Ripple[],
  dependants: string[],
  { auto = false, ...options }: BatchOptions,
): Promise<Result> {
  const { trunk } = await workspace.universe.info();
  const task = taskOf(ripples, dependants);
  const run = await startRun({
    ...options,
    cwd: workspace.location.root,
    task,
    subjects: dependants,
    target: trunk,
    land: auto,
  });
  const { run_id, state, status, gates } = run;
  const facts = { run_id, state, reason: run.reason?.message };
  if (status === "landed") return { ...facts, outcome: "landed" };

  if (run.changes.length === 0 && ["gave_up", "no_change"].includes(run.reason?.code ?? "")) {
    const failure = await whyTrunkFails(workspace, trunk, options);
    await discard(workspace, run, options.agent);
    if (failure === undefined) return { run_id, outcome: "unchanged" };
    return {
      run_id,
      outcome: "incomplete",
      reason: `The model changed nothing, and the trunk is not verified: ${failure}`,
    };
  }
  const isFinished = status === "ready" || status === "proposed" || run.reason?.code === "unverified";
  const hasPassed = gates.length > 0 && gates.every(({ passed }) => passed) && run.reason?.code !== "unverified";
  if (isFinished && (hasPassed || !auto))
    return { ...facts, outcome: "proposed", proposal: await propose(workspace, ripples, run) };
  if (!auto) return { ...facts, outcome: "incomplete" };
  await discard(workspace, run, options.agent);
  return { ...facts, outcome: "discarded" };
}
