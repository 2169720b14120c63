// Writing down what following git has decided, in the write path's transaction.
import { revisionsSince } from "../../store/ancestry.ts";
import { forLists, insertRows, writeMeta } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { applyEffects, withoutBranch } from "../administration.ts";
import { allBranches, findBranch, headOf } from "../refs.ts";
import type { Snapshot } from "../snapshot.ts";
import { allTracked, putTracked, type TrackedBranch } from "./tracked.ts";

export interface Tracking {
  branches: TrackedBranch[];
  absorptions: Tables["absorptions"][];
  /** With no paths, the revision leaves the shelf. */
  shelves: { revision: string; branch: string; paths: string[] }[];
  superseded: Tables["superseded"][];
  workspace?: { name: string; branch: string };
  /** A branch that git no longer has. */
  gone?: string;
}

export async function applyTracking(snapshot: Snapshot, tracking: Tracking, moved: readonly string[]): Promise<void> {
  const { db, trunk } = snapshot;
  const { workspace, gone } = tracking;
  for (const row of tracking.branches) await putTracked(db, row);
  await insertRows(db, "absorptions", tracking.absorptions, "skip");
  await insertRows(db, "superseded", tracking.superseded, "skip");
  for (const { revision, branch, paths } of tracking.shelves) {
    await db.deleteFrom("shelves").where("revision", "=", revision).execute();
    if (paths.length > 0) await insertRows(db, "shelves", [{ revision, branch, paths: JSON.stringify(paths) }]);
  }
  if (workspace)
    await db.updateTable("workspaces").set({ branch: workspace.branch }).where("name", "=", workspace.name).execute();
  if (gone !== undefined) {
    for (const table of ["git_branches", "unlanded"] as const)
      await db.deleteFrom(table).where("branch", "=", gone).execute();
    await applyEffects(snapshot, await withoutBranch(snapshot, gone, true));
  }
  for (const { branch } of await allTracked(db))
    if (branch !== trunk && (moved.includes(branch) || moved.includes(trunk))) await noteUnlanded(snapshot, branch);
}

/** Early warnings are about all that a git branch has and the trunk lacks, committed or pending. */
async function noteUnlanded({ db, trunk }: Snapshot, branch: string): Promise<void> {
  const revisions = await revisionsSince(db, await headOf(db, trunk), await headOf(db, branch));
  const sequences = revisions.filter(({ operation }) => operation !== "sync").map(({ sequence }) => sequence);
  await db.deleteFrom("unlanded").where("branch", "=", branch).execute();
  await insertRows(
    db,
    "unlanded",
    sequences.map((sequence) => ({ sequence, branch })),
    "skip",
  );
}

/** Makes `branch` stand for git's `ref`. With `renames` it takes that name too, where it is free. */
export async function track(snapshot: Snapshot, row: TrackedBranch, renames: boolean): Promise<void> {
  const { db } = snapshot;
  await putTracked(db, row);
  if (!renames || (await findBranch(db, row.ref))) return;
  const [old, name] = [row.branch, row.ref];
  const renamed = <Name extends string | null>(one: Name): Name | string => (one === old ? name : one);
  const branches = (await allBranches(db))
    .filter((one) => one.name === old || one.parent === old)
    .map((before) => ({ before, after: { ...before, name: renamed(before.name), parent: renamed(before.parent) } }));
  await applyEffects(snapshot, { moves: [], branches });
  for (const table of ["git_branches", "unlanded", "workspaces", "shelves", "proposals"] as const)
    await db.updateTable(table).set({ branch: name }).where("branch", "=", old).execute();
  await db.updateTable("proposals").set({ target: name }).where("target", "=", old).execute();
  if (old === snapshot.trunk) await writeMeta(db, "trunk", name);
}

export async function dropShelved(db: Db, revisions: readonly string[]): Promise<void> {
  await forLists(revisions, (some) => db.deleteFrom("shelves").where("revision", "in", some).execute());
}
