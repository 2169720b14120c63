import { sha256 } from "../model/hash.ts";
import type { Lineage } from "../model/shapes.ts";
import { damagedError } from "./contents.ts";
import { compiledOnce, insertRows, takeNumbers } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

/** What a revision's hash covers. */
export interface RevisionBody {
  tree: string;
  parents: string[];
  agent: string;
  intent: string;
  time: string;
  lineage: Omit<Lineage, "prompt">;
}

export interface NewRevision extends RevisionBody {
  operation: string;
  /** A tree that gives, per file, the ids of symbols that are not where they were born. */
  identities: string;
  /** The revisions that this one inverts. */
  undoes: string[];
}

export interface StoredRevision extends NewRevision {
  hash: string;
  /** Greater than its parents'. */
  sequence: number;
  /** Set for a revision that mirrors a git commit, which is named from this instead of from its body. */
  gitHash?: string;
}

export function mirrorName(gitHash: string): string {
  return sha256(`git ${gitHash}`);
}

export function revisionHash(revision: RevisionBody & { gitHash?: string }): string {
  if (revision.gitHash) return mirrorName(revision.gitHash);
  const { tree, parents, agent, intent, time, lineage } = revision;
  const { model, run_id, trace_id, tokens, cost_usd } = lineage;
  return sha256(
    JSON.stringify(["revision", tree, parents, agent, intent, time, { model, run_id, trace_id, tokens, cost_usd }]),
  );
}

/** All but the raw commit, which walks through history have no use for. */
const COLUMNS = [
  "hash",
  "sequence",
  "tree",
  "parents",
  "agent_id",
  "intent",
  "time",
  "lineage",
  "operation",
  "identities",
  "undoes",
  "git_hash",
] as const;

function fromRow(row: Omit<Tables["revisions"], "git_commit">): StoredRevision {
  return {
    hash: row.hash,
    sequence: row.sequence,
    tree: row.tree,
    parents: JSON.parse(row.parents),
    agent: row.agent_id,
    intent: row.intent,
    time: row.time,
    lineage: JSON.parse(row.lineage),
    operation: row.operation,
    identities: row.identities,
    undoes: JSON.parse(row.undoes),
    gitHash: row.git_hash ?? undefined,
  };
}

/** With a `commit`, the revision mirrors it. */
export async function storeRevision(
  db: Db,
  revision: NewRevision,
  commit?: { hash: string; bytes: Uint8Array },
): Promise<StoredRevision> {
  const hash = revisionHash({ ...revision, gitHash: commit?.hash });
  const row = {
    hash,
    sequence: await takeNumbers(db, "revision"),
    tree: revision.tree,
    parents: JSON.stringify(revision.parents),
    agent_id: revision.agent,
    intent: revision.intent,
    time: revision.time,
    lineage: JSON.stringify(revision.lineage),
    operation: revision.operation,
    identities: revision.identities,
    undoes: JSON.stringify(revision.undoes),
    git_hash: commit?.hash ?? null,
    git_commit: commit?.bytes ?? null,
  };
  await insertRows(db, "revisions", [row], "skip");
  const stored = await readRevision(db, hash);
  if (revisionHash(stored) !== hash) throw damagedError(`revision ${hash} did not read back as written`);
  return stored;
}

const revisionRows = compiledOnce((db, [hash]: [string]) =>
  db.selectFrom("revisions").select(COLUMNS).where("hash", "=", hash),
);

const headRows = compiledOnce((db, [branch]: [string]) =>
  db
    .selectFrom("revisions")
    .select(COLUMNS)
    .where("hash", "=", db.selectFrom("branches").select("revision").where("name", "=", branch)),
);

export async function findStoredRevision(db: Db, hash: string): Promise<StoredRevision | undefined> {
  return (await revisionRows(db, [hash])).map(fromRow)[0];
}

export async function readRevision(db: Db, hash: string): Promise<StoredRevision> {
  const revision = await findStoredRevision(db, hash);
  if (!revision) throw damagedError(`revision ${hash} is missing`);
  return revision;
}

/** Undefined when the branch or its head is missing. */
export async function findHead(db: Db, branch: string): Promise<StoredRevision | undefined> {
  return (await headRows(db, [branch])).map(fromRow)[0];
}

/**
 * Gives a mirror the parents that have been imported since, which are outside its hash. It and its descendants are
 * numbered anew where they must be, to stay above their parents.
 */
export async function setParents(db: Db, mirror: StoredRevision, parents: readonly StoredRevision[]): Promise<void> {
  const list = JSON.stringify(parents.map(({ hash }) => hash));
  await db.updateTable("revisions").set({ parents: list }).where("hash", "=", mirror.hash).execute();
  if (parents.every(({ sequence }) => sequence < mirror.sequence)) return;
  const later = await db
    .selectFrom("revisions")
    .select(["hash", "sequence", "parents"])
    .where("sequence", ">=", mirror.sequence)
    .orderBy("sequence")
    .execute();
  const lifted = new Set<string>();
  for (const { hash, sequence: old, parents: own } of later) {
    if (hash !== mirror.hash && !JSON.parse(own).some((parent: string) => lifted.has(parent))) continue;
    lifted.add(hash);
    const sequence = await takeNumbers(db, "revision");
    for (const table of ["revisions", "changes", "unlanded"] as const)
      await db.updateTable(table).set({ sequence }).where("sequence", "=", old).execute();
  }
}

export async function revisionsWithPrefix(
  db: Db,
  prefix: string,
  column: "hash" | "git_hash" = "hash",
): Promise<StoredRevision[]> {
  const rows = await db
    .selectFrom("revisions")
    .select(COLUMNS)
    .where(column, ">=", prefix)
    .where(column, "<", `${prefix}g`)
    .orderBy(column)
    .limit(10)
    .execute();
  return rows.map(fromRow);
}

const pageRows = compiledOnce((db, [below, count]: [number, number]) =>
  db.selectFrom("revisions").select(COLUMNS).where("sequence", "<=", below).orderBy("sequence", "desc").limit(count),
);

/** Every revision numbered `sequence` or lower, on any branch, children before parents. */
export async function* newestFirst(db: Db, sequence = Number.MAX_SAFE_INTEGER): AsyncGenerator<StoredRevision> {
  for (let below = sequence, page = 16; ; page = Math.min(page * 4, 1024)) {
    const rows = await pageRows(db, [below, page]);
    for (const row of rows) yield fromRow(row);
    const last = rows.at(-1);
    if (!last || rows.length < page) return;
    below = last.sequence - 1;
  }
}
