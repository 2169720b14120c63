// `cosm registry`
import { someOf } from "../../model/text.ts";
import type { Member } from "../../signals/dendrite/registry.ts";
import type { Invocation, Outcome } from "../command.ts";
import { colours, columns, tamed } from "../terminal.ts";
import { choiceOf, millisecondsOf, onTheBus } from "./joining.ts";

const LISTENING_MS = 500;

function tableOf(members: Member[]): string[] {
  const rows = tamed(members).map(({ id, role, version = "", replicas, capabilities }) => [
    colours.cyan(id),
    replicas > 1 ? `${role} ×${replicas}` : role,
    someOf(capabilities, 8),
    colours.dim(version),
  ]);
  return columns(rows);
}

export function showRegistry(invocation: Invocation): Promise<Outcome> {
  const { given } = invocation;
  const role = choiceOf("role", given.role, ["neuron", "engram", "effector"]);
  const waitMs = millisecondsOf("wait", given.wait) ?? LISTENING_MS;
  return onTheBus(invocation, async ({ registry, namespace }) => {
    const participants = await registry({ role, capabilities: given.capability as string[] | undefined, waitMs });
    const nobody = `Nobody answered in the namespace ${namespace}. Start some participants: cosm brain run`;
    const text = (): string => `${(participants.length > 0 ? tableOf(participants) : [nobody]).join("\n")}\n`;
    return { value: { namespace, participants }, text };
  });
}
