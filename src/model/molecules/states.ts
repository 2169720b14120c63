export const MOLECULE_STATES = ["pending", "queued", "running", "frozen", "completed", "collapsed"] as const;
export type MoleculeState = (typeof MOLECULE_STATES)[number];
