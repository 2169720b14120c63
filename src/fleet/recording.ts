// Recording a step and completing a molecule, for a worker and for a person alike.
import { hasConflictMarkers } from "../merge/markers.ts";
import { CosmError } from "../model/errors.ts";
import { assertWorker } from "../model/molecules/refusals.ts";
import type { Checkpoint, Citation, Molecule, Move, Step, Usage } from "../model/molecules/shapes.ts";
import { NO_USAGE } from "../model/molecules/usage.ts";
import { clipped, someOf } from "../model/text.ts";
import { readDiskFile } from "../workspace/disk.ts";
import { diskPath } from "../workspace/disk-names.ts";
import { commit } from "../workspace/sync.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { runConfined } from "./adapters/program.ts";
import { isRemedy } from "./added-steps.ts";
import { commandText } from "./briefing.ts";
import { Citer, missingSourceError, type Stated, type Unnumbered } from "./claims.ts";
import { append, hasCode, unlessMissing } from "./events.ts";
import { withOutputs } from "./files/outputs.ts";
import { filesOfChanges, keepCheckpoint, keepWork } from "./files/work.ts";
import type { Fleet } from "./fleet.ts";
import type { Post } from "./folder.ts";
import { environmentName } from "./formulas/variables.ts";
import { lineageOf } from "./restore.ts";

const MOST_GATE_LINES = 40;

/** One epoch's place of work. `fleet.agent` is its worker's name. */
export interface Bench {
  fleet: Fleet;
  post: Post;
  workspace: Workspace;
  signal: AbortSignal;
  onOutput(text: string): void;
}

export interface Report {
  evidence: string;
  claims: Stated[];
  usage: Usage;
  model?: string;
  /** Refuse a claim whose source is not there, rather than note that in it. */
  isStrict?: boolean;
}

/** The molecule as it is now. It is `stale` once this epoch is over, and nothing may then be written. */
export async function held({ fleet, post }: Pick<Bench, "fleet" | "post">): Promise<Molecule> {
  const { molecule } = await fleet.universe.molecule({ molecule: post.molecule, eventsAfter: 2 ** 30 });
  assertWorker(molecule, post.epoch);
  return molecule;
}

export function environmentOf({ fleet }: Bench, { molecule, spec }: Molecule, step?: Step): Record<string, string> {
  return {
    ...Object.fromEntries(Object.entries(spec.variables).map(([name, value]) => [environmentName(name), value])),
    COSM_AGENT: fleet.agent,
    COSM_MOLECULE: molecule,
    COSM_STEP: step?.id ?? "",
    COSM_RUN_ID: molecule,
    COSM_TRACE_ID: spec.trace_id,
  };
}

interface GateRun {
  command: string;
  output: string;
}

async function passGates(bench: Bench, molecule: Molecule, step?: Step): Promise<GateRun[]> {
  const { workspace, signal, onOutput } = bench;
  const env = { ...environmentOf(bench, molecule, step), ...step?.env };
  const runs: GateRun[] = [];
  for (const words of (step ?? molecule.spec).gates) {
    const command = commandText(words);
    onOutput(`Gate: ${command}\n`);
    const limit = step?.timeout_seconds === undefined ? [] : [AbortSignal.timeout(step.timeout_seconds * 1000)];
    const request = { words, cwd: workspace.location.root, env, egress: molecule.spec.egress, onOutput };
    const { status, output } = await runConfined({ ...request, signal: AbortSignal.any([signal, ...limit]) }).catch(
      (error) => (limit[0]?.aborted ? { status: 124, output: "It ran out of time" } : Promise.reject(error)),
    );
    if (status !== 0) {
      const lines = [
        `The gate ${command} exited with status ${status}`,
        ...output.trimEnd().split(/\r?\n/).slice(-MOST_GATE_LINES),
      ];
      throw new CosmError("unverified", lines.join("\n").trimEnd(), `Mend the work in ${request.cwd}, and try again.`);
    }
    runs.push({ command, output });
  }
  return runs;
}

function citeGates({ fleet, post }: Bench, runs: readonly GateRun[], revision: string): Citation[] {
  return runs.map(({ command, output }) => {
    const output_hash = keepWork(fleet.folder, post.molecule, Buffer.from(output));
    return { kind: "gate", command, revision, passed: true, output_hash };
  });
}

/** Where the workspace stood when the last step was recorded. */
function recordedRevision({ post }: Bench, { checkpoint }: Molecule): string {
  return checkpoint && checkpoint.revision !== post.restored ? checkpoint.revision : post.start;
}

function assertNoMarkers({ workspace, post }: Bench): void {
  const left = post.marked.filter((path) => {
    const bytes = readDiskFile(diskPath(workspace.location.root, path), Number.POSITIVE_INFINITY)?.bytes;
    return bytes && hasConflictMarkers(bytes);
  });
  if (left.length > 0)
    throw new CosmError("conflict", `Conflict markers are left in ${someOf(left)}`, "Settle them, and try again.");
}

/** Only this branch knows which contracts its merge broke, so they are checked now rather than at the landing. */
async function assertContracts({ workspace, fleet }: Bench): Promise<void> {
  await workspace
    .write({ agent: fleet.agent, operation: "land", options: { dryRun: true }, action: { type: "land" } })
    .catch((error) => {
      if (hasCode(error, "contract") || !(error instanceof CosmError)) throw error;
    });
}

/** A `cosm sync` in the workspace brings in others' work, and so moves the base up. Git's resets never move it back. */
async function baseOf({ fleet: { universe }, post }: Bench, revision: string): Promise<string> {
  const meeting = (left: string, right: string): Promise<string | undefined> =>
    universe.revisionOf({ revision: `${left}...${right}` }).catch(unlessMissing);
  const met = await meeting(revision, post.target);
  return met && met !== post.base && (await meeting(met, post.base)) === post.base ? met : post.base;
}

async function commitStep(bench: Bench, molecule: Molecule, step: Step, { usage, model }: Report): Promise<Checkpoint> {
  const { fleet, workspace } = bench;
  const { input_tokens, output_tokens, cost_usd } = usage;
  const tokens = Math.round((input_tokens ?? 0) + (output_tokens ?? 0)) || undefined;
  const lineage = { ...lineageOf(molecule), model, tokens, cost_usd: cost_usd || undefined };
  const intent = `${molecule.title}: ${step.title ?? step.id}`;
  const { revision, warnings } = await commit(
    workspace,
    { agent: fleet.agent, intent, lineage, options: { revert: true } },
    [],
  );
  fleet.notices.push(...warnings.map(({ message }) => message));
  const base = await baseOf(bench, revision);
  return { base, revision, files: filesOfChanges(await fleet.universe.changedFiles({ from: base, to: revision })) };
}

async function claimsOf(
  bench: Bench,
  from: string,
  { base, revision: to }: Checkpoint,
  report: Report,
): Promise<Unnumbered[]> {
  const { universe, agent } = bench.fleet;
  const citer = new Citer(bench.fleet);
  const changes = from === to ? [] : await universe.diff({ agent, from, to });
  const own = base === bench.post.base ? changes : await universe.diff({ agent, from: base, to });
  const names = new Set(own.map(({ address, path }) => address ?? path));
  const claims = await citer.changes(
    changes.filter(({ address, path }) => names.has(address ?? path)),
    from,
    to,
  );
  for (const stated of report.claims) {
    const { claim, missing } = await citer.check(stated, to);
    if (report.isStrict && missing.length > 0) throw missingSourceError(missing);
    claims.push(claim);
  }
  return claims;
}

/**
 * Runs the step's gates, commits the workspace, and appends the event. A kill before the event leaves the step to be
 * done again from the last checkpoint; after it, nothing more is needed. `first` are moves that go with it.
 */
export async function recordStep(bench: Bench, step: Step, report: Report, first: Move[] = []): Promise<Molecule> {
  const { fleet, post } = bench;
  const molecule = await held(bench);
  const isResolving = isRemedy(step, "resolve");
  if (isResolving) assertNoMarkers(bench);
  const runs = await passGates(bench, molecule, step);
  const checkpoint = await commitStep(bench, molecule, step, report);
  if (isResolving) await assertContracts(bench);
  const found = await claimsOf(bench, recordedRevision(bench, molecule), checkpoint, report);
  await held(bench);
  await keepCheckpoint(fleet, post.molecule, checkpoint);
  if (runs.length > 0) found.push({ text: "Its gates pass", citations: citeGates(bench, runs, checkpoint.revision) });
  const evidence = report.evidence.trim();
  // Every step has a claim, so that any step can be refused.
  if (found.length === 0)
    found.push({ text: clipped(evidence.split("\n", 1)[0] || "It changed nothing"), citations: [] });
  // A refused claim's id is not used again, so a late refusal cannot hit its successor.
  const refused = molecule.refusals.length > 0 ? `.r${molecule.refusals.length}` : "";
  const claims = found.map((claim, at) => ({ id: `${step.id}${refused}:${at + 1}`, ...claim }));
  const { epoch } = post;
  const recorded: Move = {
    event: "step_recorded",
    epoch,
    step: step.id,
    evidence,
    claims,
    checkpoint: await withOutputs(fleet, molecule, checkpoint, bench.workspace.location.root),
    usage: report.usage,
  };
  return append(fleet, post.molecule, [...first, recorded]);
}

/** What was changed or spent after a step was recorded from inside it is a step of its own. */
export async function recordRest(bench: Bench, report: Partial<Report> = {}): Promise<void> {
  const molecule = await held(bench);
  const { revision, files = [] } = await bench.workspace.standpoint();
  const { usage = NO_USAGE, claims = [] } = report;
  const isNews = files.length > 0 || revision !== recordedRevision(bench, molecule) || claims.length > 0;
  if (!isNews && Object.values(usage).every((amount) => amount === 0)) return;
  const title = "What followed the last step's record";
  const step: Step = { id: `rest.${molecule.steps.length}`, title, needs: [], kind: "command", gates: [], attempts: 1 };
  await recordStep(bench, step, { evidence: "", ...report, usage, claims }, [
    { event: "step_added", step, reason: title },
  ]);
}

/** Runs the molecule's own gates, and completes it. */
export async function completeAt(bench: Bench): Promise<Molecule> {
  const runs = await passGates(bench, await held(bench));
  const molecule = await held(bench);
  const citations = citeGates(bench, runs, recordedRevision(bench, molecule));
  // A step that was added meanwhile is refused by the state machine.
  return append(bench.fleet, molecule.molecule, [{ event: "completed", epoch: bench.post.epoch, citations }]);
}
