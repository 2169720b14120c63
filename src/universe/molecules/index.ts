// Molecules: the requests, and their answers. The universe is the arbiter of every move.
import { CosmError } from "../../model/errors.ts";
import type { Molecule, MoleculeEvent, MoleculeSummary, Move } from "../../model/molecules/shapes.ts";
import type { MoleculeState } from "../../model/molecules/states.ts";
import type { Store } from "../../store/store.ts";

/** A need that has not landed. */
export interface Wait {
  /** As it is in `needs`, where a server has put an id in place of a linked universe's name. */
  need: string;
  molecule: string;
  /** Set if it is in a linked universe that the caller may read. */
  universe?: string;
  /** `unknown` if there is no such molecule, or none that the caller may see. */
  state: MoleculeState | "unknown";
}

/** What a molecule's own events cannot tell. */
export interface Circumstances {
  /** Since its worker's last heartbeat or move, by the universe's clock. Null unless it is running, and not by hand. */
  silent_ms: number | null;
  /** Empty when it may start. An append does not check this: whoever tackles does. */
  waiting_on: Wait[];
  /** The names of the universes in `handed` and `received`, where the caller may read them. */
  handed_to?: string;
  received_from?: string;
}

export type ListedMolecule = MoleculeSummary & Circumstances;

export interface MoleculeFilter {
  states?: MoleculeState[];
  /** Whole ids. */
  ids?: string[];
  /** Only those that have neither landed nor collapsed. */
  unfinished?: boolean;
}

export interface Appended {
  molecule: Molecule;
  /** Those that were added, as they are stored. */
  events: MoleculeEvent[];
}

export interface AppendRequest {
  agent: string;
  /** A whole id; for `nucleated`, one from `newMoleculeId`. */
  molecule: string;
  moves: Move[];
  /** The hash of the last event that the caller knows. If there is a later one, the request is `stale`. */
  after?: string;
  /** A repeat gives the first try's events. Over HTTP one is drawn if none is given. */
  requestId?: string;
  allowSecrets?: boolean;
}

export interface MoleculeRequests {
  /** Oldest first. */
  molecules(input: MoleculeFilter): Promise<ListedMolecule[]>;
  /** By its id or a unique start of it, with or without `mol-`. It has all its events, or those after a `seq`. */
  molecule(input: { molecule: string; eventsAfter?: number }): Promise<Appended & Circumstances>;
  /**
   * Stamps, chains and folds the moves, all or none; src/model/molecules/fold.ts says which are legal. A secret in a spec
   * or a step is refused. In evidence, a claim or a reason, its lines are withheld and a long text is cut, so that what
   * a program printed never keeps a step from being recorded.
   */
  appendMoves(input: AppendRequest): Promise<Appended>;
  /**
   * Takes a molecule's events from its first, as a copied folder has them, and adds those that are new here. It is
   * `damaged` if their chain is broken, and a `conflict` if the two have gone different ways.
   */
  importMolecule(input: { agent: string; events: MoleculeEvent[]; allowSecrets?: boolean }): Promise<Appended>;
  /** Offers one that has not been worked on to a linked universe. It is frozen here until it lands there, or comes back. */
  handMolecule(input: { agent: string; molecule: string; universe: string }): Promise<Appended>;
  /** `stale` if that epoch's worker has been fenced, and should stop. */
  heartbeat(input: { molecule: string; epoch: number }): Promise<void>;
}

export function moleculeRequests(store: Store): MoleculeRequests {
  const reading = (): Promise<typeof import("./reading.ts")> => import("./reading.ts");
  const appending = (): Promise<typeof import("./appending.ts")> => import("./appending.ts");
  return {
    molecules: async (input) => (await reading()).listMolecules(store, input),
    molecule: async (input) => (await reading()).readMolecule(store, input),
    appendMoves: async (input) => (await appending()).appendMoves(store, input),
    importMolecule: async (input) => (await appending()).importMolecule(store, input),
    handMolecule: async () => {
      const hint = "Put both on one server, and link them: cosm push URL, then cosm link UNIVERSE";
      throw new CosmError("invalid", "A molecule can be handed on only within a topocosm", hint);
    },
    heartbeat: async (input) => (await appending()).heartbeat(store, input),
  };
}
