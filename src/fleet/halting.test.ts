// What interrupts a molecule from outside.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { CosmError } from "../model/errors.ts";
import { newFleet, pause, shell } from "../testing/fleet.ts";
import { GATED } from "../testing/gates.ts";
import { refusal, writeFiles } from "../testing/repository.ts";
import * as reading from "../universe/molecules/reading.ts";
import { claimsIn, pageOf } from "./claims.ts";
import { done } from "./done.ts";
import { append } from "./events.ts";
import { WORKER_MARK } from "./processes.ts";
import { collapse, freeze, thaw } from "./steer.ts";
import { tackle } from "./tackle.ts";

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
  const { queueCandidate } = fleet.universe;
  vi.spyOn(fleet.universe, "queueCandidate").mockImplementationOnce(async (input) => {
    const candidate = await queueCandidate(input);
    await collapse(fleet, { molecule });
    return candidate;
  });
  await refusal(done(molecule), "in_use");
  expect(await seat.recorded("parts.js")).toBe(GATED["parts.js"]);
});

test("a halt takes a killed landing's ticket out of the queue, and the next landing starts afresh", async () => {
  const { fleet, seat, completed, done } = await newFleet(GATED);
  await seat.run("config", { key: "trunk.verified", value: "true" });
  const molecule = await completed([shell("do", "echo '// more' >> parts.js")]);
  vi.spyOn(fleet.universe, "claimQueue").mockRejectedValueOnce(new Error("Killed"));
  await expect(done(molecule)).rejects.toThrow("Killed");
  await freeze(fleet, { molecule });
  expect((await fleet.universe.landingQueue({})).entries).toEqual([]);
  await thaw(fleet, { molecule });
  expect((await done(molecule)).molecule.landed).toMatchObject({ verified: true });
});

test("a refused landing's branch cannot land once the molecule is halted; nor can a worker's", async () => {
  const { fleet, seat, completed } = await newFleet();
  const molecule = await completed([shell("do", "echo 1 > one.txt")]);
  await refusal(done(fleet, { molecule, requireVerified: true }), "unverified");
  const branches = (await fleet.universe.branches()).map(({ branch }) => branch).slice(1);
  expect(branches).toHaveLength(2);
  await append(fleet, molecule, [{ event: "frozen", reason: "From another machine" }]);
  for (const branch of branches) {
    const landing = { agent: "alice", requestId: branch, operation: "land", action: { type: "land", branch } };
    await refusal(seat.universe.write(landing), "invalid");
  }
});

test("a collapse that was killed is finished by the next, which says what its branch lacks", async () => {
  const { fleet, seat, completed } = await newFleet();
  const molecule = await completed([shell("do", "echo 1 > one.txt; echo more >> README.md")]);
  rmSync(join(seat.root, "README.md"));
  await seat.commit();
  await append(fleet, molecule, [{ event: "collapsed", reason: "Enough" }]);
  await seat.universe.createBranch({ agent: "alice", requestId: "r", name: `collapsed/${molecule}`, parent: "main" });
  const { branch } = await collapse(fleet, { molecule });
  expect(await seat.recorded("one.txt", branch)).toBe("1\n");
  expect(fleet.notices).toEqual([expect.stringMatching(/README\.md: .*this task's version is /)]);
});

test("a step cannot collapse its own molecule", async () => {
  const { fleet, make } = await newFleet();
  const { molecule, worker } = await tackle(fleet, { molecule: await make([shell("do", "true")]), byHand: true });
  vi.stubEnv(WORKER_MARK, worker.path);
  expect((await refusal(collapse(fleet, { molecule }), "invalid")).hint).toContain("stuck");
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

test("an answer is read as models write it", () => {
  const answer = "```markdown\n# Tax\n\n```py\ntax()\n```\n1. **CLAIM:** It rounds [tax]\n```\n";
  expect(pageOf(answer)).toBe("# Tax\n\n```py\ntax()\n```\n1. It rounds [tax]\n");
  expect(claimsIn(answer)).toEqual([{ text: "It rounds", sources: ["tax"] }]);
  expect(pageOf("```py\ntax()\n```")).toBe("```py\ntax()\n```\n");
});
