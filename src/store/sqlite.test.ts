import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { asCosmError } from "../model/errors.ts";
import { dump, withDatabase } from "../testing/database.ts";
import { refusal, scratch } from "../testing/repository.ts";
import { MIGRATIONS, type Migration } from "./migrations.ts";
import { writeMeta } from "./rows.ts";
import { openSqliteStore } from "./sqlite.ts";

async function openAndClose(file: string, options: Parameters<typeof openSqliteStore>[1] = {}) {
  await (await openSqliteStore(file, options)).close();
}

async function currentFile() {
  const file = join(scratch(), "universe.db");
  await openAndClose(file, { create: true });
  return file;
}

async function expectRefusedUntouched(file: string, code: string, options = {}) {
  const bytes = readFileSync(file);
  await refusal(
    openAndClose(file, options).catch((error) => Promise.reject(asCosmError(error))),
    code,
  );
  expect(readFileSync(file).equals(bytes)).toBe(true);
  expect(readdirSync(dirname(file))).toEqual(["universe.db"]);
}

describe.each([{ create: false }, { create: true }])("opening with %o refuses, and leaves as it is,", (options) => {
  test("a newer format", async () => {
    const file = await currentFile();
    await openAndClose(file, { migrations: [...MIGRATIONS, async () => {}] });
    await expectRefusedUntouched(file, "newer_format", options);
  });

  test.each([0, 1, 99])("another program's database of version %i", async (version) => {
    const file = join(scratch(), "universe.db");
    withDatabase(file, (database) => database.exec(`create table notes (text); pragma user_version = ${version}`));
    await expectRefusedUntouched(file, "damaged", options);
  });

  test("a file that is no database", () =>
    expectRefusedUntouched(join(scratch({ "universe.db": "words ".repeat(200) }), "universe.db"), "damaged", options));
});

describe("migrations", () => {
  test("run in order and once, though two open the file together", async () => {
    const file = await currentFile();
    const ran: string[] = [];
    const later = ["second", "third"].map((name) => async () => void ran.push(name));
    const migrations = [...MIGRATIONS, ...later];
    await Promise.all([openAndClose(file, { migrations }), openAndClose(file, { migrations })]);
    await openAndClose(file, { migrations });
    expect(ran).toEqual(["second", "third"]);
  });

  test("leave the old format whole when one fails", async () => {
    const file = await currentFile();
    const before = dump(file);
    const later: Migration[] = [
      async (db) => {
        await writeMeta(db, "half", "done");
        await db.schema.dropTable("pieces").execute();
      },
      () => Promise.reject(new Error("injected fault")),
    ];
    await expect(openAndClose(file, { migrations: [...MIGRATIONS, ...later] })).rejects.toThrow("injected fault");
    expect(dump(file)).toBe(before);
    await openAndClose(file);
  });
});

test("a reopened file still flushes every commit", async () => {
  const store = await openSqliteStore(await currentFile());
  const settings = sql`select * from pragma_journal_mode, pragma_synchronous`;
  const { rows } = await store.read((db) => settings.execute(db)).finally(() => store.close());
  expect(rows).toEqual([{ journal_mode: "wal", synchronous: 2 }]);
});
