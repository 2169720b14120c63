import type { InputOf, OperationName, OutputOf } from "cosm";
import type { NeuronContext } from "cosm/signals";

/** Runs one of cosm's operations through its effector. A failing tool ends no task by itself, so this throws. */
export async function operate<Name extends OperationName>(
  { callTool }: NeuronContext,
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  const outcome = await callTool("cosm", name, { ...input }, { timeoutMs: 600_000 });
  if (outcome.ok) return outcome.result as OutputOf<Name>;
  throw new Error(`${name}: ${outcome.error}`);
}
