// An engram in two tables, which several engrams may share. The statements run on both SQLite and PostgreSQL.
import { CosmError } from "../../model/errors.ts";
import type { Entry } from "./entries.ts";
import { type Shelf, storeOver } from "./journalled-store.ts";
import type { EngramStore } from "./store.ts";

export interface SqlSession {
  /** The type of a primary key that counts up by itself. */
  serial: string;
  /** Each `?` is the next parameter. */
  run<Row>(statement: string, ...parameters: (string | number | null)[]): Promise<Row[]>;
  transaction: Shelf["transaction"];
  close(): Promise<void>;
}

const FORMAT = 1;
const PAGE = 200;

const tablesOf = (serial: string): string[] => [
  `create table engram_entries (place ${serial}, engram text not null, id text not null, merge_key text,
     entry text not null, unique (engram, id))`,
  "create index engram_entries_by_age on engram_entries (engram, place)",
  "create index engram_entries_by_key on engram_entries (engram, merge_key, place)",
  `create table engram_journal (place ${serial}, engram text not null, imprint text not null, trace text not null,
     receipt text not null, undo text, unique (engram, imprint))`,
  "create index engram_journal_by_trace on engram_journal (engram, trace)",
  "create index engram_journal_by_age on engram_journal (engram, place)",
  `insert into engram_format values (${FORMAT})`,
];

async function prepare({ run, serial }: SqlSession): Promise<void> {
  await run("create table if not exists engram_format (version integer not null)");
  const [found] = await run<{ version: number }>("select version from engram_format");
  if (!found) for (const statement of tablesOf(serial)) await run(statement);
  else if (found.version > FORMAT) {
    const message = `The engram is in format ${found.version}, and this cosm knows only up to ${FORMAT}`;
    throw new CosmError("newer_format", message, "Upgrade cosm. Nothing was changed.");
  }
}

/** Names are stored as JSON too, because PostgreSQL's text holds no NUL and neither database half a character. */
const json = (value: unknown): string => JSON.stringify(value);

function shelfOver({ run, transaction, close }: SqlSession, engram: string): Shelf {
  /** The JSON in each row's column `value`. */
  const values = async <Value>(statement: string, name: string): Promise<Value[]> =>
    (await run<{ value: string }>(statement, engram, json(name))).map(({ value }) => JSON.parse(value));
  const entries = "select place, entry as value from engram_entries where engram = ?";

  async function* scan(mergeKey?: string): AsyncGenerator<Entry> {
    const keys = mergeKey === undefined ? [] : [json(mergeKey)];
    const page = `${entries} ${keys.length ? "and merge_key = ?" : ""} and place < ? order by place desc limit ${PAGE}`;
    for (let below: number | undefined = Number.MAX_SAFE_INTEGER; below !== undefined; ) {
      const rows: { place: number; value: string }[] = await run(page, engram, ...keys, below);
      for (const { value } of rows) yield JSON.parse(value);
      below = rows[PAGE - 1]?.place;
    }
  }

  return {
    transaction,
    close,
    scan,
    byId: async (id) => (await values<Entry>(`${entries} and id = ?`, id))[0],
    byKey: async (key) => (await values<Entry>(`${entries} and merge_key = ? order by place desc limit 1`, key))[0],
    put: async (entry, place) => {
      const key = entry.merge_key === undefined ? null : json(entry.merge_key);
      const row = [engram, json(entry.id), key, json(entry), ...(place === undefined ? [] : [place])];
      const columns = `engram, id, merge_key, entry${place === undefined ? "" : ", place"}`;
      const insert = `insert into engram_entries (${columns}) values (${row.map(() => "?").join(", ")})`;
      await run(`${insert} on conflict (engram, id) do update set entry = excluded.entry`, ...row);
    },
    remove: async (id) => {
      const statement = "delete from engram_entries where engram = ? and id = ? returning place";
      return (await run<{ place: number }>(statement, engram, json(id)))[0]?.place;
    },
    note: async ({ imprintId, traceId, receipt, undo }) => {
      const statement = "insert into engram_journal (engram, imprint, trace, receipt, undo) values (?, ?, ?, ?, ?)";
      await run(statement, engram, ...[imprintId, traceId, receipt, undo].map(json));
    },
    receiptOf: async (id) =>
      (await values<object>("select receipt as value from engram_journal where engram = ? and imprint = ?", id))[0],
    settle: async (traceId) => {
      const open = "where engram = ? and trace = ? and undo is not null";
      const undos = await values<object>(
        `select undo as value from engram_journal ${open} order by place desc`,
        traceId,
      );
      await run(`update engram_journal set undo = null ${open}`, engram, json(traceId));
      return undos;
    },
    prune: async (keep) => {
      const newestDropped = `select place from engram_journal where engram = ? order by place desc limit 1 offset ${keep}`;
      await run(`delete from engram_journal where engram = ? and place <= (${newestDropped})`, engram, engram);
      const open = "select distinct trace from engram_journal where engram = ? and undo is not null";
      return (await run<{ trace: string }>(open, engram)).map(({ trace }) => JSON.parse(trace));
    },
  };
}

export async function openSqlStore(session: SqlSession, engram: string): Promise<EngramStore> {
  try {
    await session.transaction(() => prepare(session));
    return await storeOver(shelfOver(session, engram));
  } catch (error) {
    await session.close();
    throw error;
  }
}
