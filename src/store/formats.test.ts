// Stored data keeps opening. Each released format has a dump in fixtures/, which is never edited.
// To add the current format's: COSM_WRITE_FIXTURE=1 npx vitest run src/store/formats.test.ts
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { initUniverse } from "../index.ts";
import { nucleated } from "../testing/contract/moves.ts";
import { universeFile, withDatabase } from "../testing/database.ts";
import { filesUnder } from "../testing/folders.ts";
import { writeFormatFixture } from "../testing/format-fixture.ts";
import { type Seat, scratch, seatAt, taxOf } from "../testing/repository.ts";
import { openLocalUniverse } from "../universe/local.ts";
import { MIGRATIONS } from "./migrations.ts";

const fixtureOf = (format: number) => new URL(`fixtures/format-${format}.sql`, import.meta.url);

const FILES = {
  "shop/prices.py": `${taxOf(10)}\n\ndef total(net):\n    return net + tax(net)\n`,
  "latin.txt": Buffer.from("café\r\n", "latin1"),
  "compressed.txt": "again ".repeat(1000),
};
const RENAMED = FILES["shop/prices.py"].replaceAll("tax", "levy");

if (process.env.COSM_WRITE_FIXTURE) {
  test("writes the current format's fixture", () => writeFormatFixture(fixtureOf(MIGRATIONS.length), FILES));
}

describe.each(MIGRATIONS.map((_, at) => at + 1))("a universe of format %i", (format) => {
  let alice: Seat;

  beforeEach(async () => {
    const [from, root] = [join(scratch(), "old.db"), scratch()];
    withDatabase(from, (database) => database.exec(`begin; ${readFileSync(fixtureOf(format), "utf8")} commit;`));
    await initUniverse(root, { from });
    alice = await seatAt(root);
  });

  test("passes fsck and gives the same bytes", async () => {
    expect((await alice.run("fsck")).problems).toEqual([]);
    expect(filesUnder(alice.root)).toEqual(filesUnder(scratch({ ...FILES, "shop/prices.py": RENAMED })));
    expect(await alice.recorded("shop/prices.py", "lower")).toBe(RENAMED.replace("10", "20"));
  });

  test("gives the same ids and history", async () => {
    const idOf = async (symbol: string, rev?: string) => (await alice.run("show", { symbol, rev })).symbol_id;
    expect([await idOf("tax", "HEAD~1"), await idOf("levy"), await idOf("total")]).toEqual([
      "7d7ad0a390dd34fe",
      "7d7ad0a390dd34fe",
      "4f5d1dfc6cbff660",
    ]);
    const [rename] = (await alice.run("log", { target: "levy" })).revisions;
    expect(rename).toMatchObject({ agent_id: "alice", prompt: "Call it a levy", model: "small" });
  });

  test("keeps its molecules, and takes new ones", async () => {
    const universe = await openLocalUniverse(universeFile(alice.root));
    onTestFinished(() => universe.close());
    await universe.appendMoves({ agent: "alice", molecule: "mol-0000000b", moves: [nucleated()] });
    const states = (await universe.molecules({})).map(({ state, step }) => `${state} at ${step}`);
    expect(states).toEqual([...(format >= 4 ? ["running at two"] : []), "pending at one"]);
  });

  test("can be written to", async () => {
    await alice.run("land", { branch: "lower" });
    expect(alice.read("shop/prices.py")).toBe(RENAMED.replace("10", "20"));
    expect((await alice.run("fsck")).problems).toEqual([]);
  });
});
