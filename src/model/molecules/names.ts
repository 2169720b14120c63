/** An id names a folder, so nothing else may pass for one. */
export const MOLECULE_ID = /^mol-[0-9a-f]{8}$/;

export const newMoleculeId = (): string => `mol-${crypto.randomUUID().slice(0, 8)}`;

/** The agent that an epoch's worker acts as. A server puts a name of this form under any token's own. */
export const workerName = (molecule: string, epoch: number): string => `${molecule}/${epoch}`;

/** Whether `agent` is one of the molecule's workers, under any token's name, or a sub-agent of one. */
export const isWorkerOf = (molecule: string, agent: string): boolean => `/${agent}`.includes(`/${molecule}/`);

/** The molecule whose worker, or whose `done`, makes a branch of this name. */
export function ownerOfBranch(branch: string): { molecule: string; isLanding: boolean } | undefined {
  const [, molecule, landing] = /^(mol-[0-9a-f]{8})-(?:\d+|(landing)-\d+-[0-9a-f]{4})$/.exec(branch) ?? [];
  return molecule ? { molecule, isLanding: landing !== undefined } : undefined;
}

/** A need is `ID`, or `UNIVERSE:ID`. */
export function splitNeed(need: string): { universe?: string; molecule: string } {
  const at = need.lastIndexOf(":");
  return at === -1 ? { molecule: need } : { universe: need.slice(0, at), molecule: need.slice(at + 1) };
}

/** A need that has not landed, as people see it. A linked universe has a name only for those who may read it. */
export function waitText({ need, universe, state }: { need: string; universe?: string; state: string }): string {
  const { universe: id, molecule } = splitNeed(need);
  if (id === undefined) return `${molecule} (${state})`;
  return universe ? `${universe}:${molecule} (${state})` : `${molecule} (in a universe that is hidden, or not linked)`;
}
