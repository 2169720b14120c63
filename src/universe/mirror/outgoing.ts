// Revisions as git's objects. Nothing here depends on the time or the place, so every export gives the same hashes.
import { batchesBySize, unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { brief } from "../../model/text.ts";
import { damagedError } from "../../store/contents.ts";
import { type GitName, gitHashesOf, readGitNames, readKeptObjects } from "../../store/git-names.ts";
import { newestFirst, readRevision, type StoredRevision } from "../../store/revisions.ts";
import { describeRevisions } from "../history/log.ts";
import type { Snapshot } from "../snapshot.ts";
import {
  DIGITS,
  encodeCommit,
  encodeTree,
  formatOf,
  type GitObject,
  type GitTreeEntry,
  gitHashOf,
  type ObjectFormat,
  parseCommit,
} from "./git-objects.ts";
import type { ExportRequest, PlannedCommit } from "./index.ts";
import { missingObjectError } from "./intake.ts";
import { commitMessageOf, readMessage } from "./trailers.ts";

function assertFormat(format: ObjectFormat, gitHash: string, what: string): void {
  if (gitHash.length === DIGITS[format]) return;
  const hint = `Use a repository made with: git init --object-format=${formatOf(gitHash)}`;
  throw new CosmError("invalid", `${what} has a ${formatOf(gitHash)} hash, and this repository uses ${format}`, hint);
}

/** Works out git's hashes for trees, reading only what git has no name for yet. */
export class GitNamer {
  /** The names that had to be worked out. They must be stored before their objects can be read. */
  readonly fresh: GitName[] = [];
  private readonly snapshot: Snapshot;
  private readonly format: ObjectFormat;
  private readonly known = { blob: new Map<string, string>(), tree: new Map<string, string>() };

  constructor(snapshot: Snapshot, format: ObjectFormat) {
    this.snapshot = snapshot;
    this.format = format;
  }

  async treeName(tree: string): Promise<string> {
    await this.lookUp("tree", [tree]);
    return this.known.tree.get(tree) ?? this.note("tree", tree, await this.treeBytes(tree));
  }

  async treeBytes(tree: string): Promise<Uint8Array> {
    const folder = [...(await this.snapshot.trees.folder(tree))];
    const hashesOf = (...kinds: string[]): string[] =>
      folder.flatMap(([, { kind, hash }]) => (kinds.includes(kind) ? [hash] : []));
    await this.lookUp("tree", hashesOf("folder"));
    await this.nameBlobs(hashesOf("file", "executable", "link"));
    const entries: GitTreeEntry[] = [];
    for (const [name, { kind, hash }] of folder) {
      if (kind === "submodule") assertFormat(this.format, hash, `The submodule ${name}`);
      const ofFile = kind === "submodule" ? hash : (this.known.blob.get(hash) ?? "");
      entries.push({ name, kind, hash: kind === "folder" ? await this.treeName(hash) : ofFile });
    }
    return encodeTree(entries);
  }

  private async nameBlobs(hashes: readonly string[]): Promise<void> {
    const { contents } = this.snapshot;
    await this.lookUp("blob", hashes);
    const unnamed = unique(hashes).filter((hash) => !this.known.blob.has(hash));
    const sizes = await contents.sizes(unnamed);
    for (const batch of batchesBySize(unnamed, (hash) => sizes.get(hash) ?? 0))
      for (const [hash, bytes] of await contents.readAll(batch)) this.note("blob", hash, bytes);
  }

  private async lookUp(type: "blob" | "tree", hashes: readonly string[]): Promise<void> {
    const wanted = hashes.filter((hash) => !this.known[type].has(hash));
    for (const [hash, gitHash] of await gitHashesOf(this.snapshot.db, type, DIGITS[this.format], wanted))
      this.known[type].set(hash, gitHash);
  }

  private note(type: "blob" | "tree", hash: string, bytes: Uint8Array): string {
    const gitHash = gitHashOf(this.format, { type, bytes });
    this.known[type].set(hash, gitHash);
    this.fresh.push({ gitHash, type, hash });
    return gitHash;
  }
}

async function withAncestors({ db }: Snapshot, heads: readonly string[]): Promise<StoredRevision[]> {
  for (const head of heads) await readRevision(db, head);
  const wanted = new Set(heads);
  const found: StoredRevision[] = [];
  for await (const revision of newestFirst(db)) {
    if (wanted.size === 0) break;
    if (!wanted.delete(revision.hash)) continue;
    for (const parent of revision.parents) wanted.add(parent);
    found.push(revision);
  }
  return found.reverse();
}

/** The commit for each revision and for all that it descends from, parents first. */
export async function planCommits(
  snapshot: Snapshot,
  namer: GitNamer,
  { format, revisions: heads, prompts, exported = [] }: ExportRequest,
): Promise<PlannedCommit[]> {
  const revisions = await withAncestors(snapshot, heads);
  const own = await describeRevisions(
    snapshot.db,
    revisions.filter(({ gitHash }) => !gitHash),
  );
  const described = new Map(own.map((one) => [one.revision, one]));
  const imported = await gitHashesOf(snapshot.db, "commit", DIGITS[format], [...described.keys()]);
  const shapeOf = (revision: string | undefined, tree: string, parents: string[]): string =>
    [revision, tree, ...parents].join();
  const inTarget = new Map(
    exported.map((bytes) => {
      const { message, tree, parents } = parseCommit(bytes);
      return [shapeOf(readMessage(message).revision, tree, parents), bytes];
    }),
  );
  const plan = new Map<string, PlannedCommit>();
  for (const { hash: revision, gitHash = imported.get(revision), ...body } of revisions) {
    if (gitHash) {
      assertFormat(format, gitHash, `Revision ${brief(revision)}`);
      plan.set(revision, { revision, gitHash });
      continue;
    }
    const tree = await namer.treeName(body.tree);
    const parents = body.parents.map((parent) => plan.get(parent)?.gitHash ?? "");
    const message = commitMessageOf([described.get(revision) ?? []].flat(), { prompts, isExport: true });
    const bytes =
      inTarget.get(shapeOf(revision, tree, parents)) ??
      encodeCommit({ tree, parents, author: body.agent, time: body.time, message });
    plan.set(revision, { revision, gitHash: gitHashOf(format, { type: "commit", bytes }), bytes });
  }
  return [...plan.values()];
}

const MOST_ANSWER_BYTES = 16_000_000;

/** In the order of `gitHashes`, each checked against its hash. It stops early rather than hold too much. */
export async function readObjects(snapshot: Snapshot, gitHashes: readonly string[]): Promise<GitObject[]> {
  const format = formatOf(gitHashes[0] ?? "");
  const namer = new GitNamer(snapshot, format);
  const names = await readGitNames(snapshot.db, gitHashes);
  const isMade = (gitHash: string): boolean => ["blob", "tree"].includes(names.get(gitHash)?.type ?? "");
  const kept = await readKeptObjects(
    snapshot.db,
    gitHashes.filter((gitHash) => !isMade(gitHash)),
  );
  const objects: GitObject[] = [];
  let size = 0;
  for (const gitHash of gitHashes) {
    const { type, hash = "" } = names.get(gitHash) ?? {};
    let object = kept.get(gitHash) as GitObject | undefined;
    if (type === "blob") object = { type, bytes: await snapshot.contents.read({ kind: "file", hash }) };
    if (type === "tree") object = { type, bytes: await namer.treeBytes(hash) };
    if (!object) throw missingObjectError(gitHash);
    if (gitHashOf(format, object) !== gitHash) throw damagedError(`git object ${gitHash} does not match its hash`);
    objects.push(object);
    size += object.bytes.length;
    if (size > MOST_ANSWER_BYTES) break;
  }
  return objects;
}
