export const MOLECULE_STATES = ["pending", "queued", "running", "frozen", "completed", "collapsed"] as const;
export type MoleculeState = (typeof MOLECULE_STATES)[number];

/** How often a worker says that it lives. */
export const HEARTBEAT_MS = 10_000;
/** After this long without a word, a worker on another machine is taken to be dead. If it is not, it is fenced. */
export const SILENCE_MS = 60_000;
