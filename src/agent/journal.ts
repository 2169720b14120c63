// The runs of a universe on this machine: their checkpoints, and which of them a process is working on.
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ModelMessage } from "ai";
import { CosmError, systemCode } from "../model/errors.ts";
import type { FileChange } from "../model/files.ts";
import { openSqlite } from "../model/sqlite-file.ts";
import type { Run, RunEvent } from "./record.ts";

const FORMAT = 1;
/** Long enough for another command's look at whether the run is alive. */
const CLAIM_WAIT_MS = 500;

export interface Checkpoint {
  run: Run;
  /** The workspace that it was started in, and who started it. */
  origin: { root: string; agent: string };
  lands: boolean;
  /** It works in the caller's own workspace, and the caller verifies and lands. */
  isInPlace?: true;
  /** What the plan is made from, in place of the whole task. */
  gist?: string;
  /** The symbols that the caller says the task is about, and the chat's run before this one. */
  subjects: string[];
  after?: string;
  /** False until its workspace is whole, and once it is removed. */
  hasWorkspace: boolean;
  /** The revision of the target that it last took in. */
  base: string;
  /** The head of its branch before the model's first write. */
  start: string;
  /** The caller's unrecorded work, which is to become the branch's first revision, and then what that changed. */
  carries: boolean;
  carried?: FileChange[];
  /** For a repair, the file that was named. */
  file?: string;
  /** Those that its tool calls have made. */
  revisions: string[];
  /** How often the model has said that it is done since it last changed anything. */
  claims: number;
}

export interface Entry {
  message?: ModelMessage;
  /** The message is never left out of the context. */
  pinned?: true;
  event?: RunEvent;
}

type Database = ReturnType<typeof openSqlite>;

export class Journal {
  private readonly folder: string;
  private readonly database: Database;

  constructor(universeFile: string) {
    this.folder = join(dirname(universeFile), "runs");
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    this.database = openSqlite(join(this.folder, "runs.db"));
    if (Number(this.database.pragma("user_version", { simple: true })) > FORMAT) {
      this.database.close();
      throw new CosmError("newer_format", `${this.database.name} is from a newer cosm`, "Upgrade cosm.");
    }
    this.database.exec(`
      pragma synchronous = full;
      create table if not exists runs (id text primary key, json text not null);
      create table if not exists entries (run text not null, position integer not null, json text not null,
        primary key (run, position));
      pragma user_version = ${FORMAT}`);
  }

  close(): void {
    this.database.close();
  }

  /** The checkpoint and its new entries, which start at `position`, all or none. */
  save(checkpoint: Checkpoint, position = 0, entries: readonly Entry[] = []): void {
    const id = checkpoint.run.run_id;
    checkpoint.run.updated_at = new Date().toISOString();
    const put = this.database.prepare("insert into runs values (?, ?) on conflict do update set json = excluded.json");
    const append = this.database.prepare("insert into entries values (?, ?, ?)");
    this.database
      .transaction(() => {
        put.run(id, JSON.stringify(checkpoint));
        for (const [at, entry] of entries.entries()) append.run(id, position + at, JSON.stringify(entry));
      })
      .immediate();
  }

  private read<Row>(sql: string, ...parameters: string[]): Row[] {
    const texts = this.database.prepare<string[], string>(sql).pluck();
    return texts.all(...parameters).map((text) => JSON.parse(text));
  }

  entries(id: string): Entry[] {
    return this.read("select json from entries where run = ? order by position", id);
  }

  /** Newest first. */
  all(): Checkpoint[] {
    return this.read("select json from runs order by rowid desc");
  }

  /** By its id or the start of it, with or without `run-`, or by its trace. */
  find(name: string): Checkpoint {
    const start = name.startsWith("run-") ? name : `run-${name}`;
    const query = "select json from runs where instr(id, ?) = 1 or json ->> '$.run.trace_id' = ?";
    const found = this.read<Checkpoint>(query, start, name);
    const [only] = found;
    if (!only) throw new CosmError("not_found", `No run named ${name}`, "List them: cosm history");
    if (found.length === 1) return only;
    const candidates = found.map(({ run }) => run.run_id);
    throw new CosmError("ambiguous", `Several runs start with ${name}`, "List them: cosm history", { candidates });
  }

  /** A transaction on an empty database, which the system ends when its process dies. Undefined if another has it. */
  private lock(id: string, waitMs: number): Database | undefined {
    const lock = openSqlite(join(this.folder, `${id}.lock`));
    try {
      lock.pragma(`busy_timeout = ${waitMs}`);
      lock.pragma("journal_mode = memory");
      return lock.exec("begin immediate");
    } catch (error) {
      lock.close();
      if (systemCode(error).startsWith("SQLITE_BUSY")) return undefined;
      throw error;
    }
  }

  /** Runs `work` as the only process that has the run. */
  async claimed<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const lock = this.lock(id, CLAIM_WAIT_MS);
    if (!lock) throw new CosmError("in_use", `${id} is still running`, "Wait for it to end, or stop it with Ctrl-C.");
    try {
      return await work();
    } finally {
      lock.close();
    }
  }

  /** The run as it stands, which for one whose process has died is not what it last wrote. */
  standing({ run }: Checkpoint): Run {
    if (run.status !== "running") return run;
    const isDead = !existsSync(join(this.folder, `${run.run_id}.lock`)) || this.lock(run.run_id, 0)?.close();
    return isDead ? { ...run, status: "interrupted" } : run;
  }
}
