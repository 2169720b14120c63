// How a molecule, and what was checked of it, is shown to people.
import { stepTitle } from "../../fleet/briefing.ts";
import type { ListedFormula } from "../../fleet/formulas/find.ts";
import type { Presence } from "../../fleet/presence.ts";
import { citationText, standingOf } from "../../fleet/result.ts";
import type { Verified } from "../../fleet/verify.ts";
import { waitText } from "../../model/molecules/names.ts";
import type { Claim, Molecule, MoleculeSummary, StepState } from "../../model/molecules/shapes.ts";
import { plural, shellWord } from "../../model/text.ts";
import type { Wait } from "../../universe/molecules/index.ts";
import { colours, columns } from "../terminal.ts";

const indented = (text: string, margin: string): string => text.replace(/^/gm, margin);

function nextCommand({ molecule, state, landed, worker, needs }: MoleculeSummary): string | undefined {
  const running = worker?.by_hand ? undefined : "wait";
  const verbs = {
    // Its needs may not have landed, and a run does those first.
    pending: needs.length > 0 ? "run" : "tackle",
    queued: "tackle",
    running,
    frozen: "thaw",
    completed: "done",
    collapsed: undefined,
  };
  return landed || !verbs[state] ? undefined : `cosm fleet ${verbs[state]} ${molecule}`;
}

export function standingLines(molecule: MoleculeSummary, ...more: string[]): string[] {
  const next = nextCommand(molecule);
  return [
    `${colours.cyan(molecule.molecule)} is ${standingOf(molecule)}: ${molecule.title}`,
    ...(molecule.reason ? [indented(molecule.reason, "  ")] : []),
    ...more,
    ...(next ? [colours.dim(`Next: ${next}`)] : []),
  ];
}

export function workerLines({ worker, step, state }: MoleculeSummary): string[] {
  if (!worker || state !== "running") return [];
  if (worker.by_hand)
    return [
      `Work in: cd ${shellWord(worker.path)}`,
      step
        ? `When the step ${step} is done: cosm fleet evolve -m EVIDENCE`
        : "Every step is recorded: cosm fleet complete",
    ];
  const terminal = worker.terminal ? [`Its terminal: tmux -S ${shellWord(worker.terminal)} attach`] : [];
  return [`Worker ${worker.name}, pid ${worker.pid} on ${worker.machine}`, ...terminal];
}

function claimLines({ id, text, citations }: Claim): string[] {
  const sources =
    citations.length > 0 ? citations.map((one) => colours.dim(citationText(one))) : [colours.yellow("no source")];
  return [`    ${colours.cyan(id)} ${text}`, ...sources.map((source) => `      ${source}`)];
}

function stepLines(step: StepState): string[] {
  const feedback = step.feedback ? [indented(colours.dim(step.feedback), "    ")] : [];
  return [`  ${step.status.padEnd(8)}  ${stepTitle(step)}`, ...feedback, ...step.claims.flatMap(claimLines)];
}

export function shownLines(shown: Molecule & { live: Presence | null; waiting_on: Wait[]; folder: string }): string[] {
  const { live, waiting_on, folder, molecule } = shown;
  const lines = standingLines(
    shown,
    ...workerLines(shown),
    ...waiting_on.map((wait) => `Waits for ${waitText(wait)}`),
    ...shown.steps.flatMap(stepLines),
    `Files: ${folder}`,
  );
  if (live !== "dead" && live !== "stopped") return lines;
  return [...lines.slice(0, -1), colours.yellow(`Its worker is ${live}. Next: cosm fleet tackle ${molecule}`)];
}

export function verifiedLines({ molecule, ok, events, problems, notes, claims }: Verified): string[] {
  const rows = claims.map(({ id, verdict, text }) => {
    const colour = verdict === "holds" ? colours.green : verdict === "broken" ? colours.red : colours.yellow;
    return [colour(verdict.replace("_", " ")), id, text];
  });
  const verdict = ok ? colours.green("is sound") : colours.red("is damaged");
  return [
    `${colours.cyan(molecule)} ${verdict}: ${plural(events, "event")}, ${plural(claims.length, "claim")}`,
    ...columns(rows, "  "),
    ...problems.map((problem) => `  ${colours.red("damage:")} ${problem}`),
    ...notes.map((note) => `  ${colours.dim(note)}`),
  ];
}

export function formulaLines({ name, source, description, variables, problem }: ListedFormula): string[] {
  const rows = variables.map((one) => [
    `--var ${one.name}=…`,
    `${one.description}${one.default === undefined ? "" : ` (default: ${JSON.stringify(one.default)})`}`.trim(),
  ]);
  const heading = `${colours.cyan(name)}${source === "project" ? " (the project's)" : ""}`;
  return [`${heading}  ${problem ? colours.red(problem) : description}`, ...columns(rows, "  ")];
}
