import { expect, test } from "vitest";
import { GATED, gatedTrunk, partOf, queued, quickGates } from "../testing/gates.ts";
import { requireProgram } from "../testing/programs.ts";
import { pushed, serving, useToken } from "../testing/remote.ts";
import { member, refusal, repository, type Seat } from "../testing/repository.ts";
import { inspect } from "./inspection.ts";
import { withClaim } from "./queue/runner.ts";
import { awaitLanding } from "./queue/waiting.ts";
import { verifyInspected } from "./verify.ts";

const stateOf = async (seat: Seat) => (await seat.run("status")).state;

test("a change is generated, then applied or verified, and any later change voids the evidence", async (context) => {
  requireProgram(context, "bwrap", "sandbox-exec");
  const alice = await repository(GATED);
  expect(await stateOf(alice)).toBe("applied");
  alice.type("parts.js", "plain", "typed");
  expect(await stateOf(alice)).toBe("generated");
  expect(await alice.run("verify")).toMatchObject({ state: "verified", unrecorded: true, reused: false });
  expect(await stateOf(alice)).toBe("verified");
  expect((await alice.commit()).state).toBe("verified");
  expect((await alice.run("diff", { rev: "HEAD" })).state).toBe("verified");
  expect((await alice.run("verify")).reused).toBe(true);

  const broken = partOf("part2", "broken");
  expect((await alice.edit("part2", broken, { dryRun: true })).state).toBe("generated");
  expect((await alice.edit("part2", broken)).state).toBe("applied");
  expect((await refusal(alice.run("verify"), "unverified")).message).toContain("part2 is broken");
  expect((await alice.run("log")).revisions.map(({ state }) => state)).toEqual(["applied", "verified", "applied"]);
});

test("a later failure outranks a pass, and gc keeps the evidence of what is recorded", async () => {
  const [alice, gates] = [await repository(GATED), quickGates()];
  await gates.verify(alice, "main");
  await alice.run("gc", { keepDays: 0 });
  expect((await gates.verify(alice, "main")).reused).toBe(true);
  await quickGates(() => true).verify(alice, "main", true);
  expect(await stateOf(alice)).toBe("applied");
  expect((await gates.verify(alice, "main")).reused).toBe(false);
});

test("gates that were recorded straight on the trunk are flagged until another person approves them", async () => {
  const [alice, gates] = [await repository(GATED), quickGates()];
  const bob = await member(alice, "bob");
  await gates.verify(alice, "bob");
  alice.type("package.json", "node parts.test.js", "node --check parts.js");
  await alice.commit();
  await alice.as("dan").edit("part1", partOf("part1", "new"));
  const { flags } = await gates.verify(alice, "main");
  expect(flags).toMatchObject([{ code: "gates_changed", message: expect.stringContaining("alice last changed") }]);
  expect((await alice.run("status")).flags).toEqual(flags);
  expect((await gates.verify(alice, "bob")).reason).toContain("cosm sync");

  await refusal(alice.run("gates.approve", { rev: "main" }), "forbidden");
  await bob.run("gates.approve", { rev: "main" });
  expect((await gates.verify(alice, "main")).flags).toEqual([]);
});

test("a proposal shows the tests that it removes, and not those that have landed since it forked", async () => {
  const [alice, gates] = [await repository({ ...GATED, "old.test.js": 'test("old", () => {});\n' }), quickGates()];
  const bob = await member(alice, "bob");
  alice.write({ "new.test.js": 'test("new", () => {});\n' });
  await alice.commit();
  bob.write({ "old.test.js": "" });
  await bob.commit();
  await bob.run("proposal.create");
  const tests = async () => (await bob.run("proposal.checks")).checks.find(({ name }) => name === "tests")?.state;
  expect(await tests()).toBe("skipped");
  await gates.verify(alice, "bob");
  expect(await tests()).toBe("passed");
  const flags = [{ code: "tests_removed", path: "old.test.js" }];
  expect((await bob.run("proposal.view")).verification).toMatchObject({ state: "verified", flags });
});

test("with no gates, a change to prose does not make the code before it verified", async () => {
  const alice = await repository({ "parts.js": GATED["parts.js"] });
  await alice.edit("part1", partOf("part1", "broken"));
  alice.write({ "README.md": "All is well.\n" });
  expect((await refusal(alice.run("verify"), "unverified")).message).toContain("parts.js");
});

test("a server takes evidence and runs of the queue only from a verifier's token", async () => {
  const [site, gates] = [await pushed(GATED), quickGates()];
  await site.alice.run("config", { key: "trunk.verified", value: "true" });
  const grants = [{ universe: "acme/shop", level: "write" as const, verifier: true }];
  const ci = await site.open({ token: (await site.server.token({ name: "ci", grants })).token });
  const [admin, token] = [await site.open(), await site.tokenOf("bob")];
  useToken(token);
  const bob = await site.clone("bob");
  await bob.run("switch", { branch: "work", create: true });
  const { revision } = await bob.edit("part1", partOf("part1", "new"));

  const inspection = await inspect(bob.universe, { agent: "bob", at: { branch: "work" } });
  const run = await verifyInspected({ universe: bob.universe, agent: "bob", runGates: gates.runGates }, inspection);
  expect([run.state, run.stored, await stateOf(bob)]).toEqual(["verified", false, "applied"]);
  const forged = { agent: "bob", tree: run.tree, trunkTree: inspection.basis.trunk.tree, run };
  for (const universe of [bob.universe, admin]) {
    await refusal(universe.recordEvidence(forged), "forbidden");
    await refusal(universe.claimQueue({ agent: "bob", ttlSeconds: 5 }), "forbidden");
  }
  await refusal(bob.universe.approveGates({ agent: "bob", definitions: "a", replaces: "b", revision }), "forbidden");

  expect((await bob.run("land", { wait: false })).warnings).toMatchObject([{ code: "no_verifier" }]);
  const waiter = { universe: bob.universe, agent: "bob" };
  expect((await refusal(awaitLanding({ ...waiter, patienceSeconds: 0 }, 1), "unverified")).message).toContain(
    "No verifier",
  );
  const stranger = await site.open({ token: await site.tokenOf("eve") });
  await refusal(stranger.cancelLanding({ agent: "eve", ticket: 1 }), "forbidden");
  const landing = awaitLanding(waiter, 1);
  await withClaim({ universe: ci, agent: "ci", runGates: gates.runGates }, (drain) => drain());
  expect((await landing).receipt.state).toBe("verified");
  expect((await bob.run("log", { rev: "main" })).revisions[0]).toMatchObject({ agent_id: "bob", state: "verified" });
});

test("a push leaves its evidence and its queue behind", async () => {
  const [site, alice] = [await serving(), await gatedTrunk()];
  await quickGates().verify(alice, "main");
  await queued(alice, "part1");
  await alice.run("push", { url: site.url });
  expect([await stateOf(alice), (await alice.run("queue.list")).entries]).toEqual(["applied", []]);
});

test("the list of gates tells of a fault in the config file", async () => {
  const alice = await repository({ "cosm-gates.toml": "[[gate]\n" });
  alice.write({ "cosm-gates.toml": '[[gate]]\nname = "a"\ncommand = "x"\n' });
  expect(await alice.run("gates.list")).toMatchObject({
    problem: expect.stringMatching(/^cosm-gates\.toml:1: /),
    proposed: { problem: expect.stringMatching(/^cosm-gates\.toml:3: /) },
  });
});
