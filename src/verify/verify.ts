// Running the gates on a standpoint's files, and keeping the evidence.
import { type GateRun, hasFailedGate } from "../model/gates.ts";
import type { Universe } from "../universe/universe.ts";
import type { Evidence } from "../universe/verification/answers.ts";
import type { GateRequest } from "./gates/request.ts";
import { runGates } from "./gates/run.ts";
import type { Inspection } from "./inspection.ts";

export interface Verifier extends Pick<GateRequest, "dependenciesFrom" | "signal" | "onGate"> {
  universe: Universe;
  agent: string;
  onActivity?(text: string): void;
  runGates?(request: GateRequest): Promise<GateRun>;
}

export type Verification = Evidence & { reused: boolean; stored: boolean };

/** Undoes `shellWord`. */
function wordsOf(command: string): string[] {
  const words = command.match(/(?:'[^']*'|\\.|[^\s'\\])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|\\(.)/g, (_all, quoted, escaped) => quoted ?? escaped));
}

async function affectedTests(universe: Universe, { query, basis }: Inspection): Promise<string[][]> {
  const { commands } = await universe.affectedTests({ ...query, from: basis.base, limit: 1 });
  return commands.map(wordsOf);
}

/** Gates that could not run say nothing of the tree, and do not outrank what is known of it. */
const isVerdict = (run: GateRun): boolean => run.state === "verified" || hasFailedGate(run);

export async function verifyInspected(
  verifier: Verifier,
  inspection: Inspection,
  { fresh = false } = {},
): Promise<Verification> {
  const { universe, agent, dependenciesFrom, signal, onActivity } = verifier;
  const { basis, flags, definitions, obstacle, unapproved, isCovered } = inspection;
  const { tree, evidence, isVerifier } = basis;
  const subject = { tree, trunkTree: basis.trunk.tree };
  const unstored = (run: GateRun): Verification => ({
    ...run,
    tree,
    agent_id: agent,
    time: new Date().toISOString(),
    reused: false,
    stored: false,
  });
  if (obstacle)
    return unstored({ state: "unverified", reason: obstacle, gates: [], flags, definitions, sandbox: "none" });
  const isReusable =
    !fresh && !unapproved && isCovered && evidence?.state === "verified" && evidence.definitions === definitions;
  if (isReusable && (!isVerifier || (await universe.reuseEvidence({ ...subject, definitions, flags }))))
    return { ...evidence, flags, reused: true, stored: true };

  const ran = await (verifier.runGates ?? runGates)({
    ...inspection.request,
    dependenciesFrom,
    signal,
    firstTests: await affectedTests(universe, inspection),
    onGate: (gate, result) => {
      verifier.onGate?.(gate, result);
      if (!result) onActivity?.(`Running ${gate.name}: ${gate.command}`);
    },
  });
  signal?.throwIfAborted();
  const run = { ...ran, flags };
  const stored = isVerifier && isVerdict(run);
  if (stored) await universe.recordEvidence({ agent, ...subject, run });
  return { ...unstored(run), stored };
}
