// What a command's status and output say about a gate.
import { posix } from "node:path";
import type { GateResult } from "../../model/gates.ts";
import { someOf } from "../../model/text.ts";
import type { Limits, SandboxResult } from "../sandbox/job.ts";
import { CONFIG_FILE } from "./config.ts";
import { ecosystemsOf } from "./ecosystems/index.ts";
import type { Gate, Install } from "./gate.ts";
import { commandText } from "./plan.ts";

const KEPT_CHARACTERS = 8000;
const MISSING_RUNNER = /^\S*python[\d.]*: No module named \w+$|^(bwrap|setpriv|prlimit|sandbox-exec|docker): /;
const LIMIT_KEYS: Record<keyof Limits, string> = {
  timeoutSeconds: "timeout_seconds",
  memoryMegabytes: "memory_megabytes",
  outputMegabytes: "output_megabytes",
  processes: "processes",
};

type Ran = Omit<SandboxResult, "sandbox">;

function outcomeOf(gate: Gate, { status, output, timedOut, exceeded }: Ran): GateResult["outcome"] {
  if (timedOut) return "timed_out";
  if (exceeded) return "failed";
  if (status === 126 || status === 127 || (status !== 0 && MISSING_RUNNER.test(output.trim()))) return "unavailable";
  const foundNoTests = ecosystemsOf(gate.argv).some((ecosystem) => ecosystem.foundNoTests(output));
  // 5 is how pytest and unittest say that they found none.
  if (status === 5 && foundNoTests) return "skipped";
  if (status !== 0) return "failed";
  return foundNoTests || gate.ranNothing?.(output) ? "skipped" : "passed";
}

function adviceOn({ exceeded, output }: Ran, hidden: readonly string[]): string {
  if (exceeded) return `\nIt was stopped at a limit. To raise that, set ${LIMIT_KEYS[exceeded]} in ${CONFIG_FILE}.`;
  const missed = hidden.filter((path) => output.includes(posix.basename(path)));
  return missed.length > 0
    ? `\nHidden as credentials: ${someOf(missed)}. If tests need them, list them under show in ${CONFIG_FILE}.`
    : "";
}

/** `hidden` are the tree's files that the gate could not see. */
export function resultOf(gate: Gate, ran: Ran, hidden: readonly string[] = []): GateResult {
  const outcome = outcomeOf(gate, ran);
  const passed = outcome === "passed";
  const output = passed
    ? ""
    : ran.output.slice(-KEPT_CHARACTERS).replace(/^[\uDC00-\uDFFF]/, "") + adviceOn(ran, hidden);
  return {
    name: gate.name,
    command: commandText(gate.argv),
    folder: gate.folder,
    passed,
    outcome,
    seconds: ran.seconds,
    output,
  };
}

export function installFailure(gate: Gate, { argv }: Install, ran: Ran): GateResult {
  const { output, ...result } = resultOf(gate, ran);
  return {
    ...result,
    outcome: "unavailable",
    output: `${output.trimEnd()}\nThe install step failed: ${commandText(argv)}`,
  };
}
