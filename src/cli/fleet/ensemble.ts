// `cosm fleet ensemble`, and the table that peek shares.
import { type Ensemble, ensemble, type Member } from "../../fleet/watching/ensemble.ts";
import type { MoleculeSummary } from "../../model/molecules/shapes.ts";
import { isFinished, isUnverified } from "../../model/molecules/states.ts";
import { clipped } from "../../model/text.ts";
import type { Invocation, Outcome } from "../command.ts";
import { colours, columns, plain } from "../terminal.ts";

const MOST_FINISHED = 10;
const MOST_WAITING = 20;
const HEADINGS = ["NAME", "ROLE", "LIVE", "INPUT", "OUTPUT", "COST", "MOLECULE"];

const oneLine = (text: string, longest: number): string => plain(clipped(text.replace(/\s+/g, " "), longest));

/** `+` marks a sum that leaves out what a step did not tell. */
function usageCells({ usage, is_usage_whole }: Pick<MoleculeSummary, "usage" | "is_usage_whole">): string[] {
  const { input_tokens, output_tokens, cost_usd: cost } = usage;
  // Loading the locale's tables for this would take longer than all the rest.
  const tokens = [input_tokens, output_tokens].map(
    (count) => count?.toFixed().replace(/\B(?=(\d{3})+$)/g, ",") ?? "unknown",
  );
  const isUnknown = cost === null || (cost === 0 && !is_usage_whole);
  return [
    ...tokens,
    isUnknown ? "unknown" : `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}${is_usage_whole ? "" : "+"}`,
  ];
}

function standing(member: Member): string {
  const { state, landed, is_stuck, step, steps_recorded, steps_total } = member;
  if (landed) return isUnverified(member) ? "landed, unverified" : "landed";
  const progress = `${steps_recorded}/${steps_total}${state === "running" && step ? ` ${step}` : ""}`;
  return oneLine(`${is_stuck ? "stuck" : state} ${progress}`, 40);
}

function rowOf(one: Member): string[] {
  const { worker, role, live, molecule, title, is_stuck } = one;
  const paint = {
    yes: colours.green,
    dead: colours.red,
    suspended: colours.yellow,
    by_hand: colours.green,
    no: colours.dim,
  };
  const subject = `${molecule} ${(is_stuck ? colours.yellow : colours.dim)(`(${standing(one)})`)} ${oneLine(title, 50)}`;
  return [
    oneLine(worker?.name ?? "-", 40),
    oneLine(role, 20),
    paint[live](live.replace("_", " ")),
    ...usageCells(one),
    subject,
  ];
}

/** The headings, a line for each of `shown`, and the total of the whole fleet. */
export function tableLines(fleet: Ensemble, shown: readonly Member[]): string[] {
  const live = fleet.molecules.filter((one) => one.live === "yes").length;
  const total = [colours.bold("fleet"), "", String(live), ...usageCells(fleet)];
  return columns([HEADINGS.map((heading) => colours.bold(heading)), ...shown.map(rowOf), total]);
}

export function statesLine({ states }: Ensemble): string {
  return `Molecules: ${Object.entries(states)
    .map(([state, count]) => `${count} ${state}`)
    .join(", ")}`;
}

export const NO_MOLECULES = "There are no molecules. Make one with cosm fleet nucleate, or try: cosm fleet demo";

function linesOf(fleet: Ensemble, showsAll: boolean): string[] {
  const { molecules } = fleet;
  const waiting = molecules.filter((one) => one.state !== "running" && !isFinished(one));
  const some = new Set([...waiting.slice(0, MOST_WAITING), ...molecules.filter(isFinished).slice(0, MOST_FINISHED)]);
  const shown = molecules.filter((one) => showsAll || one.state === "running" || one.is_stuck || some.has(one));
  const dead = molecules.find(({ live }) => live === "dead");
  return [
    ...tableLines(fleet, shown),
    "",
    molecules.length > 0 ? statesLine(fleet) : NO_MOLECULES,
    ...(shown.length < molecules.length
      ? [colours.dim(`${molecules.length - shown.length} more are listed with --all.`)]
      : []),
    ...(dead ? [`Replace a dead worker: cosm fleet tackle ${dead.molecule}`] : []),
  ];
}

export async function showEnsemble({ cwd, agent, given }: Invocation): Promise<Outcome> {
  const fleet = await ensemble(cwd, agent);
  return { value: fleet, text: () => `${linesOf(fleet, given.all === true).join("\n")}\n`, warnings: fleet.problems };
}
