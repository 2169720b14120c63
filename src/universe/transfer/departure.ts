// A local universe that moves to a server, and one that comes back.
import { sql } from "kysely";
import type { Settings } from "../../model/settings.ts";
import { type Page, readPages } from "../../store/copy.ts";
import { readMeta, writeMeta } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { openSqliteStore } from "../../store/sqlite.ts";
import { Snapshot } from "../snapshot.ts";
import { UNSENT_TABLES } from "./arrival.ts";

export type { Page };

/** Every write that matters takes a number from a counter in `meta`, but for noting a workspace. */
const SEALED_TABLES = ["meta", "workspaces"];
const SEALS = SEALED_TABLES.flatMap((table) =>
  ["insert", "update"].map((change) => ({ table, change, name: sql.id(`moved_${table}_${change}`) })),
);

export interface Departing {
  snapshot: Snapshot;
  eachPage(take: (page: Page) => Promise<void>): Promise<void>;
  /**
   * Makes the file refuse every write, even from a process that has it open already or from an older cosm, so that it
   * cannot fork unnoticed. `attach` runs before that is committed: a kill never leaves a sealed file that is in use.
   */
  seal(url: string, attach: () => void): Promise<void>;
}

/** Runs `move` while nobody else can write to the universe in `file`. */
export async function depart<Result>(file: string, move: (departing: Departing) => Promise<Result>): Promise<Result> {
  const store = await openSqliteStore(file);
  const moving = store.write(async (db) =>
    move({
      snapshot: await Snapshot.open(db),
      eachPage: (take) => readPages({ ...store, read: (work) => work(db) }, take, { without: UNSENT_TABLES }),
      seal: async (url, attach) => {
        for (const { table, change, name } of SEALS)
          await sql`create trigger if not exists ${name} before ${sql.raw(change)} on ${sql.table(table)}
            begin select raise(abort, ${sql.lit(`This universe has moved to ${url}`)}); end`.execute(db);
        attach();
      },
    }),
  );
  return moving.finally(() => store.close());
}

async function change(file: string, work: (db: Db) => Promise<void>): Promise<void> {
  const store = await openSqliteStore(file);
  await store.write(work).finally(() => store.close());
}

/** A universe has no triggers of its own. A seal is one, and so is anything that a stranger has added. */
async function dropTriggers(db: Db): Promise<void> {
  const { rows } = await sql<{ name: string }>`select name from sqlite_schema where type = 'trigger'`.execute(db);
  for (const { name } of rows) await sql`drop trigger ${sql.id(name)}`.execute(db);
}

/** Lets a copy of a file that `depart` sealed be written again. */
export const unseal = (file: string): Promise<void> => change(file, dropTriggers);

export interface Homecoming {
  /** These replace the server's. */
  settings: Partial<Settings>;
  /** Where a workspace is on this machine. One that is elsewhere is forgotten. */
  pathOf(workspace: Tables["workspaces"]): string | undefined;
  /** Whether a branch still stands for this ref of git's. */
  keepsRef(ref: string): boolean;
}

/** Makes a file that came from a server fit to be a local universe. */
export function comeHome(file: string, { settings, pathOf, keepsRef }: Homecoming): Promise<void> {
  return change(file, async (db) => {
    await dropTriggers(db);
    const stored = JSON.parse((await readMeta(db)).get("settings") ?? "{}");
    await writeMeta(db, "settings", JSON.stringify({ ...stored, ...settings }));
    for (const row of await db.selectFrom("workspaces").selectAll().execute()) {
      const path = pathOf(row);
      if (path === undefined) await db.deleteFrom("workspaces").where("name", "=", row.name).execute();
      else await db.updateTable("workspaces").set({ path }).where("name", "=", row.name).execute();
    }
    for (const { ref } of await db.selectFrom("git_branches").select("ref").execute())
      if (!keepsRef(ref)) await db.deleteFrom("git_branches").where("ref", "=", ref).execute();
  });
}
