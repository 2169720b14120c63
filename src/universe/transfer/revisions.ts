// Revisions that go from a local universe to one on a server that shares some of its history.
import { unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { brief } from "../../model/text.ts";
import { storedContents } from "../../store/contents.ts";
import {
  type NewRevision,
  readRevision,
  revisionHash,
  type StoredRevision,
  storeRevision,
} from "../../store/revisions.ts";
import { forLists, insertRows } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { EMPTY_TREE, type TreeEdit } from "../../store/trees.ts";
import type { Snapshot } from "../snapshot.ts";
import { TreeCheck, unsoundError } from "./arrival.ts";

/** Its two trees are given as edits of its first parent's. The contents that those name go ahead of it. */
export interface Parcel {
  hash: string;
  revision: NewRevision;
  edits: Record<(typeof TREES)[number], TreeEdit[]>;
  changes: Omit<Tables["changes"], "sequence">[];
  prompt?: string;
}

const TREES = ["tree", "identities"] as const;

export async function knownRevisions(db: Db, hashes: readonly string[]): Promise<string[]> {
  const rows = await forLists(hashes, (some) =>
    db.selectFrom("revisions").select("hash").where("hash", "in", some).execute(),
  );
  return rows.map(({ hash }) => hash);
}

async function treesBefore(db: Db, { parents: [parent] }: NewRevision): Promise<Record<"tree" | "identities", string>> {
  return parent === undefined ? { tree: EMPTY_TREE, identities: EMPTY_TREE } : readRevision(db, parent);
}

export async function parcelOf({ db, trees }: Snapshot, stored: StoredRevision): Promise<Parcel> {
  const { hash, sequence, gitHash: _, ...revision } = stored;
  const before = await treesBefore(db, revision);
  const edits: Parcel["edits"] = { tree: [], identities: [] };
  for (const kind of TREES)
    edits[kind] = (await trees.diff(before[kind], revision[kind])).map(({ path, after }) => [path, after]);
  const changes = await db.selectFrom("changes").selectAll().where("sequence", "=", sequence).execute();
  const prompt = await db.selectFrom("prompts").select("prompt").where("revision", "=", hash).executeTakeFirst();
  return { hash, revision, edits, changes: changes.map(({ sequence: _own, ...row }) => row), prompt: prompt?.prompt };
}

export function contentsOf({ edits }: Parcel): { path: string; hash: string }[] {
  return TREES.flatMap((kind) =>
    edits[kind].flatMap(([path, entry]) =>
      entry && entry.kind !== "submodule" ? [{ path: kind === "tree" ? path : "", hash: entry.hash }] : [],
    ),
  );
}

/** Parents first. It works out every hash for itself, and moves no branch. */
export async function storeParcels(snapshot: Snapshot, parcels: readonly Parcel[]): Promise<void> {
  const { db, trees } = snapshot;
  const check = new TreeCheck(trees);
  for (const parcel of parcels) {
    const { hash, revision, edits, changes, prompt } = parcel;
    const known = await knownRevisions(db, [hash, ...revision.parents]);
    if (known.includes(hash)) continue;
    const contents = unique(contentsOf(parcel).map((one) => one.hash));
    if (known.length < revision.parents.length || (await storedContents(db, contents)).size < contents.length)
      throw new CosmError("invalid", `What revision ${brief(hash)} needs has not arrived`, "Push again.");
    const before = await treesBefore(db, revision);
    for (const kind of TREES) {
      const tree = await trees.update(before[kind], edits[kind]);
      if (tree !== revision[kind] || revisionHash(revision) !== hash)
        throw unsoundError(`revision ${brief(hash)} does not match its hash`);
      await check.check(tree);
      await trees.store(tree);
    }
    const { sequence } = await storeRevision(db, revision);
    await insertRows(
      db,
      "changes",
      changes.map((row) => ({ ...row, sequence })),
      "skip",
    );
    if (prompt) await insertRows(db, "prompts", [{ revision: hash, prompt }], "skip");
  }
}
