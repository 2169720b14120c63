import { describe, expect, test } from "vitest";
import { runOperation } from "../../operations/operation.ts";
import { land } from "../../operations/proposals.ts";
import { universeFile, withDatabase } from "../../testing/database.ts";
import { member, refusal, repository, type Seat, scratch, taxOf } from "../../testing/repository.ts";
import { landingOf } from "./landing.ts";

const FILE = "shop/prices.py";
const discountOf = (amount: number) => `def discount(amount):\n    return ${amount}\n`;

/** Alice has proposed a change to `tax`, as #1. Bob is on the trunk. */
async function proposed() {
  const bob = (await repository()).as("bob");
  const alice = await member(bob, "alice");
  await alice.edit("tax", taxOf(5), { intent: "Double the tax\n\nThe law changed." });
  return { alice, bob, proposal: await alice.run("proposal.create") };
}

const ONE = { proposal: 1 };
const checksOf = async (seat: Seat) =>
  Object.fromEntries((await seat.run("proposal.checks", ONE)).checks.map(({ name, state }) => [name, state]));

function eventsOf({ root }: Seat) {
  const signals = withDatabase(universeFile(root), (database) =>
    database.prepare<[], string>("select signal from events order by id").pluck().all(),
  );
  return signals
    .map((signal) => JSON.parse(signal).payload.snapshot.event)
    .filter((event) => event.startsWith("proposal."));
}

describe("opening", () => {
  test("it shows its own changes and their blast radius, and not what others have landed since", async () => {
    const { bob, proposal } = await proposed();
    expect(proposal).toMatchObject({ number: 1, title: "Double the tax", body: "The law changed.", target: "main" });
    await bob.edit("discount", discountOf(1));
    for (const selector of [1, "#1", "alice", proposal.url]) {
      const { changes, blast_radius } = await bob.run("proposal.view", { proposal: selector });
      expect(changes.map(({ address }) => address)).toEqual([`${FILE}#tax`]);
      expect(blast_radius?.impact.map(({ qualified_name }) => qualified_name)).toEqual(["Cart.total", "pay"]);
    }
    expect((await bob.run("proposal.diff", ONE)).changes[0]?.patch).toContain("+    return amount // 5");
    await refusal(bob.run("proposal.view", { proposal: "https://github.com/acme/shop/pull/1" }), "not_found");
  });

  test("the trunk, a branch with no work, a second proposal and a title of two lines are refused", async () => {
    const { alice, bob } = await proposed();
    await refusal(bob.run("proposal.create"), "invalid");
    await refusal((await member(bob, "carol")).run("proposal.create"), "invalid");
    await refusal(alice.run("proposal.create"), "exists");
    await refusal(alice.run("proposal.edit", { title: "One\nTwo" }), "usage");
  });

  test("a request that is sent again applies once", async () => {
    const { alice, bob } = await proposed();
    await alice.run("proposal.close");
    const { universe } = bob;
    const create = () => universe.createProposal({ agent: "alice", requestId: "a", branch: "alice" });
    const comment = () =>
      universe.addProposalNote({ agent: "bob", requestId: "b", proposal: "2", kind: "comment", body: "Why?" });
    const close = () => universe.amendProposal({ agent: "bob", requestId: "c", proposal: "2", state: "closed" });
    expect([(await create()).number, (await create()).number]).toEqual([2, 2]);
    expect((await comment()).note).toEqual((await comment()).note);
    await close();
    await bob.run("proposal.reopen", { proposal: 2 });
    expect((await close()).state).toBe("open");
    expect(eventsOf(bob).map((event) => event.slice(9))).toEqual([
      "opened",
      "closed",
      "opened",
      "commented",
      "closed",
      "reopened",
    ]);
  });

  test("a closed one outlives its branch and gc", async () => {
    const { alice, bob } = await proposed();
    await alice.run("proposal.close");
    await alice.close();
    await bob.run("workspace.remove", { name: "alice", force: true });
    await bob.universe.gc({ keepDays: 0, roots: [] });
    expect((await bob.run("proposal.diff", ONE)).changes).toHaveLength(1);
    await refusal(bob.run("proposal.reopen", ONE), "not_found");
  });
});

describe("reviewing", () => {
  test("a comment follows its symbol, and is outdated once that has changed", async () => {
    const { alice, bob } = await proposed();
    await alice.run("remove", { symbol: "Cart.size", intent: "Drop it" });
    for (const symbol of ["tax", "discount", "Cart.size", "README.md"])
      await bob.run("proposal.comment", { ...ONE, symbol, body: "Hm" });
    await alice.run("rename", { symbol: "tax", name: "levy", intent: "Rename" });
    await alice.run("move", { symbol: "discount", path: "shop/sales.py", intent: "Move" });
    expect((await bob.run("proposal.view", ONE)).notes.map(({ address, outdated }) => [address, outdated])).toEqual([
      [`${FILE}#levy`, true],
      ["shop/sales.py#discount", false],
      [`${FILE}#Cart.size`, false],
      ["README.md", false],
    ]);
    await refusal(bob.run("proposal.comment", { ...ONE, symbol: "nothing", body: "Hm" }), "not_found");
  });

  test("an approval is of what was read, and never an author's", async () => {
    const { alice, bob, proposal } = await proposed();
    await refusal(alice.run("proposal.approve"), "invalid");
    expect((await bob.run("proposal.approve", ONE)).proposal).toMatchObject({
      review: "approved",
      approved_by: ["bob"],
    });
    await alice.as("carol").edit("discount", discountOf(2));
    expect(await bob.run("proposal.view", ONE)).toMatchObject({
      review: "stale",
      approved_by: [],
      notes: [{ outdated: true }],
    });
    await refusal(bob.run("proposal.approve", { ...ONE, revision: proposal.revision }), "stale");
    await refusal(bob.as("carol").run("proposal.approve", ONE), "invalid");
  });

  test("a request for changes stands until its reviewer approves", async () => {
    const { alice, bob } = await proposed();
    await bob.run("proposal.request-changes", { ...ONE, body: "Too much" });
    await alice.edit("tax", taxOf(8));
    expect((await bob.as("dave").run("proposal.approve", ONE)).proposal.review).toBe("changes_requested");
    expect((await bob.run("proposal.approve", ONE)).proposal.review).toBe("approved");
  });
});

describe("landing", () => {
  test("it lands with no workspace, and keeps its diff and approval", async () => {
    const { bob } = await proposed();
    await bob.run("proposal.approve", ONE);
    expect(await checksOf(bob)).toEqual({
      merge: "passed",
      contracts: "passed",
      leases: "passed",
      review: "passed",
      tests: "skipped",
    });
    await bob.edit("discount", discountOf(1));
    const { revision } = await runOperation(land, ONE, { agent: "bob", cwd: scratch(), universe: bob.universe });
    expect(await bob.run("proposal.view", ONE)).toMatchObject({
      state: "landed",
      landed_as: revision,
      review: "approved",
      changes: [{ address: `${FILE}#tax` }],
    });
    expect(bob.read(FILE)).toContain("// 5");
    await refusal(bob.run("proposal.land", ONE), "invalid");
  });

  test("a plain land ends it too", async () => {
    const { alice, bob } = await proposed();
    await alice.run("land");
    expect((await bob.run("proposal.list", { state: "all" })).proposals).toMatchObject([
      { state: "landed", ended_by: "alice" },
    ]);
    expect(eventsOf(bob)).toEqual(["proposal.opened", "proposal.landed"]);
  });

  test("leases, contracts and conflicts hold, and the checks say so first", async () => {
    const { alice, bob } = await proposed();
    await bob.as("carol").run("lease.acquire", { symbols: ["tax"], ttl: 600 });
    await refusal(bob.run("proposal.land", ONE), "leased");
    await alice.run("add", { path: FILE, source: "def sale():\n    return discount(1)\n", intent: "Sell" });
    await bob.run("remove", { symbol: "discount", intent: "Unused" });
    expect(await checksOf(bob)).toMatchObject({ merge: "passed", contracts: "failed", leases: "failed" });
    await refusal(bob.run("proposal.land", ONE), "contract");
    await bob.as("carol").edit("tax", taxOf(4));
    expect(await checksOf(bob)).toMatchObject({ merge: "failed", contracts: "skipped", leases: "skipped" });
    await refusal(bob.run("proposal.land", ONE), "conflict");
    expect((await bob.run("proposal.view", ONE)).state).toBe("open");
  });

  test("the transaction refuses one that has gained work, or been closed, since it was read", async () => {
    const { alice, bob, proposal } = await proposed();
    const send = () => bob.universe.write({ ...landingOf(proposal, "main"), agent: "bob", requestId: "r" });
    await alice.edit("discount", discountOf(3));
    await refusal(send(), "stale");
    await alice.run("proposal.close");
    await refusal(send(), "invalid");
    expect(await bob.recorded(FILE)).toContain("// 10");
  });

  test("if the proposal cannot be marked, the trunk does not move", async () => {
    const { bob } = await proposed();
    withDatabase(universeFile(bob.root), (database) =>
      database.exec("create trigger fault before update on proposals begin select raise(abort, 'fault'); end"),
    );
    await expect(bob.run("proposal.land", ONE)).rejects.toThrow("fault");
    expect(await bob.recorded(FILE)).toContain("// 10");
  });

  test("a draft does not land until it is ready", async () => {
    const { alice } = await proposed();
    await alice.run("proposal.edit", { draft: true });
    await refusal(alice.run("proposal.land"), "invalid");
    await alice.run("proposal.edit", { draft: false });
    expect((await alice.run("proposal.land")).proposal.state).toBe("landed");
  });

  test("a stacked one goes onto the branch below, or onto the trunk once that has landed", async () => {
    const { alice, bob } = await proposed();
    const [carol, dave] = [await member(bob, "carol", "alice"), await member(bob, "dave", "alice")];
    await carol.edit("discount", discountOf(7));
    await dave.run("add", { path: "shop/more.py", source: "MORE = 1\n", intent: "More" });
    for (const seat of [carol, dave]) expect((await seat.run("proposal.create")).target).toBe("alice");
    expect((await carol.run("proposal.land")).proposal).toMatchObject({ state: "landed", target: "alice" });
    expect(await alice.recorded(FILE)).toContain("return 7");
    await alice.run("proposal.land");
    expect(await dave.run("proposal.view")).toMatchObject({ state: "open", target: "main" });
    expect((await dave.run("proposal.land")).changes.map(({ path }) => path)).toContain("shop/more.py");
  });
});
