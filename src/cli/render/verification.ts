import type * as z from "zod";
import type { GateFlag } from "../../model/gates.ts";
import type { ChangeState } from "../../model/shapes.ts";
import { brief } from "../../model/text.ts";
import type { gatesList, verify } from "../../operations/verification.ts";
import type { Queue } from "../../universe/verification/answers.ts";
import { colours, columns } from "../terminal.ts";

const FLAG_WORDS: Record<GateFlag["code"], string> = {
  gates_changed: "gates changed",
  tests_changed: "tests changed",
  tests_removed: "tests removed",
};

/** The state, with a word for each kind of flag. */
export function stateText({ state = "applied", flags = [] }: Partial<ChangeState>): string {
  const words = [...new Set(flags.map(({ code }) => FLAG_WORDS[code]))];
  const tint = state === "verified" ? colours.green : colours.dim;
  return tint(state) + (words.length > 0 ? colours.yellow(` (${words.join(", ")})`) : "");
}

export function flagLines(flags: readonly GateFlag[] = []): string[] {
  return flags.map(({ message }) => `${colours.yellow("flagged:")} ${message}`);
}

export function verifiedLines(answer: z.output<typeof verify.output>): string[] {
  const { gates, revision, unrecorded, reused, stored, agent_id } = answer;
  const rows = gates.map(({ name, command, outcome, seconds }) => [
    (outcome === "passed" ? colours.green : colours.dim)(outcome),
    name,
    command,
    colours.dim(`${seconds.toFixed(1)} s`),
  ]);
  const subject = `${colours.yellow(brief(revision))}${unrecorded ? " with its unrecorded work" : ""}`;
  const source = reused ? `, by ${agent_id}'s earlier run (--fresh runs the gates again)` : "";
  return [
    ...columns(rows, "  "),
    ...flagLines(answer.flags),
    stored ? `${colours.green("Verified")} ${subject}${source}` : `The gates pass on ${subject}`,
  ];
}

export function gateLines(answer: z.output<typeof gatesList.output>): string[] {
  const rowsOf = ({ gates, problem }: Pick<typeof answer, "gates" | "problem">): string[] =>
    gates.length === 0
      ? [`  ${problem ?? "None is found."}`]
      : columns(
          gates.map(({ name, command, folder }) => [name, command, colours.dim(folder && `in ${folder}`)]),
          "  ",
        );
  const { proposed, approved_by } = answer;
  const standing = approved_by ? `approved by ${approved_by}` : "which run once a person approves them";
  return [
    colours.bold(`The trunk's gates (${brief(answer.definitions)})`),
    ...rowsOf(answer),
    ...(proposed ? ["", colours.bold(`Its own (${brief(proposed.definitions)}), ${standing}`)] : []),
    ...(proposed ? rowsOf(proposed) : []),
    ...flagLines(answer.flags),
  ];
}

export function queueLines({ entries, runner }: Queue): string[] {
  const tints = { waiting: colours.yellow, landed: colours.green, refused: colours.red, cancelled: colours.dim };
  const rows = entries.map(({ ticket, state, branch, agent_id, landed_as, refusal }) => [
    String(ticket),
    tints[state](state),
    branch,
    agent_id,
    colours.dim(landed_as ? `as ${brief(landed_as)}` : (refusal?.message.split("\n", 1)[0] ?? "")),
  ]);
  const isWaited = entries.some(({ state }) => state === "waiting");
  const idle = isWaited ? "Nobody is running the queue (cosm queue run)." : "Nothing is waiting.";
  return [...columns(rows), runner ? `${runner} is running the queue.` : idle];
}
