// Making a universe of rows that a stranger has sent.
import { CosmError } from "../../model/errors.ts";
import { assertSafePath } from "../../model/safe-path.ts";
import { readRevision } from "../../store/revisions.ts";
import { readMeta, writeMeta } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
import type { Store } from "../../store/store.ts";
import { type Folder, Trees, treeHash } from "../../store/trees.ts";
import { fsck } from "../care/fsck.ts";
import { reindex } from "../indexing.ts";
import { allBranches } from "../refs.ts";
import { Snapshot } from "../snapshot.ts";

/** What the receiver works out for itself, or has no use for. */
export const UNSENT_TABLES: readonly (keyof Tables)[] = [
  "analyses",
  "word_lists",
  "index_files",
  "index_symbols",
  "index_edges",
  "index_keys",
  "index_flaws",
  "lease_waiters",
  // A server takes these only from a verifier or an admin.
  "evidence",
  "gate_approvals",
  "landing_queue",
  "queue_claim",
];

/** Folders that hold each other twice over make a tree of any size from a few rows. */
const MOST_FILES = 5_000_000;
const KINDS = ["file", "executable", "link", "submodule", "folder"];

export function unsoundError(reason: string): CosmError {
  return new CosmError("invalid", `The server refuses what was sent: ${reason}`, "Check it here: cosm fsck");
}

/** Refuses trees that cosm would not have made, or whose files could not safely be written. */
export class TreeCheck {
  private readonly trees: Trees;
  private readonly counts = new Map<string, number>();

  constructor(trees: Trees) {
    this.trees = trees;
  }

  /** Gives its number of files. */
  async check(tree: string): Promise<number> {
    const known = this.counts.get(tree);
    if (known !== undefined) return known;
    const folder = await this.trees.folder(tree);
    assertWellFormed(tree, folder);
    let count = 0;
    for (const { kind, hash } of folder.values()) count += kind === "folder" ? await this.check(hash) : 1;
    if (count > MOST_FILES) throw unsoundError(`a revision has over ${MOST_FILES} files`);
    this.counts.set(tree, count);
    return count;
  }

  /** Old revisions are kept as git or a user made them. What a clone would write is held to more. */
  async checkHead(tree: string): Promise<void> {
    await this.check(tree);
    for (const { path } of await this.trees.list(tree)) assertSafePath(path);
  }
}

function assertWellFormed(tree: string, folder: Folder): void {
  const isSound = [...folder].every(
    ([name, { kind, hash }]) => typeof name === "string" && KINDS.includes(kind) && /^[0-9a-f]{40,64}$/.test(hash),
  );
  if (!isSound || treeHash(folder) !== tree) throw unsoundError(`tree ${tree} is malformed`);
}

async function checkTrees(db: Db): Promise<void> {
  const check = new TreeCheck(new Trees(db, new Map()));
  for (const { tree, identities } of await db.selectFrom("revisions").select(["tree", "identities"]).execute())
    for (const one of [tree, identities]) await check.check(one);
  for (const { revision } of await allBranches(db)) await check.checkHead((await readRevision(db, revision)).tree);
}

/** Everything that walks down a stack expects to end at the trunk. */
async function checkStacks(db: Db): Promise<void> {
  const parents = new Map((await allBranches(db)).map(({ name, parent }) => [name, parent]));
  for (const name of parents.keys()) {
    const seen = new Set<string>();
    for (let at: string | null | undefined = name; typeof at === "string"; at = parents.get(at)) {
      if (seen.has(at)) throw unsoundError(`the branch ${name} is stacked on itself`);
      seen.add(at);
    }
  }
}

/** Checks every hash and link, builds the index anew, and writes `meta`. */
export async function admit(store: Store, meta: Record<string, string>): Promise<void> {
  try {
    const [problem] = (await fsck(store, { skipIndex: true })).problems;
    if (problem) throw unsoundError(problem.message);
    await store.read(async (db) => {
      await checkStacks(db);
      await checkTrees(db);
    });
    await store.write(async (db) => {
      for (const key of (await readMeta(db)).keys())
        if (key.startsWith("index.")) await db.deleteFrom("meta").where("key", "=", key).execute();
      for (const [key, value] of Object.entries(meta)) await writeMeta(db, key, value);
      await reindex(await Snapshot.open(db));
    });
  } catch (error) {
    // Columns that should hold JSON of some shape, and do not.
    const isMisshapen = error instanceof SyntaxError || error instanceof TypeError || error instanceof RangeError;
    throw isMisshapen ? unsoundError(error.message) : error;
  }
}
