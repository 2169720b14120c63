import { randomBytes } from "node:crypto";

/** An id names a folder, so nothing else may pass for one. */
export const MOLECULE_ID = /^mol-[0-9a-f]{8}$/;

export const newMoleculeId = (): string => `mol-${randomBytes(4).toString("hex")}`;

/** The agent that an epoch's worker acts as. A server puts a name of this form under any token's own. */
export const workerName = (molecule: string, epoch: number): string => `${molecule}/${epoch}`;

/** A need is `ID`, or `UNIVERSE:ID`. */
export function splitNeed(need: string): { universe?: string; molecule: string } {
  const at = need.lastIndexOf(":");
  return at === -1 ? { molecule: need } : { universe: need.slice(0, at), molecule: need.slice(at + 1) };
}
