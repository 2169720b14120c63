import { compareText, groupBy } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { type Entry, type FileChange, type FileEntry, type FileKind, sameEntry } from "../model/files.ts";
import { sha256 } from "../model/hash.ts";
import { damagedError } from "./contents.ts";
import type { Kept } from "./memory.ts";
import { compiledOnce, insertRows, pack, unpack } from "./rows.ts";
import type { Db } from "./schema.ts";

export interface TreeEntry {
  kind: FileKind | "folder";
  hash: string;
}
export type Folder = ReadonlyMap<string, TreeEntry>;

/** A path and its new entry; undefined removes it. */
export type TreeEdit = readonly [path: string, entry: Entry | undefined];

function encode(folder: Folder): string {
  const entries = [...folder].sort(([left], [right]) => compareText(left, right));
  return JSON.stringify(entries.map(([name, { kind, hash }]) => [name, kind, hash]));
}

export const treeHash = (folder: Folder): string => sha256(encode(folder));

export const EMPTY_TREE = treeHash(new Map());

const treeRows = compiledOnce((db, [tree]: [string]) => db.selectFrom("trees").selectAll().where("hash", "=", tree));

async function readIntactBytes(db: Db, tree: string): Promise<Uint8Array | undefined> {
  const [row] = await treeRows(db, [tree]);
  const bytes = row && unpack(row.codec, row.entries);
  return bytes && sha256(bytes) === tree ? bytes : undefined;
}

/** Undefined when the tree is missing or does not match its hash. */
export async function readIntactFolder(db: Db, tree: string): Promise<Folder | undefined> {
  if (tree === EMPTY_TREE) return new Map();
  const bytes = await readIntactBytes(db, tree);
  if (!bytes) return undefined;
  const entries: [string, TreeEntry["kind"], string][] = JSON.parse(Buffer.from(bytes).toString());
  return new Map(entries.map(([name, kind, hash]) => [name, { kind, hash }]));
}

/** Stores folders by their hashes, and reads each back. */
export async function storeFolders(db: Db, folders: ReadonlyMap<string, Folder>, tightly = false): Promise<void> {
  const rows = [...folders].flatMap(([hash, folder]) => {
    const { codec, bytes } = pack(Buffer.from(encode(folder)), tightly);
    return folder.size === 0 ? [] : [{ hash, codec, entries: bytes }];
  });
  await insertRows(db, "trees", rows, "skip");
  await Promise.all(
    rows.map(async ({ hash }) => {
      if (!(await readIntactBytes(db, hash))) throw damagedError(`tree ${hash} did not read back as written`);
    }),
  );
}

const asFile = (entry: TreeEntry | undefined): Entry | undefined =>
  entry && entry.kind !== "folder" ? { kind: entry.kind, hash: entry.hash } : undefined;
const asTree = (entry: TreeEntry | undefined): string => (entry?.kind === "folder" ? entry.hash : EMPTY_TREE);

const BYTES_PER_ENTRY = 200;

/** Reads trees, and makes new ones in memory until `store` is called. Work is in proportion to what differs. */
export class Trees {
  private readonly db: Db;
  private readonly drafts: Map<string, Folder>;
  private readonly read = new Map<string, Folder>();
  private readonly kept?: Kept<Folder>;

  constructor(db: Db, drafts: Map<string, Folder>, kept?: Kept<Folder>) {
    this.kept = kept;
    this.db = db;
    this.drafts = drafts;
  }

  async entry(tree: string, path: string): Promise<Entry | undefined> {
    return asFile(await this.lookUp(tree, path));
  }

  /** Whether `path` is a file or a folder. */
  async has(tree: string, path: string): Promise<boolean> {
    return (await this.lookUp(tree, path)) !== undefined;
  }

  async list(tree: string): Promise<FileEntry[]> {
    return (await this.diff(EMPTY_TREE, tree)).flatMap(({ path, after }) => (after ? [{ path, ...after }] : []));
  }

  async diff(before: string, after: string, prefix = "", changes: FileChange[] = []): Promise<FileChange[]> {
    if (before === after) return changes;
    const left = await this.folder(before);
    const right = await this.folder(after);
    const differing = [...right.keys()].filter((name) => {
      const [one, other] = [left.get(name), right.get(name)];
      return one?.hash !== other?.hash || one?.kind !== other?.kind;
    });
    for (const name of [...differing, ...[...left.keys()].filter((one) => !right.has(one))].sort(compareText)) {
      const change = { path: prefix + name, before: asFile(left.get(name)), after: asFile(right.get(name)) };
      if (!sameEntry(change.before, change.after)) changes.push(change);
      await this.diff(asTree(left.get(name)), asTree(right.get(name)), `${prefix}${name}/`, changes);
    }
    return changes;
  }

  /** Refuses edits that would leave a file and a folder with one name. */
  async update(tree: string, edits: readonly TreeEdit[], prefix = ""): Promise<string> {
    if (edits.length === 0) return tree;
    const folder = new Map(await this.folder(tree));
    for (const [name, group] of groupBy(edits, ([path]) => path.slice(prefix.length).split("/", 1)[0] ?? "")) {
      const path = prefix + name;
      const own = group.findLast(([one]) => one === path);
      const file = own ? own[1] : asFile(folder.get(name));
      const inner = await this.update(
        asTree(folder.get(name)),
        group.filter(([one]) => one !== path),
        `${path}/`,
      );
      if (file && inner !== EMPTY_TREE) {
        throw new CosmError("conflict", `${path} would be both a file and a folder`, "Rename one of the two.", {
          path,
        });
      }
      if (file) folder.set(name, { kind: file.kind, hash: file.hash });
      else if (inner === EMPTY_TREE) folder.delete(name);
      else folder.set(name, { kind: "folder", hash: inner });
    }
    const hash = treeHash(folder);
    this.drafts.set(hash, folder);
    return hash;
  }

  /** Stores the new folders of `tree`, and reads each back. */
  async store(tree: string): Promise<void> {
    const fresh = new Map<string, Folder>();
    const gather = (hash: string): void => {
      const folder = this.drafts.get(hash);
      if (!folder || fresh.has(hash)) return;
      for (const entry of folder.values()) if (entry.kind === "folder") gather(entry.hash);
      fresh.set(hash, folder);
    };
    gather(tree);
    await storeFolders(this.db, fresh);
    for (const [hash, folder] of fresh) this.keep(hash, folder);
  }

  private async lookUp(tree: string, path: string): Promise<TreeEntry | undefined> {
    let entry: TreeEntry | undefined = { kind: "folder", hash: tree };
    for (const name of path.split("/")) entry = (await this.folder(asTree(entry))).get(name);
    return entry;
  }

  async folder(tree: string): Promise<Folder> {
    const atHand = this.drafts.get(tree) ?? this.read.get(tree);
    if (atHand) return atHand;
    const folder = this.kept?.get(tree) ?? (await readIntactFolder(this.db, tree));
    if (!folder) throw damagedError(`tree ${tree} is missing or does not match its hash`);
    this.read.set(tree, folder);
    this.keep(tree, folder);
    return folder;
  }

  private keep(tree: string, folder: Folder): void {
    this.kept?.set(tree, folder, folder.size * BYTES_PER_ENTRY);
  }
}
