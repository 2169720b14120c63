// The mission on the camping app, through the built command line, with real workers and a real runner.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cosm } from "../../testing/cli.ts";
import { fleetHome } from "../../testing/fleet.ts";
import { requireProgram } from "../../testing/programs.ts";
import { scratch } from "../../testing/repository.ts";

const linesOf = (...path: string[]) =>
  readFileSync(join(...path), "utf8")
    .trim()
    .split("\n");

test("a mission whose runner and workers are killed half-way finishes, verified, with no recorded step run again", (context) => {
  requireProgram(context, "bwrap", "sandbox-exec");
  const python = requireProgram(context, "python3");
  fleetHome();
  const folder = scratch();
  const { killed, molecules } = cosm(folder, ["fleet", "demo", ".", "--json"]).json();

  // The steps' own count. Two were in hand at the kill, and nothing of spring is done again.
  const tally = linesOf(folder, "steps.log");
  const first = ["fortnight.code", "fortnight.test", "groups.code", "groups.test", "spring.code", "spring.test"];
  expect(tally.slice(0, 6).sort()).toEqual(first);
  expect(tally.slice(6).sort()).toEqual(["fortnight.test", "groups.test", "season_pass.code", "season_pass.test"]);
  expect(tally.indexOf("groups.code")).toBeGreaterThan(tally.indexOf("spring.test"));

  const histories = molecules.map(({ molecule }: { molecule: string }) =>
    linesOf(folder, ".fleet", molecule, "events.jsonl").map((line) => JSON.parse(line)),
  ) as { event: string; reason?: string; worker?: { pid: number } }[][];
  const died = histories.filter((events) => events.some(({ reason }) => reason === "Its worker died"));
  expect(died.map((events) => events.find(({ worker }) => worker)?.worker?.pid)).toEqual(killed.workers);
  expect(killed.workers).toHaveLength(2);
  expect(histories.map((events) => events.at(-1))).toMatchObject(Array(4).fill({ event: "landed", verified: true }));
  expect(cosm(folder, ["fleet", "verify"]).status).toBe(0);
  const count = "import unittest; print(unittest.main(None, exit=False).result)";
  expect(execFileSync(python, ["-c", count], { cwd: folder, stdio: "pipe" }).toString()).toContain(
    "run=10 errors=0 failures=0",
  );
});

test("with only Node it still lands all, and says that nothing is verified", () => {
  fleetHome();
  const folder = scratch();
  const { status, stdout } = cosm(folder, ["fleet", "demo", "."], { env: { PATH: folder } });
  expect(stdout).toContain("It uses no model and no key");
  expect(stdout).toContain("All 4 have landed, and none is verified: Python 3.9 or later is not installed");
  expect(status).toBe(0);
});
