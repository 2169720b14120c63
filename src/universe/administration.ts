// Operations that make no revision: branches and workspaces coming and going, and settings.
import { CosmError } from "../model/errors.ts";
import { DEFAULT_SETTINGS, type Settings } from "../model/settings.ts";
import type { WorkspaceRecord } from "../model/shapes.ts";
import { plural, shellWord } from "../model/text.ts";
import { writeMeta } from "../store/rows.ts";
import type { Db, Tables } from "../store/schema.ts";
import { distance } from "./branches.ts";
import { findTracked } from "./checkouts/tracked.ts";
import { ensureIndex } from "./indexing.ts";
import type { Effects, RowChange } from "./operation-log.ts";
import { allBranches, type BranchRow, findBranch, readBranch } from "./refs.ts";
import { Snapshot } from "./snapshot.ts";

type WorkspaceRow = Tables["workspaces"];

function assertName(name: string): void {
  if (/^[\p{L}\p{N}_][\p{L}\p{N}_./@+-]{0,199}$/u.test(name) && name.toUpperCase() !== "HEAD") return;
  throw new CosmError(
    "usage",
    `${JSON.stringify(name)} cannot be a branch's name`,
    "Use letters, digits and . _ - /, and start with a letter or digit. HEAD is taken.",
  );
}

export async function listWorkspaces(db: Db): Promise<WorkspaceRecord[]> {
  const rows = await db.selectFrom("workspaces").selectAll().orderBy("name").execute();
  return rows.map(({ name, ...rest }) => ({ workspace: name, ...rest }));
}

function findWorkspace(db: Db, name: string): Promise<WorkspaceRow | undefined> {
  return db.selectFrom("workspaces").selectAll().where("name", "=", name).executeTakeFirst();
}

export async function newBranch({ db }: Snapshot, agent: string, name: string, parent: string): Promise<Effects> {
  assertName(name);
  if (await findBranch(db, name))
    throw new CosmError(
      "exists",
      `A branch named ${name} exists`,
      `Choose another name, or: cosm switch ${shellWord(name)}`,
    );
  const { revision } = await readBranch(db, parent);
  return { moves: [], branches: [{ after: { name, revision, parent, agent_id: agent, unsettled: "[]" } }] };
}

/** The branches stacked on it move down to its parent. */
export async function withoutBranch(
  snapshot: Snapshot,
  name: string,
  force: boolean,
  leaving?: string,
): Promise<Effects> {
  const branch = await readBranch(snapshot.db, name);
  if (branch.parent === null)
    throw new CosmError("invalid", `${name} is the trunk`, "Only other branches can be deleted.");
  if (await findTracked(snapshot.db, name))
    throw new CosmError("invalid", `${name} is a branch of git's`, "Delete it with git branch -d, and cosm follows.");
  const user = (await listWorkspaces(snapshot.db)).find((one) => one.branch === name && one.workspace !== leaving);
  if (user)
    throw new CosmError(
      "in_use",
      `The workspace at ${user.path} is on ${name}`,
      "Switch it to another branch, or remove it, first.",
    );
  const [ofTrunk, ofParent] = [
    await distance(snapshot, name, snapshot.trunk),
    await distance(snapshot, name, branch.parent),
  ];
  const unlanded = Math.min(ofTrunk.ahead, ofParent.ahead);
  if (unlanded > 0 && !force) {
    const hint = `Land it with cosm land ${shellWord(name)}, or add --force; cosm op undo would then bring the branch back.`;
    throw new CosmError("unlanded", `${name} has ${plural(unlanded, "revision")} that ${snapshot.trunk} lacks`, hint);
  }
  const stacked = (await allBranches(snapshot.db)).filter(({ parent }) => parent === name);
  return {
    moves: [],
    branches: [
      { before: branch },
      ...stacked.map((before) => ({ before, after: { ...before, parent: branch.parent } })),
    ],
  };
}

/** A workspace on the branch of its name, which is made on `parent` unless it exists. */
export async function newWorkspace(
  snapshot: Snapshot,
  agent: string,
  { name, path, parent }: { name: string; path: string; parent?: string },
): Promise<Effects> {
  const existing = await findWorkspace(snapshot.db, name);
  if (existing) {
    const hint = `Choose another name, or remove it: cosm workspace remove ${shellWord(name)}`;
    throw new CosmError("exists", `A workspace named ${name} is at ${existing.path}`, hint);
  }
  if (parent === undefined && name !== snapshot.trunk && (await findTracked(snapshot.db, name))) {
    const hint = `Choose another name, or give that branch a folder: git worktree add DIR ${shellWord(name)}`;
    throw new CosmError("exists", `${name} is a branch of git's`, hint);
  }
  const isNew = parent !== undefined || !(await findBranch(snapshot.db, name));
  const effects = isNew ? await newBranch(snapshot, agent, name, parent ?? snapshot.trunk) : { moves: [] };
  return { ...effects, workspaces: [{ after: { name, branch: name, path, agent_id: agent } }] };
}

/** Its own branch goes with it, unless another workspace is on that. */
export async function withoutWorkspace(snapshot: Snapshot, name: string, force: boolean): Promise<Effects> {
  const before = await findWorkspace(snapshot.db, name);
  if (!before) throw new CosmError("not_found", `No workspace named ${name}`, "List them: cosm workspace list");
  const isShared = (await listWorkspaces(snapshot.db)).some((one) => one.branch === name && one.workspace !== name);
  const dropsBranch = name !== snapshot.trunk && !isShared && (await findBranch(snapshot.db, name));
  return {
    ...(dropsBranch ? await withoutBranch(snapshot, name, force, name) : { moves: [] }),
    workspaces: [{ before }],
  };
}

/** Notes where a workspace is and which branch it is on, adding it if it is not known. */
export async function putWorkspace(db: Db, { workspace: name, ...rest }: WorkspaceRecord): Promise<void> {
  await db
    .insertInto("workspaces")
    .values({ name, ...rest })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ branch: rest.branch, path: rest.path }))
    .execute();
}

export function newSettings({ settings }: Snapshot, after: Partial<Settings>): Effects {
  const before = Object.fromEntries(Object.keys(after).map((key) => [key, settings[key as keyof Settings]]));
  return { moves: [], settings: { before, after } };
}

/** Makes the changes, and gives them with the branch moves that they amount to. */
export async function applyEffects(snapshot: Snapshot, effects: Effects): Promise<Effects> {
  const { db } = snapshot;
  const { branches = [], workspaces = [], settings } = effects;
  for (const [table, changes] of [
    ["branches", branches],
    ["workspaces", workspaces],
  ] as const) {
    for (const { before, after } of changes) {
      if (before) await db.deleteFrom(table).where("name", "=", before.name).execute();
      if (after) await db.insertInto(table).values(after).execute();
    }
  }
  if (settings) {
    const changed = Object.entries({ ...snapshot.settings, ...settings.after }).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(DEFAULT_SETTINGS[key as keyof Settings]),
    );
    await writeMeta(db, "settings", JSON.stringify(Object.fromEntries(changed)));
    await ensureIndex(await Snapshot.open(db));
  }
  const moves = branches
    .filter(({ before, after }) => !before || !after)
    .map(({ before, after }) => ({
      branch: (before ?? after)?.name ?? "",
      from: before?.revision ?? null,
      to: after?.revision ?? null,
    }));
  return { ...effects, moves };
}

/** Puts back what `effects` did, as far as later operations allow. Folders on disk are not made or deleted. */
export async function reverseEffects(
  snapshot: Snapshot,
  { branches = [], workspaces = [], settings }: Effects,
): Promise<Effects> {
  const { db } = snapshot;
  for (const key of ["trunk.protected", "trunk.verified"] as const)
    if (settings?.before[key] === false && snapshot.settings[key])
      throw new CosmError(
        "protected",
        "An undo cannot take the trunk's protection off",
        `Say so outright: cosm config ${key} false`,
      );
  const reversed = { moves: [], branches: [] as RowChange<BranchRow>[] };
  for (const { before, after } of workspaces) {
    const current = await findWorkspace(db, (before ?? after)?.name ?? "");
    if (after && current) {
      throw new CosmError(
        "in_use",
        `The workspace ${current.name} has a folder, ${current.path}`,
        `Remove both: cosm workspace remove ${shellWord(current.name)}`,
      );
    }
  }
  for (const { before, after } of branches) {
    const current = await findBranch(db, (before ?? after)?.name ?? "");
    if (!before && current)
      reversed.branches.push(...((await withoutBranch(snapshot, current.name, false)).branches ?? []));
    else if (before && after && current)
      reversed.branches.push({ before: current, after: { ...current, parent: before.parent } });
    else if (before && current)
      throw new CosmError(
        "exists",
        `A branch named ${current.name} exists again`,
        "Delete it first, or leave things as they are.",
      );
    else if (before && !after) {
      const parent = (await findBranch(db, before.parent ?? ""))?.name ?? snapshot.trunk;
      reversed.branches.push({ after: { ...before, parent } });
    }
  }
  return applyEffects(snapshot, { ...reversed, settings: settings && newSettings(snapshot, settings.before).settings });
}
