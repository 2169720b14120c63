// The built program, killed before each of its changes in turn, and run on a disk that is full.
import { expect, test } from "vitest";
import { initUniverse } from "../index.ts";
import { sha256 } from "../model/hash.ts";
import { filesUnder } from "../testing/folders.ts";
import { COSM, KILL_AT_CHANGE, start } from "../testing/processes.ts";
import { PRICES, repository, scratch, seatAt } from "../testing/repository.ts";

const FILE = "prices.py";

async function isKilled(root: string, at: number, words: string[]) {
  const command = [process.execPath, "--import", KILL_AT_CHANGE, COSM, ...words];
  const { status, stderr } = await start(root, command, { KILL_AT: String(at) }).ended;
  expect(stderr).toBe("");
  return status !== 0;
}

test("init can be run again wherever it was killed", async () => {
  let kills = 0;
  for (;;) {
    const root = scratch({ [FILE]: PRICES });
    if (!(await isKilled(root, kills + 1, ["init"]))) break;
    kills++;
    await initUniverse(root).catch((error) => expect(error.code).toBe("exists"));
    const alice = await seatAt(root);
    expect(await alice.changes()).toEqual([]);
    expect(await alice.recorded(FILE)).toBe(PRICES);
    expect(filesUnder(root)).toEqual({ [FILE]: PRICES });
    expect((await alice.run("fsck")).problems).toEqual([]);
  }
  expect(kills).toBeGreaterThan(3);
});

test("a killed edit leaves the old state or the new, with unrecorded work intact", async () => {
  const root = scratch({ [FILE]: PRICES });
  await start(root, [process.execPath, COSM, "init"]).ended;
  const outcomes = new Set<string>();
  let recorded = PRICES;
  for (let at = 1; ; at++) {
    const alice = await seatAt(root);
    const withWork = (text: string) => text.replace(/return \d+/, `return ${at}`);
    const edited = recorded.replace("amount //", `amount // ${at} //`);
    alice.write({ [FILE]: withWork(recorded) });
    const edit = ["edit", "tax", "--replace", "amount //", "--with", `amount // ${at} //`, "-m", "Divide"];
    if (!(await isKilled(root, at, edit))) break;

    await alice.commit();
    const now = await alice.recorded(FILE);
    const isNew = (await alice.run("log", { limit: 2 })).revisions[1]?.intent === "Divide";
    expect(now).toBe(withWork(isNew ? edited : recorded));
    expect(filesUnder(root)).toEqual({ [FILE]: now });
    expect((await alice.run("fsck")).problems).toEqual([]);
    outcomes.add(isNew ? "new" : "old");
    recorded = now;
  }
  expect([...outcomes]).toEqual(["old", "new"]);
});

// Windows has no limit on the size of a process's files.
test.skipIf(process.platform === "win32")("a commit that the disk has no room for loses nothing", async () => {
  const alice = await repository({ [FILE]: PRICES });
  const large = Array.from({ length: 60_000 }, (_, at) => `${sha256(String(at))}\n`).join("");
  alice.write({ "large.txt": large });
  const limited = ["sh", "-c", 'ulimit -f 1000 && exec "$@"', "sh", process.execPath, COSM];
  const { status, stderr } = await start(alice.root, [...limited, "commit", "-m", "Add", "--allow-secrets"]).ended;
  expect(status).not.toBe(0);
  expect(stderr).toContain("Free some space");
  expect(await alice.changes()).toEqual(["added large.txt"]);
  expect((await alice.run("fsck")).problems).toEqual([]);
  await alice.commit({ allowSecrets: true });
  expect(sha256(await alice.recorded("large.txt"))).toBe(sha256(large));
});
