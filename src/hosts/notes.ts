// What one process of an agent leaves for the next: small JSON files. They are no record. Losing one loses no code,
// so they are not flushed, and a damaged one counts as missing. A sandboxed shell can read them without any lock.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCode } from "../model/errors.ts";
import { shortHash } from "../model/hash.ts";
import { writeWhole } from "../model/write-whole.ts";
import type { Location } from "../workspace/location.ts";

const KEPT_MS = 7 * 24 * 3600_000;

/** Beside the universe, so that every worktree of a repository knows the same agents. */
export const notesFolder = ({ universeFile }: Location): string => join(dirname(universeFile), "agents");

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (systemCode(error) === "ENOENT") return [];
    throw error;
  }
}

/** The notes of one kind and one owner, by key. With no owner, `all` gives everyone's. */
export class Notes<Note> {
  private readonly folder: string;
  private readonly prefix: string;

  constructor(folder: string, kind: string, owner?: string) {
    this.folder = folder;
    this.prefix = owner === undefined ? `${kind}-` : `${kind}-${shortHash(owner)}-`;
  }

  get(key: string): Note | undefined {
    return this.read(this.fileOf(key));
  }

  all(): Note[] {
    return this.files().flatMap((file) => this.read(file) ?? []);
  }

  put(key: string, note: Note): void {
    mkdirSync(this.folder, { recursive: true });
    writeWhole(this.fileOf(key), JSON.stringify(note), { mode: 0o600 });
  }

  delete(key: string): void {
    rmSync(this.fileOf(key), { force: true });
  }

  clear(): void {
    for (const file of this.files()) rmSync(file, { force: true });
  }

  private fileOf(key: string): string {
    return join(this.folder, `${this.prefix}${shortHash(key)}.json`);
  }

  private files(): string[] {
    return namesIn(this.folder).flatMap((name) => (name.startsWith(this.prefix) ? join(this.folder, name) : []));
  }

  private read(file: string): Note | undefined {
    try {
      return JSON.parse(readFileSync(file, "utf8"));
    } catch (error) {
      if (error instanceof SyntaxError || systemCode(error) === "ENOENT") return undefined;
      throw error;
    }
  }
}

/** Clears away what sessions that were killed have left. */
export function dropOldNotes(folder: string): void {
  for (const file of namesIn(folder).map((name) => join(folder, name))) {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > KEPT_MS) rmSync(file, { force: true });
  }
}
