// Runs, as people read them. What is given here has been through `tamed`.
import type { Run, RunEvent } from "../../agent/record.ts";
import { brief, clipped, numberText, plural } from "../../model/text.ts";
import { changeLines, firstLine } from "../render/changes.ts";
import { timeText } from "../render/history.ts";
import { stateText } from "../render/verification.ts";
import { colours, columns } from "../terminal.ts";

const MOST_CHANGES = 30;
const MOST_OUTPUT_LINES = 20;

/** Every line of the model's has this before it, so that none can pass for cosm's own. */
export const MARGIN = colours.dim("│ ");

const quoted = (text: string, margin: string): string[] =>
  text.trim() === ""
    ? []
    : text
        .trim()
        .split("\n")
        .map((line) => margin + line);

export function eventLines(event: RunEvent): string[] {
  switch (event.type) {
    case "started":
      return [colours.dim(`${event.run_id} with ${event.model}`)];
    case "person":
      return quoted(event.text, "> ");
    case "text":
    case "reply":
      return quoted(event.text, MARGIN);
    case "activity":
      return [colours.dim(`  ${firstLine(event.text)}`)];
    case "call": {
      const { tool, subject, ok, summary, state } = event;
      const outcome = ok ? (state ? summary : "") : colours.red(summary);
      const parts = [`${colours.cyan(tool)} ${subject}`.trim(), outcome, state && stateText({ state })];
      return [`  ${parts.filter(Boolean).join(" · ")}`];
    }
    case "verdict":
      return [`  ${colours.yellow(brief(event.revision))} · ${stateText(event)} · ${event.summary}`];
    case "notice":
      return [`${colours.yellow("note:")} ${event.text}`];
  }
}

function usageText({ usage: { steps, tokens, cost_usd, estimated } }: Run): string {
  const cost = cost_usd === undefined ? "cost unknown" : `$${cost_usd.toFixed(4)}`;
  return `${plural(steps, "step")} · ${estimated ? "about " : ""}${numberText(tokens)} tokens · ${cost}`;
}

function headline(run: Run): string {
  const { run_id, status, landed = "", target, branch, proposal, kind, usage } = run;
  if (status === "landed") return `Landed ${run_id} on ${target} as ${colours.yellow(brief(landed))}`;
  if (status === "ready") return `${run_id} is ready on ${branch}, and has not landed`;
  if (status === "proposed") return `${run_id} is left for a person, as proposal #${proposal}`;
  if (status === "answered" && kind === "fix" && usage.steps === 0) return "Nothing to fix: the gates pass";
  return `${run_id} ${status === "answered" ? "changed nothing" : `is ${status.replace("_", " ")}`}`;
}

export function runLines(run: Run): string[] {
  const failed = run.gates.find(({ passed, output }) => !passed && output);
  const output =
    failed && run.reason?.code === "unverified"
      ? [`$ ${failed.command}`, ...failed.output.trim().split("\n").slice(-MOST_OUTPUT_LINES)]
      : [];
  return [
    run.status === "answered" ? headline(run) : `${headline(run)} · ${stateText(run)}`,
    ...changeLines(run.changes, MOST_CHANGES),
    ...output.map((line) => colours.dim(`  ${line}`)),
    ...(run.usage.steps > 0 ? [colours.dim(usageText(run))] : []),
  ];
}

export function storyLines(run: Run & { events: RunEvent[] }): string[] {
  const steps = run.events.flatMap((event) => [
    ...(event.type === "reply" ? [colours.dim(`Step ${event.step} · ${numberText(event.tokens)} tokens`)] : []),
    ...eventLines(event),
  ]);
  return [...steps, "", ...runLines(run), ...(run.reason ? [run.reason.message] : [])];
}

export function listLines(runs: readonly Run[]): string[] {
  if (runs.length === 0) return ['No runs yet. Start one: cosm agent "TASK"'];
  return columns(
    runs.map((run) => [
      colours.yellow(run.run_id),
      timeText(run.started_at),
      run.status.replace("_", " "),
      stateText(run),
      colours.dim(usageText(run)),
      clipped(firstLine(run.task), 60),
    ]),
  );
}

export const asText = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join("");
