import type { Entry, FileKind } from "../model/files.ts";
import { sha256 } from "../model/hash.ts";
import { type NewContent, readContents, storeContents, storedContents } from "../store/contents.ts";
import type { Kept } from "../store/memory.ts";
import type { Db } from "../store/schema.ts";

/** The stored contents, and those that a request has brought or made and that are not stored yet. */
export class Contents {
  private readonly db: Db;
  private readonly drafts: Map<string, Uint8Array>;
  private readonly kept?: Kept<Uint8Array>;
  private readonly written = new Set<string>();
  /** An edit reads its file several times. */
  private lastStored?: { hash: string; bytes: Uint8Array };

  constructor(db: Db, drafts: Map<string, Uint8Array>, kept?: Kept<Uint8Array>) {
    this.kept = kept;
    this.db = db;
    this.drafts = drafts;
  }

  draft(content: Uint8Array | string, kind: FileKind = "file"): Entry {
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    const hash = sha256(bytes);
    this.drafts.set(hash, bytes);
    if (typeof content === "string" && this.kept) this.written.add(hash);
    return { kind, hash };
  }

  /** Whether this transaction made the text. It is most likely new, and not worth a trip to ask for its analysis. */
  wasWritten(hash: string): boolean {
    return this.written.has(hash);
  }

  /** The bytes of a file; none for one that is absent. */
  async read(entry: Entry | undefined): Promise<Uint8Array> {
    if (!entry || entry.kind === "submodule") return new Uint8Array();
    if (this.lastStored?.hash === entry.hash) return this.lastStored.bytes;
    const bytes = this.kept?.get(entry.hash) ?? (await this.readAll([entry.hash])).get(entry.hash) ?? new Uint8Array();
    if (this.drafts.has(entry.hash)) return bytes;
    this.lastStored = { hash: entry.hash, bytes };
    this.kept?.set(entry.hash, bytes, bytes.length);
    return bytes;
  }

  /** The next request is likely to read what this one writes. */
  async store(contents: readonly NewContent[]): Promise<void> {
    await storeContents(this.db, contents);
    // A copy, since the bytes may be a small part of a large request.
    for (const { hash, bytes } of contents) this.kept?.set(hash, Buffer.from(bytes), bytes.length);
  }

  async readAll(hashes: readonly string[]): Promise<Map<string, Uint8Array>> {
    return this.overDrafts(hashes, readContents, (bytes) => bytes);
  }

  /** Leaves out the contents that are not at hand. */
  async sizes(hashes: readonly string[]): Promise<Map<string, number>> {
    return this.overDrafts(hashes, storedContents, (bytes) => bytes.length);
  }

  private async overDrafts<Value>(
    hashes: readonly string[],
    ofStored: (db: Db, hashes: string[]) => Promise<Map<string, Value>>,
    ofDraft: (bytes: Uint8Array) => Value,
  ): Promise<Map<string, Value>> {
    const values = await ofStored(
      this.db,
      hashes.filter((hash) => !this.drafts.has(hash)),
    );
    for (const hash of hashes) {
      const bytes = this.drafts.get(hash);
      if (bytes) values.set(hash, ofDraft(bytes));
    }
    return values;
  }
}
