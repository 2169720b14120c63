import { readGitNames, revisionsOfCommits, storeGitNames } from "../../store/git-names.ts";
import { readRevision } from "../../store/revisions.ts";
import { insertRows } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { Draft, Snapshot } from "../snapshot.ts";
import type { Transactions } from "../transactions.ts";
import { storeCommits } from "./commits.ts";
import { formatOf, type ObjectFormat } from "./git-objects.ts";
import type { MirrorRequests } from "./index.ts";
import { keepObjects, storeBlobs } from "./intake.ts";
import { GitNamer, planCommits, readObjects } from "./outgoing.ts";

async function knownObjects(db: Db, hashes: readonly string[]): Promise<Record<string, string>> {
  const names = await readGitNames(db, hashes);
  const commits = await revisionsOfCommits(
    db,
    hashes.filter((hash) => !names.has(hash)),
  );
  return Object.fromEntries([...commits, ...[...names.values()].map(({ gitHash, hash }) => [gitHash, hash])]);
}

async function storedFormat(db: Db): Promise<ObjectFormat | undefined> {
  const row = await db
    .selectFrom("revisions")
    .select("git_hash")
    .where("git_hash", "is not", null)
    .limit(1)
    .executeTakeFirst();
  return row?.git_hash ? formatOf(row.git_hash) : undefined;
}

async function storeTags(db: Db, { tags, objects }: Parameters<MirrorRequests["storeTags"]>[0]): Promise<string[]> {
  const stored = new Map((await db.selectFrom("tags").selectAll().execute()).map((tag) => [tag.name, tag.git_hash]));
  const differing = tags.filter(({ name, git_hash }) => (stored.get(name) ?? git_hash) !== git_hash);
  const taken = differing.map(({ name }) => name);
  for (const { revision } of tags) await readRevision(db, revision);
  await keepObjects(
    db,
    formatOf(tags[0]?.git_hash ?? ""),
    objects.map((bytes) => ({ type: "tag", bytes })),
  );
  await insertRows(db, "tags", tags, "skip");
  return taken;
}

export function mirrorHandlers(run: Transactions): MirrorRequests {
  // Most of its analyses are outlines alone, so nothing may store them.
  let recent = new Draft();
  const naming = async <Result>(
    format: ObjectFormat,
    work: (snapshot: Snapshot, namer: GitNamer) => Promise<Result>,
  ): Promise<Result> => {
    const { result, fresh } = await run.read(async (snapshot) => {
      const namer = new GitNamer(snapshot, format);
      return { result: await work(snapshot, namer), fresh: namer.fresh };
    });
    if (fresh.length > 0) await run.store.write((db) => storeGitNames(db, fresh));
    return result;
  };
  return {
    knownGitObjects: ({ hashes }) => run.store.read((db) => knownObjects(db, hashes)),
    gitFormat: () => run.store.read(storedFormat),
    storeGitBlobs: ({ format, blobs }) => storeBlobs(run, recent, format, blobs),
    storeGitCommits: (batch) =>
      run.store.write(async (db) => {
        // A draft of its own, since blobs that arrive meanwhile push old things out of `recent`.
        const draft = new Draft();
        for (const [hash, bytes] of recent.contents) draft.contents.set(hash, bytes);
        const snapshot = await Snapshot.open(db, Object.assign(draft, { analyses: recent.analyses }));
        if (batch.isLast) recent = new Draft();
        return storeCommits(snapshot, batch);
      }),
    storeTags: (input) => run.store.write((db) => storeTags(db, input)),
    tags: () => run.store.read((db) => db.selectFrom("tags").selectAll().orderBy("name").execute()),
    createFromRevision: (input, onProgress) =>
      run.write(async (snapshot) =>
        (await import("../write/import.ts")).createFromRevision(snapshot, input, onProgress),
      ),
    advanceBranch: async (input) => (await import("../write/import.ts")).advanceBranch(run.store, input),
    planGitCommits: (input) => naming(input.format, (snapshot, namer) => planCommits(snapshot, namer, input)),
    gitTreeOf: ({ format, revision }) =>
      naming(format, async ({ db }, namer) => namer.treeName((await readRevision(db, revision)).tree)),
    readGitObjects: ({ hashes }) => run.read((snapshot) => readObjects(snapshot, hashes)),
  };
}
