// The moves between machines and universes, made from a workspace, whose `.fleet` folder follows them.
import type * as z from "zod";
import { type Operation, runOperation } from "../../operations/operation.ts";
import { load } from "../events.ts";
import { writeThrough } from "../files/write-through.ts";
import type { Fleet } from "../fleet.ts";

/** Runs an operation on the molecules with these names. `inputOf` is given their whole ids. */
export async function moveShared<Output extends z.ZodType>(
  fleet: Fleet,
  operation: Operation<z.ZodType, Output>,
  names: readonly string[],
  inputOf: (ids: string[]) => object,
): Promise<z.output<Output>> {
  const ids: string[] = [];
  for (const name of names) ids.push((await load(fleet, name)).molecule.molecule);
  try {
    return await runOperation(operation, inputOf(ids), fleet);
  } finally {
    // Some may have moved though a later one was refused.
    for (const id of ids) await writeThrough(fleet, id);
  }
}
