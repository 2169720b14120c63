import type { Change, Revision } from "../../model/shapes.ts";
import { brief, plural } from "../../model/text.ts";
import type { Cost, Spend } from "../../universe/overview/answers.ts";
import type { BlameEntry } from "../../universe/universe.ts";
import { colours, columns } from "../terminal.ts";
import { firstLine } from "./changes.ts";
import { stateText } from "./verification.ts";

type Logged = Revision & { changes?: Change[] };

/** In the reader's time zone, to the minute. */
export function timeText(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

function heading({ revision, time, agent_id }: Revision): string[] {
  return [colours.yellow(brief(revision)), colours.dim(timeText(time)), colours.bold(agent_id)];
}

function journey({ changes = [] }: Logged): string {
  const { op, from } = changes.find((change) => change.from) ?? {};
  return from ? colours.dim(` (${op} from ${from})`) : "";
}

export function logLines(revisions: readonly Logged[]): string[] {
  if (revisions.length === 0) return ["No revisions."];
  return columns(
    revisions.map((revision) => [
      ...heading(revision),
      stateText(revision),
      firstLine(revision.intent) + journey(revision),
    ]),
  );
}

function costText(tokens: number | null | undefined, cost: number | null | undefined): string[] {
  return [
    typeof tokens === "number" ? plural(tokens, "token") : "",
    typeof cost === "number" ? `$${cost.toFixed(cost < 1 ? 4 : 2)}` : "",
  ].filter(Boolean);
}

export function whyLines({
  revisions,
  agents,
  tokens,
  cost_usd,
}: {
  revisions: Logged[];
  agents: string[];
  tokens: number | null;
  cost_usd: number | null;
}): string[] {
  if (revisions.length === 0) return ["It has not been recorded yet."];
  const indented = (text: string): string => text.replace(/^/gm, "    ");
  const entries = revisions.flatMap((revision) => {
    const { model, run_id, trace_id, prompt } = revision;
    const facts = [
      model,
      run_id && `run ${run_id}`,
      trace_id && `trace ${trace_id}`,
      ...costText(revision.tokens, revision.cost_usd),
    ].filter(Boolean);
    return [
      [...heading(revision), stateText(revision)].join("  "),
      indented(revision.intent) + journey(revision),
      ...(prompt ? [indented(`Prompt: ${prompt}`)] : []),
      ...(facts.length > 0 ? [colours.dim(indented(facts.join(" · ")))] : []),
      "",
    ];
  });
  const total = costText(tokens, cost_usd).join(", ") || "cost unknown";
  return [...entries, `${plural(revisions.length, "revision")} by ${agents.join(", ")}; ${total}`];
}

export function costLines({ pairs, total }: Cost): string[] {
  const cells = ({ revisions, unpriced, tokens, cost_usd }: Spend): string[] => [
    plural(revisions, "revision"),
    [...costText(tokens, cost_usd), ...(unpriced > 0 ? [`${unpriced} of unknown cost`] : [])].join(", "),
  ];
  return columns([
    ...pairs.map((pair) => [colours.bold(pair.agent_id), pair.model ?? colours.dim("no model"), ...cells(pair)]),
    ["In all", "", ...cells(total)],
  ]);
}

export function blameLines(entries: readonly BlameEntry[]): string[] {
  return columns(
    entries.map(({ address, line, text, revision }) => [
      ...(revision ? heading(revision) : [colours.red("on disk"), "", ""]),
      colours.dim(String(line)),
      ...(text === undefined
        ? [address.slice(address.indexOf("#") + 1), colours.dim(firstLine(revision?.intent ?? ""))]
        : [text]),
    ]),
  );
}
