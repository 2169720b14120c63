// Writing a universe's objects into a git repository. No ref moves here.
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { unique } from "../model/collections.ts";
import { type GitObject, type ObjectType, parseTree } from "../universe/mirror/git-objects.ts";
import type { Universe } from "../universe/universe.ts";
import { afterWhatTheyNeed } from "./order.ts";
import { git } from "./program.ts";
import { findObjects, openRepository, type Repository } from "./repository.ts";

const PACKED_TYPES: Record<ObjectType, number> = { commit: 1, tree: 2, blob: 3, tag: 4 };
/** As in git's own fetch, fewer objects than this are not worth a pack of their own. */
const WORTH_A_PACK = 100;
const MOST_PACK_BYTES = 32_000_000;

function packEntry({ type, bytes }: GitObject): Buffer {
  const header = [(PACKED_TYPES[type] << 4) | (bytes.length & 15)];
  for (let left = Math.floor(bytes.length / 16); left > 0; left = Math.floor(left / 128)) header.push(left & 127);
  const continued = header.map((byte, at) => (at < header.length - 1 ? byte | 128 : byte));
  return Buffer.concat([Buffer.from(continued), deflateSync(bytes, { level: 1 })]);
}

/**
 * Hands objects to git in packs. Each is added after all that it names, so that after an interruption any object that
 * the repository has is whole, and can be skipped.
 */
export class ObjectWriter {
  private readonly universe: Universe;
  private readonly repository: Repository;
  private readonly seen = new Set<string>();
  private entries: Buffer[] = [];
  private size = 0;

  constructor(universe: Universe, repository: Repository) {
    this.universe = universe;
    this.repository = repository;
  }

  /** Those of `hashes` that the repository lacks and that were not asked about before. */
  async missing(hashes: readonly string[]): Promise<string[]> {
    const unseen = unique(hashes).filter((hash) => !this.seen.has(hash));
    for (const hash of unseen) this.seen.add(hash);
    // Git claims to have the empty tree whether or not it does, which is harmless but for its own fsck.
    const found = await findObjects(this.repository, unseen);
    return unseen.filter((hash) => !found.get(hash)?.size);
  }

  async *read(hashes: readonly string[]): AsyncGenerator<[string, GitObject]> {
    for (let at = 0; at < hashes.length; ) {
      const objects = await this.universe.readGitObjects({ hashes: hashes.slice(at, at + 1000) });
      for (const object of objects) yield [hashes[at++] ?? "", object];
    }
  }

  /** Adds trees with all that they hold. */
  async addTrees(hashes: readonly string[]): Promise<void> {
    const trees = new Map<string, { object: GitObject; inner: string[] }>();
    for (let level = await this.missing(hashes); level.length > 0; ) {
      for await (const [hash, object] of this.read(level)) {
        if (object.type === "tree") trees.set(hash, { object, inner: this.namedBy(object) });
        else await this.add([object]);
      }
      level = await this.missing(level.flatMap((hash) => trees.get(hash)?.inner ?? []));
    }
    const ordered = afterWhatTheyNeed(trees.keys(), (hash) => trees.get(hash)?.inner ?? []);
    await this.add(ordered.flatMap((hash) => trees.get(hash)?.object ?? []));
  }

  private namedBy({ bytes }: GitObject): string[] {
    return parseTree(this.repository.format, bytes).flatMap(({ kind, hash }) => (kind === "submodule" ? [] : [hash]));
  }

  async add(objects: readonly GitObject[]): Promise<void> {
    for (const entry of objects.map(packEntry)) {
      this.entries.push(entry);
      this.size += entry.length;
    }
    if (this.size > MOST_PACK_BYTES) await this.flush();
  }

  async flush(): Promise<void> {
    const { entries, repository } = this;
    if (entries.length === 0) return;
    [this.entries, this.size] = [[], 0];
    const header = Buffer.from("PACK\0\0\0\x02\0\0\0\0", "latin1");
    header.writeUInt32BE(entries.length, 8);
    const pack = Buffer.concat([header, ...entries]);
    const input = Buffer.concat([pack, createHash(repository.format).update(pack).digest()]);
    await git(repository.folder, entries.length < WORTH_A_PACK ? ["unpack-objects", "-q"] : ["index-pack", "--stdin"], {
      input,
    });
  }
}

/** Writes a revision's files into the repository's objects, and gives git's hash for their tree. */
export async function writeTree(universe: Universe, folder: string, revision: string): Promise<string> {
  const repository = await openRepository(folder);
  const tree = await universe.gitTreeOf({ format: repository.format, revision });
  const writer = new ObjectWriter(universe, repository);
  await writer.addTrees([tree]);
  await writer.flush();
  return tree;
}
