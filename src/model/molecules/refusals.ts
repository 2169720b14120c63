// Why a move is refused.
import { CosmError } from "../errors.ts";
import type { MoleculeSummary } from "./shapes.ts";
import { isAway } from "./states.ts";

function standing(molecule: MoleculeSummary): [is: string, hint: string] {
  const { molecule: id, state } = molecule;
  if (molecule.received?.answer === "awaited")
    return ["was handed here and is not accepted", `An admin reads what it would run first: cosm fleet inbox ${id}`];
  if (isAway(molecule)) return ["is handed to a linked universe", `Wait for its answer: cosm fleet wait ${id}`];
  if (molecule.landed) return ["has landed", "To reopen it, refuse one of its claims."];
  const hints = {
    pending: `Put a worker on it: cosm fleet tackle ${id}`,
    queued: `Put a worker on it: cosm fleet tackle ${id}`,
    running: `Wait for its worker: cosm fleet wait ${id}`,
    frozen: `Thaw it first: cosm fleet thaw ${id}`,
    completed: `Land it: cosm fleet done ${id}`,
    collapsed: "That is final. Make another: cosm fleet nucleate FORMULA",
  };
  return [`is ${state}`, hints[state]];
}

/** `what` ends the sentence "so it cannot …". */
export function illegalMove(molecule: MoleculeSummary, what: string): CosmError {
  const [is, hint] = standing(molecule);
  const details = { molecule: molecule.molecule, state: molecule.state };
  return new CosmError("invalid", `${molecule.molecule} ${is}, so it cannot ${what}`, hint, details);
}

export function staleEpoch({ molecule, state, epoch }: MoleculeSummary, late: number): CosmError {
  const message = `Worker ${late} of ${molecule} may no longer write: the molecule is ${state}, in epoch ${epoch}`;
  return new CosmError("stale", message, "See who has it now: cosm fleet ensemble", { molecule, state, epoch });
}

/** The fence: only the worker of the current epoch may write, and only while the molecule runs. */
export function assertWorker(molecule: MoleculeSummary, epoch: number): void {
  if (molecule.epoch === 0) throw illegalMove(molecule, "be worked on");
  if (molecule.state !== "running" || molecule.epoch !== epoch) throw staleEpoch(molecule, epoch);
}
