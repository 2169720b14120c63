import type { Branch } from "../model/shapes.ts";
import { divergenceOf } from "./checkouts/fork-point.ts";
import { findTracked } from "./checkouts/tracked.ts";
import { allBranches, type BranchRow, headOf, readBranch } from "./refs.ts";
import type { Snapshot } from "./snapshot.ts";

/** How many revisions of its own, syncs aside, `branch` has that `other` lacks, and the other way round. */
export async function distance(
  { db }: Snapshot,
  branch: string,
  other: string,
): Promise<{ ahead: number; behind: number }> {
  const { onlyOurs, onlyTheirs } = await divergenceOf(db, branch, await headOf(db, branch), await headOf(db, other));
  return { ahead: onlyOurs.filter(({ operation }) => operation !== "sync").length, behind: onlyTheirs.length };
}

export async function describeBranch(
  snapshot: Snapshot,
  { name, revision, parent, agent_id }: BranchRow,
): Promise<Branch> {
  return { branch: name, revision, parent, agent_id, ...(await distance(snapshot, name, parent ?? name)) };
}

/** The trunk first, and each branch after the one that it is stacked on. */
export async function listBranches(snapshot: Snapshot): Promise<Branch[]> {
  const rows = await allBranches(snapshot.db);
  const above = (parent: string | null): BranchRow[] =>
    rows.filter((row) => row.parent === parent).flatMap((row) => [row, ...above(row.name)]);
  const branches: Branch[] = [];
  for (const row of above(null)) branches.push(await describeBranch(snapshot, row));
  return branches;
}

/** The branch that `branch` lands on: the trunk, or the branch of git's that its stack was made on. */
export async function homeOf(snapshot: Snapshot, branch: string): Promise<string> {
  const { parent } = await readBranch(snapshot.db, branch);
  if (parent === null || parent === snapshot.trunk) return snapshot.trunk;
  return (await findTracked(snapshot.db, parent)) ? parent : homeOf(snapshot, parent);
}

/** The branches under `branch` in its stack that have work to land, lowest first. */
export async function unlandedBelow(snapshot: Snapshot, branch: string): Promise<string[]> {
  const { parent } = await readBranch(snapshot.db, branch);
  const home = await homeOf(snapshot, branch);
  if (parent === null || parent === home) return [];
  const { ahead } = await distance(snapshot, parent, home);
  return [...(await unlandedBelow(snapshot, parent)), ...(ahead > 0 ? [parent] : [])];
}
