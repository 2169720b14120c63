import { CosmError } from "../model/errors.ts";
import type { GateResult, GateRun } from "../model/gates.ts";

const MOST_LINES = 30;

function hintFor({ definitions, proposed_definitions = definitions }: GateRun, failed?: GateResult): string {
  if (proposed_definitions !== definitions)
    return "Take the change to the gates back, or record it and ask a person to run: cosm gates approve BRANCH";
  return failed && failed.outcome !== "unavailable"
    ? "Mend the code, and run cosm verify again."
    : "See which gates are found, and what they need: cosm gates";
}

/** The message has the end of the first failure's output, since people and models may read nothing else. */
export function failureOf(run: GateRun): CosmError {
  const failed = run.gates.find(({ outcome }) => outcome !== "passed" && outcome !== "skipped");
  const output = failed?.output.trimEnd().split(/\r?\n/).slice(-MOST_LINES).join("\n");
  const lines = [
    `Unverified: ${run.reason ?? "the gates did not pass"}`,
    ...(failed ? [`$ ${failed.command}`] : []),
    ...(output ? [output] : []),
    ...run.flags.map(({ message }) => `Flagged: ${message}`),
  ];
  return new CosmError("unverified", lines.join("\n"), hintFor(run, failed), run);
}
