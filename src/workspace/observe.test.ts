import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { initUniverse } from "../index.ts";
import { member, repository, taxOf } from "../testing/repository.ts";
import { type ObserveOptions, observe } from "./observe.ts";
import { WarmWorkspace } from "./warm.ts";

async function watching(root: string, recording?: ObserveOptions["recording"]) {
  const warm = new WarmWorkspace(root);
  const stop = new AbortController();
  const seen = observe(warm, { agent: "ann", intervalMs: 5, recording, signal: stop.signal });
  onTestFinished(async () => {
    stop.abort();
    await seen.return(undefined);
    await warm.close();
  });
  const next = async () => (await seen.next()).value;
  expect(await next()).toMatchObject({ event: "watching", branch: "main" });
  return next;
}

const TAX = [{ op: "modified", address: "shop/prices.py#tax" }];

test("tells of saves, records none, and writes what others land", async () => {
  const seat = await repository();
  const bob = await member(seat, "bob");
  const next = await watching(seat.root);
  seat.type("shop/prices.py", "// 10", "// 5");
  expect(await next()).toMatchObject({ event: "changed", changes: TAX });
  await bob.edit("discount", "def discount(amount):\n    return 1\n");
  const { revision } = await bob.run("land");
  expect(await next()).toEqual({ event: "followed", branch: "main", revision });
  expect(seat.read("shop/prices.py")).toMatch(/\/\/ 5.*return 1/s);
  expect(await seat.changes()).toEqual(["modified shop/prices.py#tax"]);
});

test("records a save once it parses, and leaves a refused one on disk", async () => {
  const seat = await repository();
  const next = await watching(seat.root, { stillMs: 0 });
  seat.type("shop/prices.py", "// 10", "// (");
  expect(await next()).toMatchObject({ event: "changed" });
  expect(await next()).toMatchObject({ event: "warning", code: "syntax" });
  seat.type("shop/prices.py", "// (", "// 5");
  expect(await next()).toMatchObject({ event: "changed" });
  expect(await next()).toMatchObject({ event: "recorded", changes: TAX });
  expect((await seat.run("log")).revisions[0]).toMatchObject({ agent_id: "ann", intent: "Save shop/prices.py#tax" });
  expect(await seat.recorded("shop/prices.py")).toContain(taxOf(5));
});

test("leaves what another agent holds for that agent to record", async () => {
  const seat = await repository();
  const next = await watching(seat.root, { stillMs: 0, intent: "Tune" });
  await seat.run("lease.acquire", { symbols: ["tax"] });
  seat.type("shop/prices.py", "// 10", "// 5");
  await next();
  expect(await next()).toMatchObject({ event: "warning", code: "leased" });
  expect(await seat.changes()).toEqual(["modified shop/prices.py#tax"]);
});

test("says when the workspace has gone, and watches the one that is made in its place", async () => {
  const { root } = await repository();
  const next = await watching(root);
  rmSync(join(root, ".cosm"), { recursive: true });
  expect(await next()).toMatchObject({ event: "warning", code: "no_universe" });
  const { revision } = await initUniverse(root);
  expect(await next()).toEqual({ event: "watching", branch: "main", revision });
});
