// How a run's forecast and account are shown to people.
import { type Account, type Accounted, landingText } from "../../fleet/running/account.ts";
import type { Forecast } from "../../fleet/running/forecast.ts";
import { groupBy } from "../../model/collections.ts";
import { numberText, plural } from "../../model/text.ts";
import { colours, columns } from "../terminal.ts";

const ENDINGS: Record<Account["ended"], string | undefined> = {
  finished: undefined,
  budget: "The budget stopped it. Run it again with another, and it goes on.",
  time: "Its time is up. Run it again, and it goes on.",
  interrupted: "It was interrupted. Its workers go on, and nothing lands until you run it again.",
};

export const NO_MOLECULES = "There are no molecules to run";

const labelOf = ({ molecule, name, title }: Accounted | Forecast): string[] => [
  colours.cyan(molecule),
  name === molecule ? title : name,
];

/** A table, with the notes of each row beneath it. */
function annotated(rows: readonly { cells: string[]; notes: string[] }[]): string[] {
  return columns(rows.map(({ cells }) => cells)).flatMap((line, at) => [
    line,
    ...(rows[at]?.notes ?? []).map((note) => note.replace(/^/gm, "    ")),
  ]);
}

export function forecastLines({ molecules }: { molecules: Forecast[] }): string[] {
  const when = ({ wave }: Forecast): string => (wave === null ? "never" : wave === 0 ? "landed" : `wave ${wave}`);
  const rows = molecules.map((one) => ({ cells: [when(one), ...labelOf(one)], notes: one.reasons }));
  return rows.length > 0 ? annotated(rows) : [NO_MOLECULES];
}

function spendingText({ usage: { input_tokens, output_tokens, cost_usd }, is_usage_whole }: Account): string {
  const tokens = input_tokens === null ? "unknown tokens" : `${numberText(input_tokens + (output_tokens ?? 0))} tokens`;
  if (cost_usd === null) return `${tokens}, at an unknown cost`;
  return is_usage_whole ? `${tokens}, $${cost_usd.toFixed(2)}` : `at least ${tokens} and $${cost_usd.toFixed(2)}`;
}

export function accountLines(account: Account): string[] {
  if (account.molecules.length === 0) return [NO_MOLECULES];
  const rows = account.molecules.map((one) => {
    const { molecule, outcome, landed, why, steps_recorded, steps_total } = one;
    const colour = landed ? colours.green : outcome === "held" || outcome === "running" ? colours.yellow : colours.red;
    const progress = landed ? landingText(landed) : `${steps_recorded} of ${plural(steps_total, "step")}`;
    const next = outcome === "stuck" || outcome === "frozen" ? [`Next: cosm fleet thaw ${molecule}`] : [];
    return { cells: [colour(outcome), ...labelOf(one), progress], notes: [...(why ? [why] : []), ...next] };
  });
  const counts = [...groupBy(account.molecules, ({ outcome }) => outcome)].map(
    ([name, some]) => `${some.length} ${name}`,
  );
  const ending = ENDINGS[account.ended];
  return [...annotated(rows), `${counts.join(", ")}; ${spendingText(account)}`, ...(ending ? [ending] : [])];
}
