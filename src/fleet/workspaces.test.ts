// What a worker's workspace is given, and what is kept of it.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { newFleet, shell } from "../testing/fleet.ts";
import { seatAt, writeFiles } from "../testing/repository.ts";
import * as others from "../workspace/others.ts";
import { complete, evolve } from "./evolve.ts";
import { privateFolder } from "./fleet.ts";
import { collapse, refuse, thaw } from "./steer.ts";
import { tackle } from "./tackle.ts";

async function byHand(files?: Record<string, string>) {
  const made = await newFleet(files);
  const { molecule, worker } = await tackle(made.fleet, {
    molecule: await made.make([shell("do", "true")]),
    byHand: true,
  });
  return { ...made, molecule, path: worker.path };
}

test("an output that the project ignores is kept", async () => {
  const { completed, done, textOf } = await newFleet({ ".gitignore": "out/\n" });
  const molecule = await completed([shell("do", "echo found", { output: "out/report.md" })]);
  await done(molecule);
  expect(textOf(molecule, "unrecorded/epoch-1/out/report.md")).toBe("found\n");
});

test("the workspace of an earlier project at this path is set aside", async () => {
  const { fleet, make, run, textOf } = await newFleet();
  const molecule = await make([shell("do", "true")]);
  writeFiles(privateFolder(fleet, molecule), { "1/old.txt": "old\n" });
  expect((await run(molecule)).state).toBe("completed");
  const [, aside] = /kept in (.*)/.exec(textOf(molecule, "log.txt")) ?? [];
  expect(readFileSync(join(aside, "old.txt"), "utf8")).toBe("old\n");
});

test("an ignored output is there for the next worker as it was recorded, and is kept though its claim is refused", async () => {
  const { fleet, make, run, textOf, notes } = await newFleet({ ".gitignore": "out/\n" });
  const molecule = await make([
    shell("find", "echo found", { output: "out/report.md" }),
    shell("draft", "echo draft", { output: "draft.md" }),
    shell("tidy", "rm draft.md"),
    shell("use", '[ -e "$NOTES/go" ] || { echo half > out/report.md; exit 1; }; cp out/report.md copy.md', {
      attempts: 1,
    }),
  ]);
  expect((await run(molecule)).is_stuck).toBe(true);
  writeFiles(notes, { go: "" });
  await thaw(fleet, { molecule });
  expect((await run(molecule)).checkpoint.files.map(({ path }) => path)).toEqual(["copy.md"]);
  await refuse(fleet, { molecule, claim: "find:1", reason: "No" });
  await collapse(fleet, { molecule });
  expect(textOf(molecule, "unrecorded/epoch-2/out/report.md")).toBe("found\n");
});

test("a workspace that has lost its .cosm is set aside, and one that was never finished is removed", async () => {
  const { fleet, molecule, path } = await byHand();
  writeFiles(path, { "mine.txt": "Hours of work\n" });
  rmSync(join(path, ".cosm"), { recursive: true });
  const killed = vi.spyOn(others, "createWorkspace").mockImplementationOnce(async (_, { folder }) => {
    writeFiles(folder, { "half.txt": "" });
    throw new Error("Killed");
  });
  await expect(tackle(fleet, { molecule, byHand: true })).rejects.toThrow("Killed");
  killed.mockRestore();
  await tackle(fleet, { molecule, byHand: true });
  const asides = fleet.notices.flatMap((notice) => /kept as (.*)/.exec(notice)?.[1] ?? []);
  expect(asides.map((aside) => readFileSync(join(aside, "mine.txt"), "utf8"))).toEqual(["Hours of work\n"]);
  expect(readdirSync(privateFolder(fleet, molecule))).toEqual(["3"]);
});

test("a changed .env and a git repository are kept", async () => {
  const { fleet, molecule, path, textOf } = await byHand({ ".gitignore": ".env\n", ".env": "A=1\n" });
  writeFiles(path, { ".env": "A=2\n", ".git/HEAD": "mine\n" });
  await collapse(fleet, { molecule });
  expect([".env", ".git/HEAD"].map((name) => textOf(molecule, "unrecorded/epoch-1", name))).toEqual([
    "A=2\n",
    "mine\n",
  ]);
});

test("a .git that is a file is kept too", async () => {
  const { fleet, molecule, path, textOf } = await byHand();
  writeFiles(path, { ".git": "gitdir: elsewhere\n" });
  await collapse(fleet, { molecule });
  expect(textOf(molecule, "unrecorded/epoch-1/.git")).toBe("gitdir: elsewhere\n");
});

test("what a sync brings in is neither claimed nor landed as the molecule's own", async () => {
  const { fleet, seat, molecule, path, done } = await byHand();
  seat.write({ "other.txt": "other\n" });
  await seat.commit();
  const worker = await seatAt(path);
  worker.write({ "early.txt": "early\n" });
  await worker.commit();
  await worker.run("sync");
  worker.write({ "late.txt": "late\n" });
  const { checkpoint, steps } = await evolve(fleet, { molecule });
  expect(checkpoint.files.map((file) => file.path)).toEqual(["early.txt", "late.txt"]);
  expect(steps[0].claims.map(({ text }) => text).join()).not.toContain("other");
  for (const revision of [`${molecule}-1...main`, "main...HEAD~0"])
    expect(await seat.universe.revisionOf({ revision })).toBe(checkpoint.base);
  expect(await seat.universe.revisionOf({ revision: `main...${molecule}-1~1` })).toBe(checkpoint.base);
  await complete(fleet, { molecule });
  await worker.close();
  await done(molecule);
  expect(["other", "early", "late"].map((name) => seat.read(`${name}.txt`)).join("")).toBe("other\nearly\nlate\n");
});
