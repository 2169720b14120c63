// A fault at each change that a command makes to the disk. A crash is a fault after which no change succeeds.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { diskError, ignoreInjected, interceptChanges } from "../testing/disk-faults.ts";
import { filesUnder } from "../testing/folders.ts";
import { member, PRICES, refusal, repository, type Seat, seatAt, taxOf } from "../testing/repository.ts";

const FILE = "prices.py";
const taxed = (text: string, divisor = 5) => text.replace("// 10", `// ${divisor}`);
const WITH_WORK = PRICES.replace("return 0", "return 7");

interface Scenario {
  /** Gives the seat in which the command runs. */
  prepare(): Promise<Seat>;
  command(seat: Seat): Promise<unknown>;
  /** Runs on the reopened workspace. */
  check(seat: Seat): Promise<void>;
}

async function withWork(seat: Seat | Promise<Seat>) {
  (await seat).type(FILE, "return 0", "return 7");
  return seat;
}

/** Whatever is on disk is all that there is, and a commit records exactly that. */
async function expectFiles(seat: Seat, files: Record<string, string>) {
  await seat.run("status");
  expect(filesUnder(seat.root)).toEqual(files);
  await seat.commit();
  expect(await seat.recorded(FILE)).toBe(files[FILE]);
  expect(await seat.changes()).toEqual([]);
}

const syncToConflict = (seat: Seat) =>
  seat.run("sync").catch((error) => {
    if (error.code !== "conflict") throw error;
  });

async function takeTheirs(seat: Seat, files: Record<string, string>) {
  await refusal(seat.run("sync"), "conflict");
  expect(seat.read(FILE).match(/^<{7} |\/\/ \d+/gm)).toEqual(["<<<<<<< ", "// 3", "// 5"]);
  await seat.run("resolve", { side: "theirs" });
  await expectFiles(seat, files);
}

const SCENARIOS: Record<string, Scenario> = {
  "an edit": {
    prepare: () => withWork(repository({ [FILE]: PRICES })),
    command: (alice) => alice.edit("tax", taxOf(5)),
    async check(alice) {
      const isRecorded = (await alice.recorded(FILE)) === taxed(PRICES);
      expect(await alice.changes()).toEqual([`modified ${FILE}#discount`]);
      await expectFiles(alice, { [FILE]: isRecorded ? taxed(WITH_WORK) : WITH_WORK });
    },
  },
  "a commit of one symbol, after another's edit": {
    async prepare() {
      const alice = await withWork(repository({ [FILE]: PRICES }));
      alice.type(FILE, "len(items)", "len(set(items))");
      const bob = await member(alice, "bob");
      await bob.edit("tax", taxOf(5));
      await bob.run("land");
      return alice;
    },
    command: (alice) => alice.commit({ targets: ["discount"] }),
    check: (alice) => expectFiles(alice, { [FILE]: taxed(WITH_WORK).replace("len(items)", "len(set(items))") }),
  },
  "following a landing that adds and removes files": {
    async prepare() {
      const alice = await withWork(repository({ [FILE]: PRICES, "docs/old.txt": "old\n" }));
      const bob = await member(alice, "bob");
      rmSync(join(bob.root, "docs"), { recursive: true });
      bob.write({ [FILE]: taxed(PRICES), docs: "a file now\n", "new/file.txt": "new\n" });
      await bob.commit();
      await bob.run("land");
      return alice;
    },
    command: (alice) => alice.run("status"),
    check: (alice) => expectFiles(alice, { [FILE]: taxed(WITH_WORK), docs: "a file now\n", "new/file.txt": "new\n" }),
  },
  "a branch's sync that meets a conflict": {
    async prepare() {
      const alice = await repository({ [FILE]: PRICES, "notes.txt": "notes\n" });
      const bob = await member(alice, "bob");
      await bob.edit("tax", taxOf(3));
      alice.write({ [FILE]: taxed(PRICES), "new.txt": "new\n" });
      await alice.commit();
      bob.write({ "notes.txt": "unrecorded\n" });
      return bob;
    },
    command: syncToConflict,
    check: (bob) => takeTheirs(bob, { [FILE]: taxed(PRICES), "new.txt": "new\n", "notes.txt": "unrecorded\n" }),
  },
  "a sync that marks unrecorded work": {
    async prepare() {
      const alice = await withWork(repository({ [FILE]: PRICES }));
      alice.type(FILE, "// 10", "// 3");
      const bob = await member(alice, "bob");
      await bob.edit("tax", taxOf(5));
      await bob.run("land");
      return alice;
    },
    command: syncToConflict,
    check: (alice) => takeTheirs(alice, { [FILE]: taxed(WITH_WORK) }),
  },
};

describe.each([
  ["one failed call", (count: number, at: number) => count === at],
  ["a crash", (count: number, at: number) => count >= at],
])("the next command finishes the job after %s", (_name, fails) => {
  test.each(Object.entries(SCENARIOS))("at any point of %s", async (_scenario, { prepare, command, check }) => {
    const failures: string[] = [];
    let calls: string[] = [];
    for (let at = 1; at === 1 || calls.length >= at - 1; at++) {
      const seat = await prepare();
      calls = await interceptChanges(
        (count) => fails(count, at) && diskError(),
        () => command(seat).catch(ignoreInjected),
      );
      await check(await seatAt(seat.root, "later")).catch((error) =>
        failures.push(`${calls.slice(0, at).join(" ")}: ${error.message}`),
      );
    }
    expect(calls).toContain("renameSync");
    expect(failures).toEqual([]);
  });
});

describe("after a crash between the transaction and the file", () => {
  async function crashed() {
    const alice = await withWork(repository({ [FILE]: PRICES }));
    let isDown = false;
    await interceptChanges(
      (_count, call) => {
        isDown ||= call === "writeFileSync";
        if (isDown) diskError();
      },
      async () => expect((await refusal(alice.edit("tax", taxOf(5)), "io")).message).toContain("is recorded"),
    );
    expect(alice.read(FILE)).toBe(WITH_WORK);
    return alice;
  }

  test("a commit does not take the old text for an edit", async () => {
    const alice = await crashed();
    await alice.commit();
    expect(await alice.recorded(FILE)).toBe(taxed(WITH_WORK));
  });

  test("what is typed meanwhile is kept", async () => {
    const alice = await crashed();
    alice.type(FILE, "return 7", "return 8");
    await expectFiles(alice, { [FILE]: taxed(WITH_WORK).replace("return 7", "return 8") });
  });

  test("gc keeps what the unfinished write needs", async () => {
    const alice = await crashed();
    await alice.run("gc", { keepDays: 0 });
    await expectFiles(alice, { [FILE]: taxed(WITH_WORK) });
  });
});

test("a file of the user's is not taken for a leftover of a write", async () => {
  const alice = await repository({ [FILE]: PRICES, ".cosm-new-ideas.txt": "mine\n" });
  await alice.run("status");
  expect(readdirSync(alice.root)).toContain(".cosm-new-ideas.txt");
});
