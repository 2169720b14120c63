// What the adapters of other makers' agents share: finding the program, the user's own flags, and lines of JSON.
import * as z from "zod";
import { CosmError } from "../../model/errors.ts";
import { UNKNOWN_USAGE } from "../../model/molecules/usage.ts";
import { programsOnPath } from "../../model/search-path.ts";
import { clipped } from "../../model/text.ts";
import type { StepOutcome, StepRequest } from "./adapter.ts";
import { runConfined } from "./program.ts";

/** What an agent may do unasked is the user's to widen, and no formula's. */
function ownFlags(program: string): string[] {
  const variable = `COSM_FLEET_${program.toUpperCase()}_FLAGS`;
  try {
    return z.array(z.string()).parse(JSON.parse(process.env[variable] || "[]"));
  } catch {
    throw new CosmError("usage", `${variable} is not a JSON list of words`, 'Write it as ["--flag", "value"].');
  }
}

export function wordsFor(program: string, { step: { model } }: StepRequest, flags: readonly string[]): string[] {
  if (programsOnPath(program).length === 0)
    throw new CosmError("not_installed", `${program} is not on the PATH`, "Install it, or choose another adapter.");
  return [program, ...flags, ...(model ? [`--model=${model}`] : []), ...ownFlags(program)];
}

export const callLine = (tool: string, input: unknown): string => `> ${tool} ${clipped(JSON.stringify(input ?? {}))}\n`;

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/**
 * Gives the agent its briefing on standard input, where no other user sees it and no length is too long. `hear` fills
 * in the outcome from each event that fits the schema, and gives what to show of it.
 */
export async function runStreaming<Event>(
  request: StepRequest,
  words: readonly string[],
  schema: z.ZodType<Event>,
  hear: (event: Event, outcome: StepOutcome) => string,
): Promise<StepOutcome> {
  const { briefing, step, onOutput } = request;
  const outcome: StepOutcome = { isFinished: false, answer: "", usage: UNKNOWN_USAGE, model: step.model };
  const onLine = (line: string): void => {
    const value = parsed(line);
    const { data } = schema.safeParse(value);
    if (value === undefined) onOutput(`${line}\n`);
    else if (data) onOutput(hear(data, outcome));
  };
  const { status, output } = await runConfined({ ...request, words, input: briefing, onLine });
  if (status === 0 && outcome.isFinished) return outcome;
  const ending = status === 0 ? "did not report success" : `exited with status ${status}`;
  return { ...outcome, isFinished: false, answer: `${outcome.answer || output.trim()}\n${words[0]} ${ending}`.trim() };
}
