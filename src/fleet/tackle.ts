// Putting a worker on a molecule, or a fresh one in place of the last.
import { CosmError } from "../model/errors.ts";
import { splitNeed, waitText, workerName } from "../model/molecules/names.ts";
import { illegalMove } from "../model/molecules/refusals.ts";
import type { Molecule, Move, Worker } from "../model/molecules/shapes.ts";
import { someOf } from "../model/text.ts";
import type { Wait } from "../universe/molecules/index.ts";
import type { Budget } from "./budget.ts";
import { load } from "./events.ts";
import { type Known, writeThrough } from "./files/write-through.ts";
import { type Fleet, workspacePath } from "./fleet.ts";
import { type Launched, launchWorker, removeTerminal, type Ticket } from "./launch.ts";
import { dismiss, type Presence, presenceOf, tellOfStrayWork } from "./presence.ts";
import { killProcess, startOf, thisMachine } from "./processes.ts";

export interface TackleOptions {
  molecule: string;
  /** Replace a worker that is alive. */
  force?: boolean;
  /** Start no process: make the workspace, for a person or an outside agent who then calls `evolve`. */
  byHand?: boolean;
  /** By default it is used where it is installed, unless COSM_FLEET_TMUX is 0. */
  tmux?: boolean;
  budget?: Budget;
  /** In place of a detached process. What it starts must call `work` with the ticket. */
  launch?(ticket: Ticket): Promise<Launched>;
}

const LOSSES: Record<Presence, string> = {
  dead: "Its worker died",
  stopped: "Its worker was suspended",
  alive: "Its worker was replaced",
  by_hand: "It was taken from work by hand",
};

/** One that has begun had its needs met, perhaps in a clone whose other molecules are unknown here. */
export const unmetWaits = ({ molecule, waiting_on }: Pick<Known, "molecule" | "waiting_on">): Wait[] =>
  waiting_on.filter(({ state }) => molecule.epoch === 0 || state !== "unknown");

function assertFree(known: Known, presence: Presence | undefined, force = false): void {
  const { molecule } = known;
  const { molecule: id, state, worker } = molecule;
  if (!["pending", "queued", "running"].includes(state)) throw illegalMove(molecule, "be tackled");
  if ((presence === "alive" || presence === "by_hand") && !force) {
    const who =
      presence === "by_hand"
        ? `is being done by hand in ${worker?.path}`
        : `has a live worker, pid ${worker?.pid} on ${worker?.machine}`;
    const hint = `Wait for it with cosm fleet wait ${id}, or replace it with --force.`;
    throw new CosmError("in_use", `${id} ${who}`, hint, { molecule: id, state, pid: worker?.pid });
  }
  const unmet = unmetWaits(known);
  if (!unmet[0]) return;
  const message = `${id} needs work that has not landed: ${someOf(unmet.map(waitText))}`;
  const hint = splitNeed(unmet[0].need).universe
    ? "Try again once it has landed in that universe."
    : `To do what it needs, and then it: cosm fleet run ${id}`;
  throw new CosmError("unlanded", message, hint, { molecule: id, state, waiting_on: unmet });
}

/**
 * Of several that race, one succeeds and the rest are `stale`. The process is started first, so that the claim names
 * it and there is no instant at which a kill leaves a claim with no process to ask about. It waits for that claim.
 */
export async function tackle(fleet: Fleet, options: TackleOptions): Promise<Molecule> {
  const known = await load(fleet, options.molecule);
  const before = known.molecule;
  const presence = presenceOf(fleet, before, known.silent_ms);
  assertFree(known, presence, options.force);
  // Before any write, since one that is suspended may hold the universe's lock.
  dismiss(fleet, before);
  tellOfStrayWork(fleet, before);

  const [id, epoch, machine] = [before.molecule, before.epoch + 1, thisMachine()];
  const path = workspacePath(fleet, id, epoch);
  const claimer = { machine, pid: process.pid, started: startOf(process.pid) };
  const ticket = { root: fleet.origin.location.root, molecule: id, epoch, path, claimer, budget: options.budget };
  const { tmux = process.env.COSM_FLEET_TMUX !== "0", launch = () => launchWorker(ticket, tmux) } = options;
  const running = options.byHand ? { pid: null, started: null, by_hand: true } : await launch(ticket);
  const worker: Worker = { name: workerName(id, epoch), machine, path, ...running };
  const lost: Move[] = presence ? [{ event: "worker_lost", epoch: before.epoch, reason: LOSSES[presence] }] : [];
  const moves: Move[] = [...lost, { event: "tackled", epoch, worker }];
  const { molecule } = await fleet.universe.appendMoves({ agent: fleet.agent, molecule: id, moves }).catch((error) => {
    // Not all that has its mark: the winner of a race has the same.
    killProcess(worker);
    removeTerminal(worker.terminal);
    throw error;
  });
  await writeThrough(fleet, id);
  if (!options.byHand) return molecule;
  await (await import("./workspaces.ts")).makeWorkspace({ ...fleet, agent: worker.name }, molecule);
  return (await writeThrough(fleet, id)).molecule;
}
