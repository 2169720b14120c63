import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { member, PRICES, refusal, repository, type Seat, taxOf } from "../../testing/repository.ts";

const FILE = "shop/prices.py";
const take = (seat: Seat, ...symbols: string[]) => seat.run("lease.acquire", { symbols });
const holders = async (seat: Seat) =>
  (await seat.run("lease.list")).leases.map((one) => `${one.agent_id} ${one.address}`);

/** Joins the queue without waiting in it. */
async function queue(seat: Seat, agent: string, ...targets: string[]) {
  const request = { agent, targets, ttlSeconds: 30 };
  const { ticket } = (await seat.universe.acquireLeases({ ...request, wait: {} })) as { ticket: number };
  expect(ticket).toBeGreaterThan(0);
  return async () => "leases" in (await seat.universe.acquireLeases({ ...request, wait: { ticket } }));
}

describe("granting", () => {
  test("gives the blast radius, and others' leases inside it", async () => {
    const alice = await repository();
    await alice.as("bob").run("lease.acquire", { symbols: ["pay", "discount"], intent: "Take cards" });
    const { leases, overlaps } = await take(alice, "tax");
    expect(leases[0]?.blast_radius).toEqual([`${FILE}#Cart.total`, "shop/checkout.py#pay"]);
    expect(overlaps).toEqual([
      { address: "shop/checkout.py#pay", state: "leased", agent_id: "bob", intent: "Take cards" },
    ]);
  });

  test("nests as text nests, and is whole or nothing", async () => {
    const alice = await repository();
    const bob = alice.as("bob");
    await take(alice, "Cart.total");
    for (const symbols of [["Cart"], [FILE], ["tax", "Cart.total"]]) await refusal(take(bob, ...symbols), "leased");
    await take(bob, "Cart.size");
    expect(await holders(alice)).toEqual([`alice ${FILE}#Cart.total`, `bob ${FILE}#Cart.size`]);
  });

  test("a Go method is not inside its type's text", async () => {
    const alice = await repository({ "a.go": "package a\n\ntype T struct{}\n\nfunc (T) M() {}\n" });
    await take(alice, "T");
    expect((await take(alice.as("bob"), "T.M")).leases).toHaveLength(1);
  });

  test("expires unless renewed, and tokens only grow", async () => {
    const alice = await repository();
    const [first] = (await alice.run("lease.acquire", { symbols: ["tax"], ttl: 0.01 })).leases;
    await sleep(30);
    await refusal(alice.run("lease.renew", { symbols: ["tax"] }), "not_found");
    const [second] = (await take(alice.as("bob"), "tax")).leases;
    const [renewed] = (await alice.as("bob").run("lease.renew", { ttl: 600 })).leases;
    expect(second?.token).toBeGreaterThan(first?.token ?? 0);
    expect(renewed?.token).toBe(second?.token);
    expect(Date.parse(renewed?.expires_at ?? "")).toBeGreaterThan(Date.parse(second?.expires_at ?? ""));
  });

  test("refuses more than the limit", async () => {
    const alice = await repository();
    await refusal(alice.run("lease.acquire", { symbols: ["tax"], ttl: 3601 }), "too_large");
    await alice.run("config", { key: "limits.lease_seconds", value: "7200" });
    expect((await alice.run("lease.acquire", { symbols: ["tax"], ttl: 3601 })).leases).toHaveLength(1);
  });

  test("only its holder releases it, but a person can break it", async () => {
    const alice = await repository();
    await take(alice, "tax", "discount");
    await refusal(alice.as("bob").run("lease.release", { symbols: ["tax"] }), "leased");
    await alice.as("owner").run("lease.break", { symbols: ["tax"] });
    expect(await holders(alice)).toEqual([`alice ${FILE}#discount`]);
    expect((await alice.run("lease.release", { symbols: ["tax"] })).leases).toEqual([]);
  });

  test("follows its symbol through a rename", async () => {
    const alice = await repository();
    await take(alice, "tax");
    await alice.run("rename", { symbol: "tax", name: "duty" });
    expect(await holders(alice)).toEqual([`alice ${FILE}#duty`]);
    await refusal(take(alice.as("bob"), "duty"), "leased");
  });

  test("holds across branches, and reports unlanded changes", async () => {
    const trunk = await repository();
    const [bob, carol] = [await member(trunk, "bob"), await member(trunk, "carol")];
    await bob.edit("tax", taxOf(4));
    expect((await take(carol, "tax")).overlaps).toMatchObject([{ state: "unlanded", agent_id: "bob", branch: "bob" }]);
    await refusal(bob.edit("tax", taxOf(3)), "leased");
    bob.type(FILE, "// 4", "// 3");
    expect((await bob.commit()).warnings).toMatchObject([{ code: "leased" }]);
  });
});

describe("waiting", () => {
  test("is served in order, and a newcomer cannot slip in", async () => {
    const alice = await repository();
    await take(alice, "tax");
    const [bobAsks, carolAsks] = [await queue(alice, "bob", "tax"), await queue(alice, "carol", "tax")];
    await alice.run("lease.release");
    expect((await refusal(take(alice.as("dan"), "tax"), "leased")).message).toContain("goes next to bob");
    expect([await carolAsks(), await bobAsks()]).toEqual([false, true]);
    await alice.as("bob").run("lease.release");
    expect(await carolAsks()).toBe(true);
  });

  test("ends with the grant, based on what the holder left", async () => {
    const alice = await repository();
    await take(alice, "tax");
    const waiting = alice.as("bob").run("lease.acquire", { symbols: ["tax"], wait: 60 });
    const { symbol } = await alice.edit("tax", taxOf(5), { release: true });
    expect((await waiting).leases[0]?.version).toBe(symbol?.version);
    await alice.as("bob").edit("tax", taxOf(4));
  });

  test("gives its place up at the deadline", async () => {
    const alice = await repository();
    await take(alice, "tax");
    await refusal(alice.as("bob").run("lease.acquire", { symbols: ["tax"], wait: 0.05 }), "leased");
    await alice.run("lease.release");
    expect((await take(alice.as("carol"), "tax")).leases).toHaveLength(1);
  });

  test("a cycle is refused", async () => {
    const alice = await repository();
    await take(alice, "tax");
    await take(alice.as("bob"), "discount");
    await queue(alice, "bob", "tax");
    const error = await refusal(alice.run("lease.acquire", { symbols: ["discount"], wait: 60 }), "leased");
    expect(error.details.cycle).toEqual(["alice", "bob", "alice"]);
  });

  test("a holder is not made to wait behind one who waits for it", async () => {
    const alice = await repository();
    await take(alice, "tax");
    await queue(alice, "bob", "tax", "discount");
    expect((await take(alice, "tax", "discount")).leases).toHaveLength(2);
  });
});

describe("what a lease stops", () => {
  test("commit leaves out what others hold, and records the rest", async () => {
    const alice = await repository();
    await take(alice, "tax");
    alice.type(FILE, "// 10", "// 5");
    await refusal(alice.as("bob").commit(), "leased");
    alice.type(FILE, "return 0", "return 1");
    expect((await alice.as("bob").commit()).warnings).toMatchObject([{ code: "left_out", address: `${FILE}#tax` }]);
    expect(await alice.recorded(FILE)).toBe(PRICES.replace("return 0", "return 1"));
    expect(await alice.changes()).toEqual([`modified ${FILE}#tax`]);
  });

  test("layout, imports and new symbols need none", async () => {
    const alice = await repository();
    await take(alice, "tax", "Cart.total");
    alice.write({
      [FILE]: `import os\n${PRICES.replace("amount // 10", "amount//10")}\n    def more(self):\n        pass\n`,
    });
    expect((await alice.as("bob").commit()).warnings).toEqual([]);
    expect(await alice.changes()).toEqual([]);
  });

  test("a file's lease covers all of it, parsed or not", async () => {
    const alice = await repository();
    const bob = alice.as("bob");
    await take(alice, FILE, "README.md");
    await refusal(bob.run("import.add", { path: FILE, spec: "os" }), "leased");
    await refusal(bob.edit("Cart.size", "return 1", { body: true }), "leased");
    bob.type("README.md", "Prices", "Costs");
    await refusal(bob.commit(), "leased");
  });

  test("a held method cannot be changed through its class, a rename or an undo", async () => {
    const alice = await repository();
    const bob = alice.as("bob");
    await bob.edit("Cart.total", "return tax(1)", { body: true });
    await take(alice, "Cart.total");
    await refusal(bob.edit("Cart", "class Cart:\n    pass\n"), "leased");
    await refusal(bob.run("rename", { symbol: "tax", name: "duty" }), "leased");
    await refusal(bob.run("undo"), "leased");
  });
});
