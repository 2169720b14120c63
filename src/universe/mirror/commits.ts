// Storing the revisions that mirror git's commits. No branch moves here.
import { revisionsSince } from "../../store/ancestry.ts";
import { storeContents } from "../../store/contents.ts";
import {
  gitHashesOf,
  readGitNames,
  readKeptObjects,
  revisionsOfCommits,
  storeGitNames,
} from "../../store/git-names.ts";
import {
  readRevision,
  revisionsWithPrefix,
  type StoredRevision,
  setParents,
  storeRevision,
} from "../../store/revisions.ts";
import { forLists, insertRows, writeMeta } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { EMPTY_TREE } from "../../store/trees.ts";
import { compare } from "../difference.ts";
import { renamesIn } from "../history/changes.ts";
import { Identities } from "../identity.ts";
import { Code } from "../position.ts";
import { headOf } from "../refs.ts";
import type { Snapshot } from "../snapshot.ts";
import { type GitCommit, gitHashOf, parseCommit } from "./git-objects.ts";
import type { CommitBatch } from "./index.ts";
import { assertKept, keepObjects, missingObjectError, storeTrees } from "./intake.ts";
import { historyOfNew, historyOfStored, ID_ANCHOR, type SymbolHistory } from "./symbol-history.ts";
import { readMessage } from "./trailers.ts";

interface Incoming extends GitCommit {
  hash: string;
  bytes: Uint8Array;
}

/** Gives how many revisions are new. */
export async function storeCommits(snapshot: Snapshot, batch: CommitBatch): Promise<number> {
  const { db } = snapshot;
  const { format } = batch;
  await storeTrees(db, format, batch.trees);
  const commits = batch.commits.map(
    (bytes): Incoming => ({ ...parseCommit(bytes), bytes, hash: gitHashOf(format, { type: "commit", bytes }) }),
  );
  const hashes = commits.map(({ hash }) => hash);
  const known = await revisionsOfCommits(db, [...hashes, ...commits.flatMap(({ parents }) => parents)]);
  const trees = await readGitNames(
    db,
    commits.map(({ tree }) => tree),
  );
  let count = 0;
  for (const commit of commits) {
    if (known.has(commit.hash)) continue;
    const tree = trees.get(commit.tree);
    if (!tree || tree.type === "blob" || tree.type === "commit") throw missingObjectError(commit.tree);
    const parents = await storedParents(db, commit, known);
    const origin = await exportedFrom(db, commit, tree.hash, parents);
    if (origin) {
      await keepObjects(db, format, [{ type: "commit", bytes: commit.bytes }]);
      await storeGitNames(db, [{ gitHash: commit.hash, type: "commit", hash: origin }]);
    } else count++;
    known.set(commit.hash, origin ?? (await storeMirror(snapshot, commit, tree.hash, parents, batch.near)));
    const absent = commit.parents.filter((parent) => !known.has(parent));
    await insertRows(
      db,
      "absent_parents",
      absent.map((git_hash) => ({ git_hash, revision: known.get(commit.hash) ?? "" })),
    );
  }
  await assertKept(db, format, hashes);
  await joinWaitingChildren(snapshot, hashes);
  return count;
}

async function storedParents(
  db: Db,
  { parents }: GitCommit,
  known: ReadonlyMap<string, string>,
): Promise<StoredRevision[]> {
  const stored: StoredRevision[] = [];
  for (const hash of parents.flatMap((parent) => known.get(parent) ?? [])) stored.push(await readRevision(db, hash));
  return stored;
}

/** The revision that this commit is the export of. A trailer outlives a rebase or an amendment, so it is only a lead. */
async function exportedFrom(
  db: Db,
  commit: Incoming,
  tree: string,
  parents: readonly StoredRevision[],
): Promise<string | undefined> {
  const { revision: named = "" } = readMessage(commit.message);
  const [revision] = /^[0-9a-f]{64}$/.test(named) ? await revisionsWithPrefix(db, named) : [];
  if (!revision || revision.gitHash || revision.tree !== tree || parents.length < commit.parents.length)
    return undefined;
  if (revision.parents.join() !== parents.map(({ hash }) => hash).join()) return undefined;
  return (await gitHashesOf(db, "commit", commit.hash.length, [named])).size === 0 ? named : undefined;
}

async function storeMirror(
  snapshot: Snapshot,
  commit: Incoming,
  tree: string,
  parents: readonly StoredRevision[],
  near: string | undefined,
): Promise<string> {
  const { db } = snapshot;
  const history = await historyOf(snapshot, commit, tree, parents, near);
  const identities = history.identities.tree;
  await storeIdentities(snapshot, identities);
  const { intent, agent_id: agent = commit.author, prompt, revision: _, ...lineage } = readMessage(commit.message);
  const body = { tree, parents: parents.map(({ hash }) => hash), agent, intent, time: commit.time, lineage };
  const revision = await storeRevision(db, { ...body, operation: "git", identities, undoes: [] }, commit);
  await storeHistory(db, revision, history);
  if (prompt) await insertRows(db, "prompts", [{ revision: revision.hash, prompt }], "skip");
  return revision.hash;
}

async function historyOf(
  snapshot: Snapshot,
  commit: GitCommit,
  tree: string,
  [first, ...others]: readonly StoredRevision[],
  near: string | undefined,
): Promise<SymbolHistory> {
  const { db, trunk } = snapshot;
  const nearby = near === undefined ? undefined : await readRevision(db, near);
  if (first) {
    const renames = nearby ? await renamesIn(db, await revisionsSince(db, first, nearby)) : [];
    return historyOfNew(snapshot, tree, [first, ...others], renames);
  }
  // Cut off from its past, it takes the ids that are in use, so that leases still find their symbols.
  const model = nearby ?? (trunk && commit.parents.length > 0 ? await headOf(db, trunk) : undefined);
  const after = model && (await compare(Code.of(snapshot, model), tree)).after;
  return { identities: after?.identities ?? new Identities(snapshot, EMPTY_TREE), rows: [], formerIds: [] };
}

/** Stores what is new in a tree of ids, and lets go of the drafts, which would be stored again with each later one. */
async function storeIdentities({ db, draft, trees }: Snapshot, tree: string): Promise<void> {
  const draftsUnder = (hash: string): { hash: string; bytes: Uint8Array; cuts: [] }[] =>
    [...(draft.folders.get(hash)?.values() ?? [])].flatMap((entry) => {
      const bytes = entry.kind === "folder" ? undefined : draft.contents.get(entry.hash);
      return bytes ? [{ hash: entry.hash, bytes, cuts: [] }] : draftsUnder(entry.hash);
    });
  await storeContents(db, draftsUnder(tree));
  await trees.store(tree);
  draft.folders.clear();
}

async function storeHistory(
  db: Db,
  { hash, sequence }: StoredRevision,
  { rows, formerIds }: SymbolHistory,
): Promise<void> {
  await insertRows(
    db,
    "changes",
    rows.map((row) => ({ ...row, sequence })),
    "skip",
  );
  await insertRows(
    db,
    "former_ids",
    formerIds.map((ids) => ({ ...ids, revision: hash })),
    "skip",
  );
}

/** Links the revisions that were stored before these commits, their parents, and works out what they changed. */
async function joinWaitingChildren(snapshot: Snapshot, arrived: readonly string[]): Promise<void> {
  const { db } = snapshot;
  const waiting = await forLists(arrived, (some) =>
    db.deleteFrom("absent_parents").where("git_hash", "in", some).returning("revision").execute(),
  );
  for (const hash of new Set(waiting.map(({ revision }) => revision))) {
    const child = await readRevision(db, hash);
    const kept = (await readKeptObjects(db, [child.gitHash ?? ""])).get(child.gitHash ?? "");
    const commit = parseCommit(kept?.bytes ?? new Uint8Array());
    const [first, ...others] = await storedParents(db, commit, await revisionsOfCommits(db, commit.parents));
    if (!first) continue;
    const history = await historyOfStored(snapshot, child, [first, ...others]);
    snapshot.draft.folders.clear();
    await db.deleteFrom("changes").where("sequence", "=", child.sequence).execute();
    await db.deleteFrom("former_ids").where("revision", "=", hash).execute();
    await storeHistory(db, child, history);
    await setParents(db, child, [first, ...others]);
    if (history.formerIds.length > 0 && !snapshot.meta.has(ID_ANCHOR)) await writeMeta(db, ID_ANCHOR, hash);
  }
}
