// Who may make which move. Any writer may make, claim, freeze or reopen any molecule: the fleet is the team's.
import { CosmError } from "../model/errors.ts";
import { isWorkerOf, ownerOfBranch } from "../model/molecules/names.ts";
import { assertWorker } from "../model/molecules/refusals.ts";
import type { Move } from "../model/molecules/shapes.ts";
import type { MoleculeRequests } from "../universe/molecules/index.ts";
import { findMolecule } from "../universe/molecules/rows.ts";
import { requireOwn } from "./rights.ts";
import type { UniverseCall } from "./route.ts";
import { tokenName } from "./routes/seam/names.ts";

const WORKERS_MOVES = ["step_started", "step_recorded", "step_failed", "completed"];

const isAnswer = ({ event }: Move): boolean => event === "accepted" || event === "declined";

const isServers = (move: Move): boolean =>
  move.event === "handed" || move.event === "hand_answered" || (move.event === "nucleated" && move.from !== undefined);

/** An epoch belongs to whoever began it. */
async function requireEpochs(call: UniverseCall, id: string, epochs: number[]): Promise<void> {
  const molecule = epochs.length > 0 && (await call.store.read((db) => findMolecule(db, id)))?.molecule;
  if (!molecule) return;
  for (const epoch of epochs) if (epoch !== molecule.epoch) assertWorker(molecule, epoch);
  requireOwn(call, molecule.tackled_by ?? undefined, `write as the worker of ${id}`);
}

/** The epochs that `moves` work in and do not themselves begin. */
function borrowedEpochs(moves: readonly Move[]): number[] {
  const begun = moves.flatMap((move) => (move.event === "tackled" ? move.epoch : []));
  const used = moves.flatMap((move) => (WORKERS_MOVES.includes(move.event) && "epoch" in move && move.epoch) || []);
  return used.filter((epoch) => !begun.includes(epoch));
}

/** A worker whose name the token may not use is put under the token's own, so that it passes for nobody else. */
function withOwnWorker({ caller }: UniverseCall, agent: string, move: Move): Move {
  if (move.event !== "tackled" || caller.mayActAs(tokenName(caller, move.worker.name))) return move;
  const name = move.worker.by_hand ? agent : `${caller.agent()}/${move.worker.name}`;
  return { ...move, worker: { ...move.worker, name } };
}

/** Whose a branch or its place in the queue is. What `done` has made is nobody's, since any writer may halt or land it. */
export function ownerOf(made: { branch: string; agent_id?: string } | undefined): string | undefined {
  const owner = made && ownerOfBranch(made.branch);
  return owner?.isLanding && isWorkerOf(owner.molecule, made?.agent_id ?? "") ? undefined : made?.agent_id;
}

export const MOLECULE_RULES: { [Name in keyof MoleculeRequests]?: (call: UniverseCall) => MoleculeRequests[Name] } = {
  appendMoves: (call) => async (input) => {
    const { agent, molecule, moves } = input;
    call.note({ molecule, moves: moves.map(({ event }) => event) });
    if (moves.some(isServers))
      throw new CosmError("forbidden", "Only the server records a handing", "Use: cosm fleet hand ID UNIVERSE");
    if (moves.some(isAnswer)) call.require("admin");
    await requireEpochs(call, molecule, borrowedEpochs(moves));
    return call.universe.appendMoves({ ...input, moves: moves.map((move) => withOwnWorker(call, agent, move)) });
  },
  importMolecule: (call) => async (input) => {
    const id = input.events[0]?.molecule ?? "";
    call.note({ molecule: id });
    const known = await call.store.read((db) => findMolecule(db, id));
    const added = input.events.slice(known?.molecule.seq ?? 0);
    if (added.some((event) => isAnswer(event) || isServers(event))) call.require("admin");
    for (const { agent_id } of added) requireOwn(call, tokenName(call.caller, agent_id), `import an event of ${id}`);
    await requireEpochs(call, id, borrowedEpochs(added));
    return call.universe.importMolecule(input);
  },
  heartbeat: (call) => async (input) => {
    await requireEpochs(call, input.molecule, [input.epoch]);
    return call.universe.heartbeat(input);
  },
};
