// What the fleet's commands share: their flags, their fleet and their answer.
import { type Fleet, withFleet } from "../../fleet/fleet.ts";
import { unique } from "../../model/collections.ts";
import type { Invocation, Outcome } from "../command.ts";
import { errorColours, plain, tamed } from "../terminal.ts";

export function told<Value>(value: Value, lines: (value: Value) => string[], status = 0): Outcome {
  return { value, status, text: () => `${lines(tamed(value)).join("\n")}\n` };
}

/** One that is in `said` is kept for the command's end, so that each landing of a run does not say it again. */
export function tellNotices({ notices, origin }: Fleet, said = new Set<string>()): void {
  for (const notice of unique([...notices.splice(0), ...origin.takeNotices().map(({ message }) => message)])) {
    if (said.has(notice)) notices.push(notice);
    else process.stderr.write(`${errorColours.yellow("warning:")} ${plain(notice)}\n`);
    said.add(notice);
  }
}

/** What the fleet has to tell is told even if the verb then fails. */
export function inFleet({ cwd, agent }: Invocation, work: (fleet: Fleet) => Promise<Outcome>): Promise<Outcome> {
  return withFleet(cwd, agent, (fleet) => work(fleet).finally(() => tellNotices(fleet)));
}

/** Commander has checked the flags' types. */
export const givenIn = <Given>({ given }: Invocation): Given => given as Given;
