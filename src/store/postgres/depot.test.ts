// What only a real PostgreSQL shows: several servers at once, locks, and lost connections.
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { expect, onTestFinished, type TestContext, test, vi } from "vitest";
import type { CosmError } from "../../model/errors.ts";
import { realDatabases, runSql } from "../../testing/postgres.ts";
import { refusal } from "../../testing/repository.ts";
import { queueEvent } from "../events.ts";
import { readMeta, takeNumbers, writeMeta } from "../rows.ts";
import type { Store } from "../store.ts";
import { clientConfig } from "./connections.ts";
import { openPostgresDepot } from "./depot.ts";
import { NotifiedNews } from "./news.ts";
import type { Patience } from "./transactions.ts";

const newDatabase = realDatabases();

const CUT_ALL = `select pg_terminate_backend(pid) from pg_stat_activity
  where datname = current_database() and pid <> pg_backend_pid()`;

async function depotAt(url: string, patience?: Patience) {
  const depot = await openPostgresDepot(url, patience);
  onTestFinished(() => depot.close());
  return depot;
}

/** One universe, as each of two servers has it. They start at the same moment. */
async function twoServers(context: TestContext, patience?: Patience) {
  const url = await newDatabase(context);
  const depots = await Promise.all([depotAt(url, patience), depotAt(url, patience)]);
  return { url, depots, one: await depots[0].createStore("u"), other: await depots[1].openStore("u") };
}

const nameIn = async (store: Store) => (await store.read(readMeta)).get("name");

/** A transaction that has begun, and ends when `end` is called. */
async function held(store: Store, how: "read" | "write") {
  let end = () => {};
  let done: Promise<unknown> = Promise.resolve();
  await new Promise<void>((begun) => {
    done = store[how](async (db) => {
      await (how === "write" ? writeMeta(db, "name", "held") : readMeta(db));
      await new Promise<void>((resolve) => {
        end = resolve;
        begun();
      });
      return db.selectFrom("events").selectAll().execute();
    });
  });
  return { end, done };
}

test("a read keeps its state, waits for no writer, and tells the time by the database", async (context) => {
  const { one, other } = await twoServers(context);
  const [reading, writing] = [await held(one, "read"), await held(other, "write")];
  expect(await nameIn(one)).toBeUndefined();
  writing.end();
  await one.write((db) => queueEvent(db, "tried", "alice", {}));
  reading.end();
  expect([await reading.done, await nameIn(one)]).toEqual([[], "held"]);

  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(0);
  expect(await one.read((db) => one.now(db))).toBeGreaterThan(1.7e12);
});

test("a universe with many waiting writers and readers leaves connections for the others", async (context) => {
  const { depots, one, other } = await twoServers(context);
  const lock = await held(other, "write");
  const waiting = Array.from({ length: 40 }, () => [
    one.write((db) => takeNumbers(db, "n")),
    one.read(() => lock.done),
  ]);
  expect(await nameIn(await depots[0].createStore("quiet"))).toBeUndefined();
  lock.end();
  await Promise.all(waiting.flat());
  expect(await other.write((db) => takeNumbers(db, "n"))).toBe(41);
});

test("a hung writer loses the lock and commits nothing, and one who waits too long is told to try again", async (context) => {
  const { url, one, other } = await twoServers(context, { idleWriterMs: 1500, lockMs: 60_000 });
  const impatient = await (await depotAt(url, { idleWriterMs: 60_000, lockMs: 1 })).openStore("u");
  const hung = await held(one, "write");
  await refusal(
    impatient.write((db) => writeMeta(db, "name", "impatient")),
    "busy",
  );
  await other.write((db) => writeMeta(db, "name", "other"));
  hung.end();
  await refusal(hung.done, "unreachable");
  expect(await nameIn(one)).toBe("other");
});

test("a commit that is cut short is in doubt, and one that PostgreSQL refuses is not", async (context) => {
  const { url, one } = await twoServers(context);
  await runSql(
    url,
    `create function cut() returns trigger language plpgsql as $$ begin
       perform pg_terminate_backend(pg_backend_pid()); perform pg_sleep(5); return null; end $$;
     create constraint trigger cut after insert on cosm_u_u.events initially deferred for each row execute function cut()`,
  );
  const { details } = await refusal(
    one.write((db) => queueEvent(db, "tried", "alice", {})),
    "unreachable",
  );
  expect(details).toEqual({ outcome: "unknown" });
  const swallowing = one.write(async (db) => {
    await writeMeta(db, "name", "lost");
    await sql`select 1 / 0`.execute(db).catch(() => {});
  });
  await expect(swallowing).rejects.toThrow("division by zero");
  expect(await nameIn(one)).toBeUndefined();
});

test("while connections are cut again and again, what is acknowledged is kept and what is refused is not", async (context) => {
  const { url, one, other } = await twoServers(context);
  const outcomes = new Map<string, string>();
  let isCutting = true;
  const write = async (store: Store) => {
    while (isCutting) {
      const key = `write ${outcomes.size}`;
      outcomes.set(key, "");
      const written = store.write(async (db) => writeMeta(db, key, String(await takeNumbers(db, "n"))));
      outcomes.set(
        key,
        await written.then(
          () => "kept",
          ({ code, details }: CosmError) => String(details?.outcome ?? code),
        ),
      );
    }
  };
  const writers = [one, one, other, other].map(write);
  for (let cuts = 0; cuts < 8; cuts++) await sleep(100).then(() => runSql(url, CUT_ALL));
  isCutting = false;
  await Promise.all(writers);

  const meta = await vi.waitFor(() => one.read(readMeta), 60_000);
  expect([...outcomes.values()]).toContain("kept");
  for (const [key, outcome] of outcomes)
    expect(["unknown", meta.has(key) ? "kept" : "unreachable"], key).toContain(outcome);
  const numbers = [...meta].filter(([key]) => outcomes.has(key)).map(([, value]) => Number(value));
  expect(numbers.sort((left, right) => left - right)).toEqual(numbers.map((_, at) => at + 1));
});

test("news crosses between servers, and a lost connection is followed by a wake-up and more news", async (context) => {
  const url = await newDatabase(context);
  const [teller, listener] = [1, 2].map(() => new NotifiedNews(clientConfig(url)));
  onTestFinished(async () => void (await Promise.all([teller.close(), listener.close()])));
  const wakes = { one: 0, other: 0 };
  for (const schema of ["one", "other"] as const) listener.follow(schema, () => wakes[schema]++);
  const until = (expected: typeof wakes) => vi.waitFor(() => expect(wakes).toEqual(expected), 60_000);
  for (const round of [1, 2]) {
    await until({ one: 2 * round - 1, other: round });
    teller.tell("one");
    await until({ one: 2 * round, other: round });
    await runSql(url, CUT_ALL);
  }
});

test("an older format is migrated once, and a newer one is refused, also by a server that has it open", async (context) => {
  const { url, depots, one } = await twoServers(context);
  const tables =
    "select string_agg(format('cosm_u_u.%I', tablename), ', ') as names from pg_tables where schemaname = 'cosm_u_u'";
  const { names } = (await runSql(url, `${tables} and tablename <> 'store'`)).rows[0];
  await runSql(url, `drop table ${names}; update cosm_u_u.store set format = 0`);
  expect(await one.integrityProblems()).toContain("The table pieces is missing");
  await Promise.all(depots.map((depot) => depot.openStore("u")));
  expect(await one.integrityProblems()).toEqual([]);

  await runSql(url, "update cosm_u_u.store set format = 99; update cosm_catalog.store set format = 99");
  await refusal(
    one.write((db) => writeMeta(db, "name", "old")),
    "newer_format",
  );
  await refusal(depots[0].openStore("u"), "newer_format");
  await refusal(openPostgresDepot(url), "newer_format");
  expect((await runSql(url, "select * from cosm_u_u.meta")).rows).toEqual([]);
});

test("a database that cannot be used is refused with the reason", async (context) => {
  const url = await newDatabase(context, "encoding 'LATIN1' locale 'C' template template0");
  await refusal(openPostgresDepot(url), "invalid");
  expect((await refusal(openPostgresDepot(`${url}_none`), "io")).message).toContain("does not exist");
});
