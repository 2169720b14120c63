// The same run, wherever the caller's universe is and whatever its trunk asks for.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { QUICK_SUM, withModel } from "../testing/agent.ts";
import { checkout, withPlainGit } from "../testing/checkout.ts";
import { pushed } from "../testing/remote.ts";
import { refusal, repository, writeFiles } from "../testing/repository.ts";
import { editSum, patch, sumOf } from "../testing/scripted-models.ts";
import { listRuns, rollbackRun } from "./index.ts";

withPlainGit();

const PLACES = {
  "in a git checkout": () => checkout(QUICK_SUM),
  "attached to a server": async () => (await pushed(QUICK_SUM)).alice,
};

test.for(Object.entries(PLACES))("a run lands and is rolled back %s", async ([, place], context) => {
  const steps = [editSum("a * b"), patch("sum.js", "*", "+")];
  const { alice, options, start } = await withModel(context, steps, await place());
  expect(await start()).toMatchObject({ status: "landed", state: "verified" });
  expect(alice.read("sum.js")).toBe(sumOf("a + b"));
  expect(await alice.universe.branches()).toHaveLength(1);
  await rollbackRun(options);
  expect(alice.read("sum.js")).toBe(sumOf("a - b"));
});

test("a trunk that asks for verification takes the run and its undo through the queue", async (context) => {
  const alice = await repository({ ...QUICK_SUM, "sum.js": sumOf("b + a") });
  await alice.run("config", { key: "trunk.verified", value: "true" });
  const { options, start } = await withModel(context, [editSum("a + b")], alice);
  const run = await start();
  expect((await alice.run("queue.list")).entries).toMatchObject([{ state: "landed", landed_as: run.landed }]);
  await rollbackRun(options);
  expect(alice.read("sum.js")).toBe(sumOf("b + a"));
});

test("a protected trunk gets a proposal", async (context) => {
  const { alice, options, start } = await withModel(context, [editSum("a + b")]);
  await alice.run("config", { key: "trunk.protected", value: "true" });
  expect(await start()).toMatchObject({ status: "proposed", state: "verified", proposal: 1 });
  await alice.as("bob").run("proposal.approve", { proposal: 1 });
  await alice.as("bob").run("proposal.land", { proposal: 1 });
  expect(await listRuns(options)).toMatchObject([{ status: "landed" }]);
});

test("a person's work in the run's folder is not lost, and a lost folder is written again", async (context) => {
  const { options, start, resume } = await withModel(context, [editSum("a + b")]);
  const { path } = await start({ limits: { steps: 1 } });
  writeFiles(path, { "mine.txt": "Mine\n" });
  await refusal(resume(), "unrecorded");
  await refusal(rollbackRun(options), "unrecorded");
  rmSync(path, { recursive: true });
  expect(await resume({ limits: { steps: 2 } })).toMatchObject({ status: "landed" });
});

test.for(["lands", "is rolled back"])(
  "a run that is stopped in the queue keeps its lease until it %s",
  async (end, context) => {
    const { alice, options, start } = await withModel(context, [editSum("a + b")]);
    await alice.run("config", { key: "trunk.verified", value: "true" });
    const token = await alice.universe.claimQueue({ agent: "ci", ttlSeconds: 60 });
    const stop = new AbortController();
    await start({
      signal: stop.signal,
      onEvent: (event) => void (event.type === "activity" && event.text.startsWith("In the queue") && stop.abort()),
    });
    expect((await alice.run("lease.list")).leases).toMatchObject([{ address: "sum.js#sum" }]);
    await alice.universe.claimQueue({ agent: "ci", token, ttlSeconds: 0 });
    await (end === "lands" ? alice.run("queue.run") : rollbackRun(options));
    expect((await alice.run("queue.list")).entries).toMatchObject([
      { state: end === "lands" ? "landed" : "cancelled" },
    ]);
    expect(await listRuns(options)).toMatchObject([{ status: end === "lands" ? "landed" : "discarded" }]);
  },
);
