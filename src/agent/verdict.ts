// What the evidence says of a run's head. Nothing that the model has said or printed comes into it.
import { type GateRun, hasFailedGate } from "../model/gates.ts";
import { changesBetween, type FileTree } from "../verify/file-tree.ts";
import { runWithOldTests } from "../verify/gates/old-tests.ts";
import { describeGates } from "../verify/gates/run.ts";
import { inspect } from "../verify/inspection.ts";
import { filesOfRevision } from "../verify/standpoint-files.ts";
import { type Verifier, verifyInspected } from "../verify/verify.ts";
import { bounded } from "./conversation.ts";
import { diagnose } from "./diagnostics.ts";
import type { Sitting } from "./sitting.ts";
import { signsOfTampering } from "./tampering.ts";
import { referenceTree } from "./trees.ts";

const MOST_GATE_CHARACTERS = 6000;

export interface Verdict {
  revision: string;
  /** Why the work is not verified, if it is not. */
  failure?: string;
  /** No gate could be found or run, which no change of the model's would mend. */
  isHopeless: boolean;
  gates: GateRun["gates"];
  /** Changes to tests and gates that are a person's to judge. */
  concerns: string[];
}

export function reportOf({ failure, gates, concerns }: Verdict): string {
  const outputs = gates
    .filter(({ passed, output }) => !passed && output)
    .map(({ command, output }) => `$ ${command}\n${bounded(output, MOST_GATE_CHARACTERS)}`);
  const review = concerns.length > 0 ? ["This will not land without a person's review:", ...concerns] : [];
  return [failure ?? "The gates pass.", ...review, ...outputs].join("\n");
}

function verifierFor(sitting: Sitting): Verifier {
  const { origin, signal } = sitting.parts;
  return {
    universe: sitting.universe,
    agent: sitting.run.agent_id,
    // The run's own folder has only links to them.
    dependenciesFrom: origin.location.root,
    signal,
    onActivity: (text) => sitting.show({ type: "activity", text }),
  };
}

function withOldTests(sitting: Sitting, trunk: FileTree, candidate: FileTree): ReturnType<typeof runWithOldTests> {
  const { dependenciesFrom, signal, onActivity } = verifierFor(sitting);
  const onStart = (): void => onActivity?.("Running the gates with the tests as they were");
  return runWithOldTests({ candidate, trunk, dependenciesFrom, signal }, onStart);
}

export async function verifyHead(sitting: Sitting): Promise<Verdict> {
  const { universe, run, checkpoint } = sitting;
  const { revision, branch, agent_id: agent } = run;
  const inspection = await inspect(universe, { agent, at: { branch, revision } });
  const outcome = await verifyInspected(verifierFor(sitting), inspection);
  let { gates } = outcome;
  // The evidence's own flags would include what the caller has changed, on a branch or on disk.
  const [reference, candidate] = [
    await referenceTree(sitting, checkpoint.base),
    await filesOfRevision(universe, revision),
  ];
  const concerns = (await describeGates({ candidate, trunk: reference })).flags.map(({ message }) => message);
  concerns.push(...(await signsOfTampering(changesBetween(reference, candidate), reference, candidate)));
  const isVerified = outcome.state === "verified";
  const old = isVerified && concerns.length === 0 ? await withOldTests(sitting, reference, candidate) : undefined;
  if (old && hasFailedGate(old.run)) {
    concerns.push(old.concern);
    ({ gates } = old.run);
  }
  const faults = run.kind === "fix" ? (await diagnose(sitting)).map(({ message }) => message) : [];
  const failures = [...(isVerified ? [] : [outcome.reason ?? "The gates did not pass"]), ...faults];
  run.gates = gates;
  return {
    revision,
    failure: failures.length > 0 ? failures.join("\n") : undefined,
    isHopeless: !isVerified && !hasFailedGate(outcome) && faults.length + concerns.length === 0,
    gates,
    concerns,
  };
}
