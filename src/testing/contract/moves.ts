// Moves of molecules, with all that a test does not care about filled in.
import { emptyTip, seal } from "../../model/molecules/chain.ts";
import { workerName } from "../../model/molecules/names.ts";
import type { MoleculeEvent, Move, Spec, Step } from "../../model/molecules/shapes.ts";
import { NO_USAGE } from "../../model/molecules/usage.ts";

export type MoveOf<Name extends Move["event"]> = Extract<Move, { event: Name }>;

export const ID = "mol-0000000a";
export const TRACE = "trc_01JGZ3K8T5Q0V9X2M4N6P8R0S1";

export function stepOf(id: string, more: Partial<Step> = {}): Step {
  return { id, needs: [], kind: "command", command: ["echo", id], gates: [], attempts: 2, ...more };
}

/** By default it has the steps `one`, and then `two`. */
export function nucleated(more: Partial<Spec> = {}): MoveOf<"nucleated"> {
  const steps = [stepOf("one"), stepOf("two", { needs: ["one"] })];
  const named = { formula: "pair", title: "Lower the tax", role: "builder", target: "main", trace_id: TRACE };
  const spec = { ...named, variables: {}, steps, gates: [], needs: [], symbols: [], egress: "allow" as const };
  return { event: "nucleated", spec: { ...spec, ...more } };
}

export function tackled(epoch: number, name = workerName(ID, epoch), machine = "here"): MoveOf<"tackled"> {
  return { event: "tackled", epoch, worker: { name, machine, pid: null, started: null, path: "/nowhere" } };
}

/** It makes one claim, whose id is the step's with `.1`. */
export function recorded(epoch: number, step: string, more: Partial<MoveOf<"step_recorded">> = {}): Move {
  const claims = [{ id: `${step}.1`, text: `${step} is done`, citations: [] }];
  const checkpoint = { base: "", revision: "", files: [] };
  return { event: "step_recorded", epoch, step, evidence: "Done", claims, checkpoint, usage: NO_USAGE, ...more };
}

/** From `tackled` to `completed`, for the default steps. */
export const worked = (epoch = 1): Move[] => [
  tackled(epoch),
  recorded(epoch, "one"),
  recorded(epoch, "two"),
  { event: "completed", epoch },
];

export const LANDED: Move = { event: "landed", revision: null, verified: true };

export function chainOf(moves: Move[], agent = "alice", id = ID): MoleculeEvent[] {
  const events: MoleculeEvent[] = [];
  for (const move of moves) events.push(seal(events.at(-1) ?? emptyTip(id), move, agent, "2026-01-01T00:00:00.000Z"));
  return events;
}
