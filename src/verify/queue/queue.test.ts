import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { gatedTrunk, PARTS, partOf, queued, quickGates } from "../../testing/gates.ts";
import { member, refusal, type Seat } from "../../testing/repository.ts";
import { type Runner, withClaim } from "./runner.ts";
import { awaitLanding, watchQueue } from "./waiting.ts";

const runQueue = ({ universe }: Seat, runGates: Runner["runGates"]) =>
  withClaim({ universe, agent: "ci", runGates }, (run) => run());

const outcomes = async (trunk: Seat) =>
  (await trunk.run("queue.list")).entries.map(({ branch, state, refusal: why }) => `${branch} ${why?.code ?? state}`);

test("eight changes that pass take one run of the gates, and each stays its author's", async () => {
  const [trunk, gates] = [await gatedTrunk(), quickGates()];
  for (const part of PARTS) await queued(trunk, part);
  const waiter = (agent: string, at: number) =>
    awaitLanding({ universe: trunk.universe, agent, runGates: gates.runGates }, at + 1);
  const landed = await Promise.all(PARTS.map(waiter));
  expect(gates.runs).toEqual([PARTS.map((part) => partOf(part, "new")).join("\n")]);
  expect((await trunk.universe.fsck({})).problems).toEqual([]);

  const landings = (await trunk.run("log")).revisions.filter(({ operation }) => operation === "land").reverse();
  expect(landings.map(({ agent_id }) => agent_id)).toEqual(PARTS);
  expect(landings.map(({ revision }) => revision)).toEqual(landed.map(({ receipt }) => receipt.revision));
  expect(landings.map(({ state }) => state)).toEqual([...Array(7).fill("applied"), "verified"]);
  expect((await trunk.run("op.log", { limit: 8 })).operations.map(({ agent_id }) => agent_id).reverse()).toEqual(PARTS);

  await trunk.run("switch", { branch: "back", create: true });
  await trunk.run("undo", { revision: landings[2].revision });
  await trunk.run("land", { wait: false });
  await runQueue(trunk, gates.runGates);
  expect(await trunk.recorded("parts.js", "main")).toContain(`${partOf("part3", "plain")}\n${partOf("part4", "new")}`);
});

test("only the culprit of a batch is sent back, with the gate's output, and no head is red", async () => {
  const [trunk, gates] = [await gatedTrunk(), quickGates()];
  for (const part of PARTS.slice(0, 5)) await queued(trunk, part, part === "part2" ? "broken" : "new");
  const heads = new Set<string | undefined>();
  await runQueue(trunk, async (request) => {
    heads.add((await trunk.universe.log({ agent: "ci", limit: 1 })).find(({ parents }) => parents.length > 0)?.state);
    return gates.runGates(request);
  });
  expect(await outcomes(trunk)).toEqual([
    "part1 landed",
    "part2 unverified",
    "part3 landed",
    "part4 landed",
    "part5 landed",
  ]);
  expect(heads).toEqual(new Set([undefined, "verified"]));
  expect(await trunk.recorded("parts.js")).not.toContain("broken");
  const error = await refusal(awaitLanding({ universe: trunk.universe, agent: "part2" }, 2), "unverified");
  expect(error.message).toContain("It is broken");
  expect(error.details.gates).toMatchObject([{ passed: false }]);
});

test("of two that pass alone and fail together, the second is sent back", async () => {
  const trunk = await gatedTrunk();
  for (const part of ["part1", "part2"]) await queued(trunk, part, "greedy");
  await runQueue(trunk, quickGates((text) => text.split("greedy").length > 2).runGates);
  expect(await outcomes(trunk)).toEqual(["part1 landed", "part2 unverified"]);
});

test("a conflict counts only against a change that has landed", async () => {
  const trunk = await gatedTrunk();
  for (const [agent, value] of Object.entries({ ann: "broken", bob: "his", cat: "hers" })) {
    const seat = await member(trunk, agent);
    await seat.edit("part1", partOf("part1", value));
    await seat.run("land", { wait: false });
  }
  await queued(trunk, "part2");
  await runQueue(trunk, quickGates().runGates);
  expect(await outcomes(trunk)).toEqual(["ann unverified", "bob landed", "cat conflict", "part2 landed"]);
});

test("a branch that moves, or is cancelled, while the gates run does not land on their evidence", async () => {
  const [trunk, gates] = [await gatedTrunk(), quickGates()];
  const [first, second] = [await queued(trunk, "part1"), await queued(trunk, "part2")];
  await queued(trunk, "part3");
  await runQueue(trunk, async (request) => {
    if (gates.runs.length === 0) await first.edit("part1", partOf("part1", "broken"));
    if (gates.runs.length === 1) await second.run("queue.cancel");
    return gates.runGates(request);
  });
  expect((await trunk.run("queue.list")).entries.map(({ state }) => state)).toEqual(["refused", "cancelled", "landed"]);
  expect(await trunk.recorded("parts.js")).toBe(gates.runs[2]);
});

test("a waiter takes over from a runner that died in a batch, and the old token does nothing", async () => {
  const [trunk, gates] = [await gatedTrunk(), quickGates()];
  const { universe } = trunk;
  for (const part of ["part1", "part2"]) await queued(trunk, part);
  const token = (await universe.claimQueue({ agent: "dead", ttlSeconds: 0.3 })) ?? 0;
  const { tickets = [], tree = "" } = (await universe.queueCandidate({ token, size: 1 })) ?? {};
  await awaitLanding({ universe, agent: "part2", runGates: gates.runGates }, 2);
  await refusal(universe.settleQueue({ token, tickets, tree, refusal: { message: "Late", hint: "" } }), "stale");
  expect(await universe.claimQueue({ agent: "dead", token, ttlSeconds: 5 })).toBeUndefined();
  expect(await outcomes(trunk)).toEqual(["part1 landed", "part2 landed"]);
});

test("a queued change keeps its leases, which then run as they did", async () => {
  const trunk = await gatedTrunk();
  const bob = await member(trunk, "bob");
  await bob.run("lease.acquire", { symbols: ["part1", "part2"], ttl: 100 });
  await bob.edit("part1", partOf("part1", "new"));
  await bob.run("land", { wait: false });
  await bob.run("lease.renew");
  const isLong = async () =>
    (await bob.run("lease.list")).leases.map(({ expires_at }) => Date.parse(expires_at) > Date.now() + 1_000_000);
  expect(await isLong()).toEqual([true, false]);
  await runQueue(trunk, quickGates().runGates);
  expect(await isLong()).toEqual([false, false]);
});

test("changed gates land only once a person who had no part in them approves those very ones", async () => {
  const [trunk, gates] = [await gatedTrunk(), quickGates()];
  const bob = await member(trunk, "bob");
  const attempt = async () => {
    await bob.run("land", { wait: false });
    await runQueue(trunk, gates.runGates);
    return (await outcomes(trunk)).at(-1);
  };
  bob.type("package.json", "node parts", "node --no-warnings parts");
  await bob.as("bob/helper").commit();
  expect(await attempt()).toBe("bob unverified");
  for (const agent of ["bob", "claude-1a2b3c4d", "carol/run-1a2b3c4d"])
    await refusal(trunk.as(agent).run("gates.approve", { rev: "bob" }), "forbidden");
  await refusal(trunk.as("carol").run("gates.approve", { rev: "bob", definitions: "zzzz" }), "stale");
  await trunk.as("carol").run("gates.approve", { rev: "bob" });

  bob.type("package.json", "node --no-warnings parts.test.js", "true");
  await bob.commit();
  expect(await attempt()).toBe("bob unverified");
  expect(gates.runs).toEqual([]);
  await bob.run("undo");
  expect((await bob.run("gates.list")).approved_by).toBe("carol");
  expect(await attempt()).toBe("bob landed");
});

test("nothing but a landing with evidence moves the trunk", async () => {
  const [trunk, gates] = [await gatedTrunk(), quickGates()];
  await refusal(trunk.edit("part1", partOf("part1", "new"), { force: true }), "protected");
  await refusal(trunk.as("alice").run("op.undo"), "protected");
  const bob = await member(trunk, "bob");
  const { revision } = await bob.edit("part1", partOf("part1", "new"));
  const acting = () => ({ agent: "bob", requestId: randomUUID(), operation: "land" });
  const landBob = () => trunk.universe.write({ ...acting(), action: { type: "land", branch: "bob" } });
  await refusal(landBob(), "unverified");
  await gates.verify(trunk, "bob");
  for (const mode of ["proposal", "record"] as const)
    await refusal(trunk.universe.advanceBranch({ ...acting(), branch: "main", revision, mode }), "protected");

  await queued(trunk, "part2");
  await runQueue(trunk, gates.runGates);
  await refusal(landBob(), "unverified");
  await refusal(trunk.run("undo", { revision: "main" }), "protected");
  await refusal(trunk.as("part2").run("op.undo"), "protected");
  trunk.type("parts.js", "plain", "typed");
  await refusal(trunk.commit(), "protected");
});

test("a trunk that is protected too wants both, and a verifier lands the proposal", async () => {
  const [trunk, stop] = [await gatedTrunk(), new AbortController()];
  await trunk.run("config", { key: "trunk.protected", value: "true" });
  const bob = await member(trunk, "bob");
  await bob.edit("part1", partOf("part1", "new"));
  await bob.run("proposal.create");
  await refusal(bob.run("proposal.land"), "protected");
  await trunk.as("carol").run("proposal.approve", { proposal: "1" });
  const watching = watchQueue({ universe: trunk.universe, agent: "ci", signal: stop.signal, ...quickGates() });
  await expect.poll(async () => (await trunk.run("queue.list")).runner, { timeout: 20_000 }).toBe("ci");
  expect(await bob.run("proposal.land")).toMatchObject({ state: "verified", proposal: { state: "landed" } });
  stop.abort();
  await watching;
  expect((await bob.run("proposal.checks", { proposal: "1" })).checks.at(-1)?.state).toBe("passed");
  expect((await trunk.run("queue.list")).runner).toBeUndefined();
});
