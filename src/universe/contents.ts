import type { Entry, FileKind } from "../model/files.ts";
import { sha256 } from "../model/hash.ts";
import { readContents, storedContents } from "../store/contents.ts";
import type { Db } from "../store/schema.ts";

/** The stored contents, and those that a request has brought or made and that are not stored yet. */
export class Contents {
  private readonly db: Db;
  private readonly drafts: Map<string, Uint8Array>;
  /** An edit reads its file several times. */
  private lastStored?: { hash: string; bytes: Uint8Array };

  constructor(db: Db, drafts: Map<string, Uint8Array>) {
    this.db = db;
    this.drafts = drafts;
  }

  draft(content: Uint8Array | string, kind: FileKind = "file"): Entry {
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    const hash = sha256(bytes);
    this.drafts.set(hash, bytes);
    return { kind, hash };
  }

  /** The bytes of a file; none for one that is absent. */
  async read(entry: Entry | undefined): Promise<Uint8Array> {
    if (!entry || entry.kind === "submodule") return new Uint8Array();
    if (this.lastStored?.hash === entry.hash) return this.lastStored.bytes;
    const bytes = (await this.readAll([entry.hash])).get(entry.hash) ?? new Uint8Array();
    if (!this.drafts.has(entry.hash)) this.lastStored = { hash: entry.hash, bytes };
    return bytes;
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
