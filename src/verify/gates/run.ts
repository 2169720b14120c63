import { CosmError } from "../../model/errors.ts";
import { isWithin } from "../../model/files.ts";
import { type GateResult, type GateRun, isFailure } from "../../model/gates.ts";
import { clipped, someOf } from "../../model/text.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import { chooseBackend } from "../sandbox/backends.ts";
import { isCredential } from "../sandbox/credentials.ts";
import { CONFIG_FILE, matcherOf } from "./config.ts";
import { type Assessment, assess } from "./describe.ts";
import { ecosystemsOf } from "./ecosystems/index.ts";
import type { Gate } from "./gate.ts";
import { parseGate } from "./parse-gate.ts";
import { commandText } from "./plan.ts";
import type { GateRequest } from "./request.ts";
import { Runner } from "./runner.ts";

export { describeGates } from "./describe.ts";

interface Findings {
  results: GateResult[];
  /** The project's own gates that passed, having checked something. */
  evidence: Gate[];
  sandbox: string;
  refusal?: string;
}

function isProgram(path: string): boolean {
  const language = sourceReaderOf(path)?.language;
  return language !== undefined && !language.isData;
}

/** The gate that would run these tests too, and so has what they need. */
function gateFor(argv: readonly string[], gates: readonly Gate[]): Gate | undefined {
  const [ecosystem] = ecosystemsOf(argv.slice(0, 1));
  const [gate] = gates
    .filter((gate) => ecosystem && ecosystemsOf(gate.argv).includes(ecosystem))
    .filter(({ folder }) => argv.some((word) => isWithin(word.replace(/^\.\//, ""), folder)))
    .sort((left, right) => right.folder.length - left.folder.length);
  return gate && ecosystem?.mayRunFirst?.(argv, gate.folder) !== false ? gate : undefined;
}

async function runAll(runner: Runner, { plan }: Assessment, request: GateRequest, findings: Findings): Promise<void> {
  const run = async (gate: Gate, argv?: readonly string[]): Promise<GateResult> => {
    const heading = { name: argv ? "affected tests" : gate.name, command: commandText(argv ?? gate.argv) };
    request.onGate?.(heading);
    const result = await runner.run(gate, heading.name, argv);
    request.onGate?.(heading, result);
    return result;
  };
  // These only save time: they are no evidence, and if they cannot run, the gates will tell.
  for (const argv of request.firstTests ?? []) {
    const gate = gateFor(argv, plan.gates);
    const result = gate && (await run(gate, argv));
    if (result && (result.passed || isFailure(result))) findings.results.push(result);
    if (result && isFailure(result)) return;
  }
  for (const gate of plan.gates) {
    const result = await run(gate);
    findings.results.push(result);
    if (result.passed) findings.evidence.push(gate);
    if (isFailure(result)) return;
  }
}

async function investigate(assessment: Assessment, request: GateRequest): Promise<Findings> {
  const parsed = await parseGate(assessment);
  if (parsed) request.onGate?.(parsed, parsed);
  const findings: Findings = { results: parsed ? [parsed] : [], evidence: [], sandbox: "none" };
  if (parsed?.passed === false || assessment.plan.gates.length === 0) return findings;
  const backend = await chooseBackend().catch((error: unknown) => {
    if (!(error instanceof CosmError) || error.code !== "unverified") throw error;
    findings.refusal = `${error.message}. ${error.hint}`;
  });
  if (!backend) return findings;
  findings.sandbox = backend.name;
  const runner = new Runner(backend, assessment, request);
  await runAll(runner, assessment, request, findings).finally(() => runner.close());
  return findings;
}

function gateTrouble(results: readonly GateResult[]): string | undefined {
  const failed = results.find(isFailure);
  if (failed) return `The gate "${failed.name}" ${failed.outcome === "timed_out" ? "ran out of time" : "failed"}`;
  const stuck = results.find(({ outcome }) => outcome === "unavailable");
  const lines = stuck?.output.trim().split("\n") ?? [];
  const cause = lines.findLast((line) => /not found$/.test(line)) ?? lines.at(-1) ?? "";
  return stuck && `The gate "${stuck.name}" could not run: ${clipped(cause)}`;
}

function lackOfEvidence({ code, changes, plan }: Assessment, { evidence, results }: Findings): string | undefined {
  const advice = `Add tests, or set a gate in ${CONFIG_FILE}`;
  const empty = results.filter(({ outcome }) => outcome === "skipped").map(({ name }) => `"${name}"`);
  const why = empty.length > 0 ? ` (${someOf(empty)} ran no tests)` : "";
  const isShown = matcherOf(plan.config.show);
  const hidden = code.filter((path) => isCredential(path) && !isShown(path) && isProgram(path));
  if (hidden.length > 0)
    return `No gate saw ${someOf(hidden)}, whose name is a credential's. If it is none, list it under show in ${CONFIG_FILE}`;
  const uncovered = code.filter((path) => !evidence.some((gate) => gate.covers(path)));
  if (uncovered.length > 0) return `No gate covers ${someOf(uncovered)}${why}. ${advice}`;
  // A change to prose or data needs no gate. But where there are gates, it must not make verified what they never checked.
  if (evidence.length > 0 || (changes.length > 0 && plan.gates.length === 0)) return undefined;
  return `${plan.gates.length === 0 ? "The project has no gates" : `No gate checked anything${why}`}. ${advice}`;
}

function reasonAgainst(assessment: Assessment, findings: Findings): string | undefined {
  const { problem, needs_approval, flags } = assessment.description;
  const trouble = findings.refusal ?? gateTrouble(findings.results);
  if (problem || !needs_approval) return problem ?? trouble ?? lackOfEvidence(assessment, findings);
  const paths = flags.filter(({ code }) => code === "gates_changed").map(({ path }) => path);
  const asked = `The change alters the gates (${someOf(paths)}), which takes a person's approval`;
  return trouble ? `${asked}. Under the trunk's gates: ${trouble}` : asked;
}

/** Runs the gates until one fails. Whatever is wrong with the candidate is a result, not an error. */
export async function runGates(request: GateRequest): Promise<GateRun> {
  const assessment = await assess(request);
  const findings = await investigate(assessment, request);
  const reason = reasonAgainst(assessment, findings);
  const { flags, definitions, proposed_definitions } = assessment.description;
  const { results: gates, sandbox } = findings;
  return {
    state: reason ? "unverified" : "verified",
    reason,
    gates,
    flags,
    definitions,
    proposed_definitions,
    sandbox,
  };
}
