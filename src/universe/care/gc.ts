import { randomUUID } from "node:crypto";
import { damagedError, pieceIds } from "../../store/contents.ts";
import { allGitNames } from "../../store/git-names.ts";
import { newestFirst } from "../../store/revisions.ts";
import { forLists, writeMeta } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { readIntactFolder } from "../../store/trees.ts";
import { sweepVectors } from "../../store/vectors.ts";
import { checkoutRoots } from "../checkouts/tracked.ts";
import { moleculeRoots } from "../molecules/care.ts";
import { operationOf } from "../operation-log.ts";
import { proposalRoots } from "../proposals/rows.ts";
import { allBranches } from "../refs.ts";
import type { Snapshot } from "../snapshot.ts";
import { sweepVerification } from "../verification/care.ts";
import type { Contracts } from "../write/combine.ts";
import { heldByOddTrees, mirrorRoots, sweepMirror } from "./mirror-care.ts";

const DAY_MS = 86_400_000;

/**
 * Deletes what neither a branch or tag, nor one of `roots` (the revisions and contents that workspaces stand on), nor an
 * operation of the last `keepDays` days leads to. Gives how many rows of each kind went.
 */
export async function gc(
  snapshot: Snapshot,
  { keepDays, roots }: { keepDays: number; roots: string[] },
  now: number,
): Promise<Record<string, number>> {
  const { db } = snapshot;
  const horizon = now - keepDays * DAY_MS;
  const live = new Set([...roots, ...(await allBranches(db)).map(({ revision }) => revision)]);
  for (const root of [...(await proposalRoots(db)), ...(await moleculeRoots(db))]) live.add(root);
  for (const revision of [...(await mirrorRoots(db)), ...(await checkoutRoots(db))]) live.add(revision);
  const recent = await db
    .selectFrom("operations")
    .selectAll()
    .where("time", ">=", new Date(horizon).toISOString())
    .execute();
  for (const { moves, receipt } of recent.map(operationOf)) {
    for (const { from, to } of moves) live.add(from ?? "").add(to ?? "");
    for (const { before, after, base } of receipt?.files ?? [])
      for (const entry of [before, after, base]) live.add(entry?.hash ?? "");
  }

  const trees = new Set<string>();
  await markTree(db, snapshot.indexTree, trees, live);
  for (const { unsettled } of await allBranches(db)) {
    for (const { ours, theirs } of JSON.parse(unsettled) as Contracts[]) {
      for (const { tree } of [ours, theirs]) await markTree(db, tree, trees, live);
    }
  }
  const deadRevisions: { hash: string; sequence: number }[] = [];
  const commits: string[] = [];
  for await (const revision of newestFirst(db)) {
    if (!live.has(revision.hash)) {
      deadRevisions.push(revision);
      continue;
    }
    if (revision.gitHash) commits.push(revision.gitHash);
    for (const parent of revision.parents) live.add(parent);
    for (const tree of [revision.tree, revision.identities]) await markTree(db, tree, trees, live);
  }
  const exported = (await allGitNames(db)).filter(({ type, hash }) => type === "commit" && live.has(hash));
  const held = await heldByOddTrees(db, [...commits, ...exported.map(({ gitHash }) => gitHash)]);
  for (const { type, hash } of held) {
    if (type === "blob") live.add(hash);
    else await markTree(db, hash, trees, live);
  }
  const odd = new Set(held.map(({ gitHash }) => gitHash));
  await sweepMirror(
    db,
    deadRevisions.map(({ hash }) => hash),
    ({ gitHash, type, hash }) => (type === "odd" ? odd.has(gitHash) : (type === "tree" ? trees : live).has(hash)),
  );
  await forLists(deadRevisions, async (some) => {
    await db
      .deleteFrom("prompts")
      .where(
        "revision",
        "in",
        some.map(({ hash }) => hash),
      )
      .execute();
    for (const table of ["changes", "unlanded", "revisions"] as const) {
      await db
        .deleteFrom(table)
        .where(
          "sequence",
          "in",
          some.map(({ sequence }) => sequence),
        )
        .execute();
    }
    return [];
  });
  const deadTrees = (await db.selectFrom("trees").select("hash").execute())
    .map(({ hash }) => hash)
    .filter((hash) => !trees.has(hash));
  await forLists(deadTrees, (some) => db.deleteFrom("trees").where("hash", "in", some).execute());
  await sweepVerification(db, trees, horizon);
  // Other processes must forget what they have kept of these.
  await writeMeta(db, "index.layout", randomUUID());
  return {
    revisions: deadRevisions.length,
    trees: deadTrees.length,
    vectors: await sweepVectors(db, horizon),
    ...(await sweepContents(db, live, horizon)),
    ...(await sweepRest(db, horizon, now)),
  };
}

async function markTree(db: Db, tree: string, trees: Set<string>, contents: Set<string>): Promise<void> {
  if (trees.has(tree)) return;
  trees.add(tree);
  const folder = await readIntactFolder(db, tree);
  // Whatever a damaged tree named would look unused.
  if (!folder) throw damagedError(`tree ${tree} is missing or does not match its hash`);
  for (const { kind, hash } of folder.values()) {
    if (kind === "folder") await markTree(db, hash, trees, contents);
    else contents.add(hash);
  }
}

async function sweepContents(db: Db, live: Set<string>, horizon: number): Promise<Record<string, number>> {
  const used = new Set<number>();
  const contents: string[] = [];
  for (const { hash, pieces, stored_at } of await db.selectFrom("contents").selectAll().execute()) {
    // A recent one may have been stored ahead of the revision that will name it.
    if (live.has(hash) || stored_at >= horizon) for (const id of pieceIds(pieces)) used.add(id);
    else contents.push(hash);
  }
  await forLists(contents, (some) => db.deleteFrom("contents").where("hash", "in", some).execute());
  const pieces = (await db.selectFrom("pieces").select("id").execute())
    .map(({ id }) => id)
    .filter((id) => !used.has(id));
  await forLists(pieces, (some) => db.deleteFrom("pieces").where("id", "in", some).execute());
  return { contents: contents.length, pieces: pieces.length };
}

async function sweepRest(db: Db, horizon: number, now: number): Promise<Record<string, number>> {
  const indexed = db
    .selectFrom("index_files")
    .select("content")
    .where("content", "is not", null)
    .$castTo<{ content: string }>();
  const analyses = await db.deleteFrom("analyses").where("content", "not in", indexed).executeTakeFirst();
  await db.deleteFrom("word_lists").where("content", "not in", indexed).execute();
  const events = await db.deleteFrom("events").where("time", "<", new Date(horizon).toISOString()).executeTakeFirst();
  for (const table of ["leases", "lease_waiters"] as const)
    await db.deleteFrom(table).where("expires_at", "<=", now).execute();
  return { analyses: Number(analyses.numDeletedRows), events: Number(events.numDeletedRows) };
}
