// Recording a folder as it is. It is a record, not a proposal: nothing in the files can refuse it.
import { CosmError } from "../model/errors.ts";
import type { FileEntry } from "../model/files.ts";
import { sha256 } from "../model/hash.ts";
import { storeContents, storedContents } from "../store/contents.ts";
import { queueEvent } from "../store/events.ts";
import { storeRevision } from "../store/revisions.ts";
import { writeMeta } from "../store/rows.ts";
import type { Db } from "../store/schema.ts";
import type { Store } from "../store/store.ts";
import { EMPTY_TREE } from "../store/trees.ts";
import { readerOf } from "../syntax/readers.ts";
import { storeAnalyses } from "./analyses.ts";
import { analyseAll } from "./analysis-pool.ts";
import { buildIndex } from "./indexing.ts";
import { logOperation } from "./operation-log.ts";
import { headOf } from "./refs.ts";
import { Snapshot } from "./snapshot.ts";
import type { Acting, Census } from "./universe.ts";

/** Parses before taking the write lock, so that the next batch can be parsed while this one is stored. */
export async function storeAhead(
  store: Store,
  files: readonly { path: string; bytes: Uint8Array }[],
  parseBytes: number,
): Promise<string[]> {
  const parsable = files.filter(({ path, bytes }) => readerOf(path) && bytes.length <= parseBytes);
  const analysing = analyseAll(parsable);
  const hashed = files.map((file) => ({ file, hash: sha256(file.bytes) }));
  const analyses = new Map((await analysing).map((analysis, at) => [parsable[at], analysis]));
  await store.write(async (db) => {
    await storeContents(
      db,
      hashed.map(({ file, hash }) => ({ hash, bytes: file.bytes, cuts: analyses.get(file)?.cuts ?? [] })),
    );
    await storeAnalyses(
      db,
      hashed.flatMap(({ file, hash }) => {
        const analysis = analyses.get(file);
        return analysis ? [{ ...analysis, content: hash, reader: readerOf(file.path)?.key ?? "" }] : [];
      }),
    );
  });
  return hashed.map(({ hash }) => hash);
}

export async function create(
  snapshot: Snapshot,
  { name, trunk, files, agent, requestId }: Acting & { name: string; trunk: string; files: FileEntry[] },
  onProgress?: (done: number, total: number) => void,
): Promise<Census> {
  const { db, trees } = snapshot;
  if (snapshot.trunk !== "")
    throw new CosmError("exists", `The universe ${snapshot.name} has been recorded already`, "See it: cosm status");
  const stored = await storedContents(
    db,
    files.map(({ hash }) => hash),
  );
  const missing = files.find(({ hash }) => !stored.has(hash));
  if (missing)
    throw new CosmError(
      "invalid",
      `The content of ${missing.path} has not been stored`,
      "Store it, then send the request again.",
    );

  const tree = await trees.update(
    EMPTY_TREE,
    files.map(({ path, kind, hash }) => [path, { kind, hash }]),
  );
  await trees.store(tree);
  const intent = `Record ${name}`;
  const time = new Date().toISOString();
  const body = {
    tree,
    parents: [],
    agent,
    intent,
    time,
    lineage: {},
    operation: "init",
    identities: EMPTY_TREE,
    undoes: [],
  };
  const { hash: revision } = await storeRevision(db, body);
  await db
    .insertInto("branches")
    .values({ name: trunk, revision, parent: null, agent_id: agent, unsettled: "[]" })
    .execute();
  await writeMeta(db, "name", name);
  await writeMeta(db, "trunk", trunk);
  await buildIndex(snapshot, tree, onProgress);
  await queueEvent(db, "revision.recorded", agent, { universe: name, branch: trunk, revision, intent, changes: [] });
  await logOperation(
    db,
    { requestId, operation: "init", agent, description: intent },
    { moves: [{ branch: trunk, from: null, to: revision }] },
  );
  return census(await Snapshot.open(db));
}

export async function census({ db, trees, trunk }: Snapshot): Promise<Census> {
  const { hash: revision, tree } = await headOf(db, trunk);
  const symbols = await count(db, "index_symbols");
  // Each symbol has one `contains` edge, which is derived and not stored.
  return {
    revision,
    files: (await trees.list(tree)).length,
    symbols,
    edges: symbols + (await count(db, "index_edges")),
  };
}

async function count(db: Db, table: "index_symbols" | "index_edges"): Promise<number> {
  const { rows } = await db
    .selectFrom(table)
    .select(({ fn }) => fn.countAll().as("rows"))
    .executeTakeFirstOrThrow();
  return Number(rows);
}
