// What a workspace remembers between commands, in a small SQLite file of its own.
import { join } from "node:path";
import type { Database } from "better-sqlite3";
import { asCosmError, CosmError } from "../model/errors.ts";
import { type Entry, sameEntry } from "../model/files.ts";
import { beginImmediate, openSqlite } from "../model/sqlite-file.ts";
import { Turns } from "../model/turns.ts";
import type { FileConflict, FileMove, GitHead } from "../universe/requests.ts";
import type { Stamp } from "./disk.ts";
import { STATE_FILE } from "./location.ts";

const FORMAT = 1;

export interface FileState {
  path: string;
  /** What the workspace's revision has. */
  wanted?: Entry;
  /** The recorded file that the one on disk is based on. It is `wanted` unless the file could not follow. */
  base?: Entry;
  /** What was on disk when its times were `stamp`. */
  disk?: Entry;
  stamp?: Stamp;
}

/** A replacement of a file that has begun. `id` is in the names of the two files that it makes beside the target. */
export interface PendingWrite {
  id: string;
  path: string;
  before?: Entry;
  after?: Entry;
  base?: Entry;
}

/** Where a git checkout was when cosm last looked. */
export interface GitFacts {
  /** The branch that stands for git's. The workspace is on it, unless `cosm switch` has taken it elsewhere. */
  branch: string;
  head?: GitHead;
  /** The revision of HEAD's commit. */
  commit?: string;
  /** The length of HEAD's reflog. */
  logBytes?: number;
  /** The files in which shelved revisions were last looked for. */
  examined?: string;
}

export interface Facts {
  name: string;
  root: string;
  branch: string;
  revision: string;
  /** For a workspace of another folder's universe. */
  universe?: { absolute: string; relative: string };
  /** Set once the universe is on a server: some of the revisions that the workspace has been at, newest first. */
  trail?: string[];
  /** That of the attachment under which a git checkout joined. */
  site?: string;
  /** The folders of a partial clone. */
  only?: string[];
  userIgnoreFile?: string;
  git?: GitFacts;
  /** A checkout has asked for its branch's head, and is to go there even if it dies first. */
  takesIn?: true;
  /** What was linked or copied in from the workspace that this one was made from; a copied file has its hash. */
  borrowed?: Record<string, string>;
  /** The revision at which the unrecorded work began. */
  since?: string;
  /** A write that was sent, and whose receipt has not been acted on in full. */
  request?: string;
  pending?: PendingWrite[];
  /** The revision that a sync is merging in, until its conflicts are settled. */
  merging?: string;
  /** What that sync has done to the files. */
  incoming?: FileMove[];
  conflicts?: (FileConflict & { isResolved?: boolean })[];
}

/** Nearly always `base` and `disk` are what is wanted, and are then left out. */
type FileRow = [path: string, wanted: Entry | null, stamp: Stamp | null, base?: Entry | null, disk?: Entry | null];

function rowOf({ path, wanted, base, disk, stamp }: FileState): FileRow {
  const bare = (entry: Entry | undefined): Entry | null => (entry ? { kind: entry.kind, hash: entry.hash } : null);
  const isPlain = sameEntry(base, wanted) && sameEntry(disk, wanted);
  return isPlain ? [path, bare(wanted), stamp ?? null] : [path, bare(wanted), stamp ?? null, bare(base), bare(disk)];
}

export class WorkspaceState {
  private readonly database: Database;
  /** The lock is a transaction on an empty file of its own, so that the state can be committed while it is held. */
  private readonly lockFile: Database;
  private readonly turns = new Turns();
  private kept?: { version: unknown; files: Map<string, FileState> };

  constructor(stateDir: string) {
    this.lockFile = openSqlite(join(stateDir, "workspace.lock"));
    this.lockFile.pragma("journal_mode = MEMORY");
    this.database = openSqlite(join(stateDir, STATE_FILE));
  }

  /** Runs `work` as the only cosm command in this workspace. */
  async locked<Result>(work: () => Promise<Result>): Promise<Result> {
    const endTurn = await this.turns.take();
    try {
      await beginImmediate(this.lockFile, 4, 40);
      this.prepare();
      return await work();
    } finally {
      if (this.lockFile.inTransaction) this.lockFile.exec("ROLLBACK");
      endTurn();
    }
  }

  /** Undefined until the workspace has been set up. */
  readFacts(): Facts | undefined {
    const format = this.format();
    if (format > FORMAT) {
      throw new CosmError(
        "newer_format",
        `${this.database.name} has format ${format}, and this cosm reads up to ${FORMAT}`,
        "Upgrade cosm.",
      );
    }
    const text = format === 0 ? undefined : this.database.prepare<[], string>("select json from facts").pluck().get();
    return text === undefined ? undefined : JSON.parse(text);
  }

  /** `files` are as saved. The next `readFiles` gives them back, unless another process has saved meanwhile. */
  keepFiles(files: Map<string, FileState>): void {
    this.kept = { version: this.othersVersion(), files };
  }

  readFiles(): Map<string, FileState> {
    const { kept } = this;
    this.kept = undefined;
    if (kept && kept.version === this.othersVersion()) return kept.files;

    const files = new Map<string, FileState>();
    // One string is far quicker to fetch than thousands of rows, and every command reads them all.
    const json = this.database
      .prepare<[], string>("select '[' || coalesce(group_concat(state), '') || ']' from files")
      .pluck()
      .get();
    for (const row of JSON.parse(json ?? "[]") as FileRow[]) {
      const wanted = row[1] ?? undefined;
      const base = row[3] === undefined ? wanted : (row[3] ?? undefined);
      const disk = row[4] === undefined ? wanted : (row[4] ?? undefined);
      files.set(row[0], { path: row[0], wanted, base, disk, stamp: row[2] ?? undefined });
    }
    return files;
  }

  /** Whether `path` is a file that the workspace knows, or a folder of such. */
  knows(path: string): boolean {
    return (
      this.database
        .prepare("select 1 from files where path = ? or (path > ? and path < ?)")
        .get(path, `${path}/`, `${path}0`) !== undefined
    );
  }

  /** Changes facts and files together or not at all. */
  save(facts: Facts, files: Iterable<FileState> = []): void {
    this.kept = undefined;
    const put = this.database.prepare("insert or replace into files values (?, ?)");
    const remove = this.database.prepare("delete from files where path = ?");
    this.database.transaction(() => {
      this.database.prepare("insert or replace into facts values (1, ?)").run(JSON.stringify(facts));
      for (const file of files) {
        if (file.wanted || file.base || file.disk) put.run(file.path, JSON.stringify(rowOf(file)));
        else remove.run(file.path);
      }
    })();
  }

  close(): void {
    this.database.close();
    this.lockFile.close();
  }

  private othersVersion(): unknown {
    return this.database.pragma("data_version", { simple: true });
  }

  private format(): number {
    try {
      return Number(this.database.pragma("user_version", { simple: true }));
    } catch (error) {
      if (asCosmError(error).code !== "damaged") throw error;
      const hint =
        "No code or history is in it. Delete it; then run cosm init if this folder holds the universe, or else make the workspace again.";
      throw new CosmError("damaged", `${this.database.name} is damaged`, hint);
    }
  }

  private prepare(): void {
    const isNew = this.format() === 0;
    // A power cut may take the last saves back, whole. Files are flushed before the save that relies on them.
    this.database.pragma("synchronous = NORMAL");
    if (!isNew) return;
    this.database.pragma("journal_mode = WAL");
    this.database.exec(`
      begin;
      create table facts (id integer primary key, json text not null);
      create table files (path text primary key, state text not null) without rowid;
      pragma user_version = ${FORMAT};
      commit;
    `);
  }
}
