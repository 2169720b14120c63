// What the commands that join a bus for a while have in common.
import { CosmError } from "../../model/errors.ts";
import { connectDendrite } from "../../signals/dendrite/connect.ts";
import type { Dendrite } from "../../signals/dendrite/dendrite.ts";
import type { Invocation, Outcome } from "../command.ts";
import { busOf } from "../commands/bus-flags.ts";

/** Runs `work` on the bus that the flags name. What went wrong there, and stopped nothing, is told as warnings. */
export async function onTheBus(
  { given, agent }: Invocation,
  work: (dendrite: Dendrite) => Promise<Outcome>,
): Promise<Outcome> {
  const troubles = new Map<string, string>();
  const dendrite = await connectDendrite({
    ...busOf(given),
    id: agent,
    onTrouble: ({ kind, message }) => troubles.set(kind, message),
  });
  try {
    const outcome = await work(dendrite);
    await dendrite.synapse.flush();
    return { ...outcome, warnings: [...(outcome.warnings ?? []), ...troubles.values()] };
  } finally {
    await dendrite.close();
  }
}

/** A flag's seconds, in milliseconds. */
export function millisecondsOf(flag: string, seconds: unknown): number | undefined {
  if (typeof seconds !== "number") return undefined;
  if (seconds >= 0) return Math.ceil(seconds * 1000);
  throw new CosmError("usage", `--${flag} cannot be negative`, "Give a number of seconds, such as 30 or 0.5.");
}

export function choiceOf<Choice extends string>(flag: string, given: unknown, choices: Choice[]): Choice | undefined {
  const choice = choices.find((one) => one === given);
  if (choice || given === undefined) return choice;
  throw new CosmError("usage", `--${flag} cannot be ${given}`, `Give one of: ${choices.join(", ")}`);
}

/** Refuses more than one of these flags. */
export function checkOneOf(given: Record<string, unknown>, ...flags: string[]): void {
  const found = flags.filter((flag) => given[flag] !== undefined).map((flag) => `--${flag}`);
  if (found.length > 1) throw new CosmError("usage", `${found.join(" and ")} do not go together`, "Give one of them.");
}
