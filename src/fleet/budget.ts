// What is left of a budget that several molecules share. It is worked out from their events, so a kill resets nothing.
import type { Usage } from "../model/molecules/shapes.ts";
import type { Appended } from "../universe/molecules/index.ts";

export interface Amounts {
  tokens?: number;
  cost_usd?: number;
}

export interface Budget extends Amounts {
  /** The molecules whose spending counts. */
  among: string[];
}

export interface Allowance {
  left: Amounts;
  /** Why no further step may start. */
  refusal?: string;
}

const MEASURES = [
  {
    key: "tokens",
    noun: "tokens",
    of: ({ input_tokens, output_tokens }: Usage) =>
      input_tokens === null ? null : input_tokens + (output_tokens ?? 0),
  },
  { key: "cost_usd", noun: "cost", of: ({ cost_usd }: Usage) => cost_usd },
] as const;

/** How often a model was stopped in the middle of a step, with no report. */
function timesCutOff({ molecule, events }: Appended): number {
  const count = (id: string, ...names: string[]): number =>
    events.filter((event) => names.includes(event.event) && "step" in event && event.step === id).length;
  const unreported = molecule.steps
    .filter(({ kind }) => kind !== "command")
    .map(
      ({ id, status }) =>
        count(id, "step_started") - count(id, "step_recorded", "step_failed") - Number(status === "running"),
    );
  return unreported.reduce((sum, times) => sum + Math.max(0, times), 0);
}

/**
 * Unknown never counts as nothing. A step that was recorded with no figure means that its adapter does not tell, so the
 * budget cannot be kept. One that was cut off is charged as much as the dearest, or any crash would end the mission.
 */
export function allowanceOf(limits: Amounts, molecules: readonly Appended[]): Allowance {
  const allowance: Allowance = { left: {} };
  for (const { key, noun, of } of MEASURES) {
    const limit = limits[key];
    if (limit === undefined) continue;
    const reports = molecules.flatMap(({ events }) => events.flatMap((event) => ("usage" in event ? event : [])));
    const told = reports.flatMap(({ usage }) => of(usage) ?? []);
    const guessed = molecules.reduce((sum, one) => sum + timesCutOff(one), reports.length - told.length);
    const dearest = told.reduce((most, amount) => Math.max(most, amount), 0);
    const left = limit - told.reduce((sum, amount) => sum + amount, guessed * dearest);
    const untold = reports.find(({ event, usage }) => event === "step_recorded" && of(usage) === null);
    allowance.left[key] = left;
    if (untold)
      allowance.refusal ??= `The budget cannot be kept: step ${untold.step} of ${untold.molecule} did not tell its ${noun}`;
    if (left <= 0) allowance.refusal ??= `The budget for ${noun} is spent`;
  }
  return allowance;
}
