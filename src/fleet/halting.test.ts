// What interrupts a molecule from outside, and what is left of its work afterwards.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { CosmError } from "../model/errors.ts";
import { newFleet, pause, shell } from "../testing/fleet.ts";
import { GATED } from "../testing/gates.ts";
import { refusal, writeFiles } from "../testing/repository.ts";
import * as reading from "../universe/molecules/reading.ts";
import { claimsIn, pageOf } from "./claims.ts";
import { privateFolder } from "./fleet.ts";
import { collapse, freeze, thaw } from "./steer.ts";

test("a freeze stops a landing that is at its gates, and a thaw lets it land", async () => {
  const { fleet, seat, completed, done } = await newFleet();
  const molecule = await completed([shell("do", "echo 1 > one.txt")]);
  const { changedFiles } = fleet.universe;
  vi.spyOn(fleet.universe, "changedFiles").mockImplementationOnce(async (input) => {
    await freeze(fleet, { molecule });
    return changedFiles(input);
  });
  expect((await refusal(done(molecule), "in_use")).message).toContain("is frozen");
  expect((await fleet.universe.branches()).map(({ branch }) => branch)).toEqual(["main", `${molecule}-1`]);
  await thaw(fleet, { molecule });
  await done(molecule);
  expect(seat.read("one.txt")).toBe("1\n");
});

test("a collapse takes work out of the landing queue", async () => {
  const { fleet, seat, completed, done } = await newFleet(GATED);
  await seat.run("config", { key: "trunk.verified", value: "true" });
  const molecule = await completed([shell("do", "echo '// more' >> parts.js")]);
  const landing = refusal(done(molecule), "in_use");
  await vi.waitUntil(async () => (await fleet.universe.landingQueue({})).entries.length > 0, {
    timeout: 30_000,
    interval: 5,
  });
  await collapse(fleet, { molecule });
  await landing;
  expect(await seat.recorded("parts.js")).toBe(GATED["parts.js"]);
});

test("a finished step waits for a universe that is out of reach", async () => {
  const { make, start, reached, notes } = await newFleet();
  const { ended } = await start(await make([shell("do", pause("do"))]));
  await reached("do");
  const read = vi.spyOn(reading, "readMolecule").mockRejectedValueOnce(new CosmError("unreachable", "It is down", ""));
  writeFiles(notes, { "go-do": "" });
  expect(await ended()).toMatchObject({ state: "completed", epoch: 1 });
  read.mockRestore();
});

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

test("an answer is read as models write it", () => {
  const answer = "```markdown\n# Tax\n\n```py\ntax()\n```\n1. **CLAIM:** It rounds [tax]\n```\n";
  expect(pageOf(answer)).toBe("# Tax\n\n```py\ntax()\n```\n1. It rounds [tax]\n");
  expect(claimsIn(answer)).toEqual([{ text: "It rounds", sources: ["tax"] }]);
  expect(pageOf("```py\ntax()\n```")).toBe("```py\ntax()\n```\n");
});
