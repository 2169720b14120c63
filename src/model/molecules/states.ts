import type { MoleculeSummary } from "./shapes.ts";

export const MOLECULE_STATES = ["pending", "queued", "running", "frozen", "completed", "collapsed"] as const;
export type MoleculeState = (typeof MOLECULE_STATES)[number];

/** How often a worker says that it lives. */
export const HEARTBEAT_MS = 5000;
/** After this long without a word, a worker on another machine is taken to be dead. If it is not, it is fenced. */
export const SILENCE_MS = 30_000;

/** Whether nothing is left to do: it has landed, or collapsed. */
export const isFinished = ({ state, landed }: MoleculeSummary): boolean => state === "collapsed" || landed !== null;

/** Whether some change landed, here or in a linked universe, that no gate had passed. */
export const isUnverified = ({ landed, handed }: MoleculeSummary): boolean =>
  landed?.verified === false && (landed.revision !== null || handed?.outcome === "landed");

/** Whether it is with a linked universe, which has yet to land it or give it back. */
export const isAway = ({ handed, state }: MoleculeSummary): boolean =>
  state === "frozen" && (handed?.outcome === "offered" || handed?.outcome === "accepted");

/** How long the universe may be out of reach before a worker, or a run that is not following, gives up. */
export const OUTAGE_MS = 300_000;
