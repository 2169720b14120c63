// Each event names the hash of the one before, so none can be changed, dropped or moved without a trace.
import { CosmError } from "../errors.ts";
import { sha256 } from "../hash.ts";
import type { MoleculeEvent, Move } from "./shapes.ts";

/** Where a chain ends. A molecule, its summary and its last event are each one. */
export interface Tip {
  molecule: string;
  seq: number;
  hash: string;
}

export const emptyTip = (molecule: string): Tip => ({ molecule, seq: 0, hash: "" });

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([left], [right]) => (left < right ? -1 : 1)));
}

/** Covers every field but `hash`, known to this version or not, in whatever order and spacing they were saved. */
export function hashOfEvent(event: object): string {
  return sha256(JSON.stringify({ ...event, hash: undefined }, withSortedKeys));
}

/** Makes `move` the event after `tip`. Whether the move is legal is for the fold to say. */
export function seal(tip: Tip, move: Move, agent: string, time: string): MoleculeEvent {
  const stamp = { molecule: tip.molecule, seq: tip.seq + 1, time, agent_id: agent };
  // The stamp comes first for readers, and again last so that no move can forge it.
  const event = { ...stamp, ...move, ...stamp, previous: tip.hash };
  return { ...event, hash: hashOfEvent(event) };
}

function flawIn(event: MoleculeEvent, tip: Tip): string | undefined {
  if (event.hash !== hashOfEvent(event)) return "does not match its hash";
  if (event.molecule !== tip.molecule) return "is another molecule's";
  if (event.seq !== tip.seq + 1) return "is missing or out of place";
  return event.previous === tip.hash ? undefined : "does not follow the one before it";
}

/** The first break in `events`, which follow `from`: by default, they are a molecule's from its first. */
export function chainProblem(
  events: readonly MoleculeEvent[],
  from: Tip = emptyTip(events[0]?.molecule ?? ""),
): { seq: number; message: string } | undefined {
  let tip = from;
  for (const event of events) {
    const flaw = flawIn(event, tip);
    if (flaw) return { seq: tip.seq + 1, message: `Event ${tip.seq + 1} of ${from.molecule} ${flaw}` };
    tip = event;
  }
  return undefined;
}

export function assertChain(events: readonly MoleculeEvent[], from?: Tip): void {
  const problem = chainProblem(events, from);
  if (!problem) return;
  const hint = "Its events were changed after they were written. Take them again from where they came.";
  throw new CosmError("damaged", problem.message, hint, { seq: problem.seq });
}
