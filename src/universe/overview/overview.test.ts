import { describe, expect, test, vi } from "vitest";
import { initUniverse } from "../../index.ts";
import { gitRepository, seatInCheckout, withPlainGit } from "../../testing/checkout.ts";
import { member, refusal, repository, taxOf } from "../../testing/repository.ts";
import type { GraphLevel } from "./answers.ts";

const APP = `
  --- lib/money/tax.ts
  export function rate() { return 0.2; }
  export function tax(net: number) { return net * rate(); }
  export function unused() { return 0; }
  --- lib/money/round.ts
  export function round(value: number) { return Math.round(value); }
  --- shop/cart.ts
  import { round } from "../lib/money/round";
  import { tax, unused } from "../lib/money/tax";
  export function total(net: number) { return round(net + tax(net)); }
  export function receipt() { return String(total(10)); }
  --- shop/constructor/page.ts
  import { receipt } from "../cart";
  export function page() { return receipt(); }
  --- shopping.ts
  import { tax } from "./lib/money/tax";
  console.log(tax(1));
  --- README.md
  Not code.
`;

const drawn = ({ nodes, links }: Pick<GraphLevel, "nodes" | "links">) => [
  ...nodes.map(({ id, symbols, outside }) => `${id}${symbols ? ` of ${symbols}` : ""}${outside ? " outside" : ""}`),
  ...links.map(({ from, to, weight }) => `${from} -${weight}-> ${to}`),
];

describe("a level of the graph", () => {
  test("sums uses, not imports, between folders, and passes through a folder that holds only a folder", async () => {
    const { run } = await repository(APP);
    expect(drawn(await run("overview.level"))).toEqual([
      "lib/money/ of 4",
      "shop/ of 3",
      "shopping.ts",
      "shop/ -2-> lib/money/",
      "shopping.ts -1-> lib/money/",
    ]);
    expect((await run("overview.level", { path: "lib" })).path).toBe("lib/money/");
  });

  test("shows what a folder or file touches outside itself, and not a namesake of the folder", async () => {
    const { run } = await repository(APP);
    expect(drawn(await run("overview.level", { path: "shop" }))).toEqual([
      "shop/cart.ts of 2",
      "shop/constructor/ of 1",
      "lib/money/ of 4 outside",
      "shop/cart.ts -2-> lib/money/",
      "shop/constructor/ -1-> shop/cart.ts",
    ]);
    expect(drawn(await run("overview.level", { path: "lib/money/tax.ts" }))).toEqual([
      "lib/money/tax.ts#tax",
      "lib/money/tax.ts#rate",
      "lib/money/tax.ts#unused",
      "shop/ of 3 outside",
      "shopping.ts outside",
      "lib/money/tax.ts#tax -1-> lib/money/tax.ts#rate",
      "shop/ -1-> lib/money/tax.ts#tax",
      "shopping.ts -1-> lib/money/tax.ts#tax",
    ]);
    await refusal(run("overview.level", { path: "sho" }), "not_found");
  });

  test("comes in pages, is filtered by name, and follows the trunk", async () => {
    const { run } = await repository(APP);
    const second = await run("overview.level", { limit: 1, offset: 1 });
    expect([second.total, drawn(second)]).toEqual([3, ["shop/ of 3"]]);
    expect((await run("overview.level", { path: "lib/money", match: "O" })).total).toBe(1);
    await run("edit", { symbol: "receipt", replace: "10", with: "unused()", intent: "Use it" });
    expect(drawn(await run("overview.level"))).toContain("shop/ -3-> lib/money/");
  });

  test("is empty where nothing is parsed", async () => {
    const { run } = await repository({ "README.md": "Words.\n" });
    expect(await run("overview.level")).toEqual({ path: "", nodes: [], links: [], offset: 0, total: 0 });
  });
});

describe("beside git", () => {
  withPlainGit();

  test("the graph is the trunk's when the index has moved to a branch, and a commit's cost is not counted again", async () => {
    const { root } = gitRepository(APP);
    await initUniverse(root, { agent: "owner" });
    const { run, git, gitCommit, write } = await seatInCheckout(root);
    await run("edit", { symbol: "rate", replace: "0.2", with: "0.3", intent: "Raise it", lineage: { cost_usd: 1 } });
    await run("git.commit");
    const before = [await run("overview.level"), await run("overview.summary")];
    git("switch", "-qc", "far");
    const user = 'import { tax } from "../lib/money/tax";\nexport const due = tax(1);\n';
    write(Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`shop/due${at}.ts`, user])));
    gitCommit();
    await run("status");
    expect([await run("overview.level"), await run("overview.summary")]).toEqual(before);
    expect((await run("cost")).total.cost_usd).toBe(1);
  });
});

test("a symbol's surroundings draw the nearest dependants, and count them all", async () => {
  const { run } = await repository(APP);
  const around = await run("overview.surroundings", { symbol: "tax", depth: 3, limit: 1, path: "shop/cart.ts" });
  expect(drawn(around)).toEqual([
    "lib/money/tax.ts#tax",
    "shop/cart.ts#total",
    "lib/money/tax.ts#rate outside",
    "shop/cart.ts#total -1-> lib/money/tax.ts#tax",
    "lib/money/tax.ts#tax -1-> lib/money/tax.ts#rate",
  ]);
  expect(around.total).toBe((await run("impact", { symbol: "tax", depth: 3 })).impact.length);
  expect(around.files).toEqual([
    { path: "shop/cart.ts", count: 2, depth: 1 },
    { path: "shopping.ts", count: 1, depth: 1 },
    { path: "shop/constructor/page.ts", count: 1, depth: 3 },
  ]);
  expect(around.reached.map(({ name, depth }) => `${depth} ${name}`)).toEqual(["1 total", "2 receipt"]);
});

test("activity tells who holds a lease, who waits for it, and what happened last", async () => {
  const alice = await repository();
  await alice.run("lease.acquire", { symbols: ["Cart"], ttl: 60, intent: "Count better" });
  await alice.as("carol").run("lease.acquire", { symbols: ["tax"] });
  await alice.universe.acquireLeases({ agent: "bob", targets: ["Cart.size"], ttlSeconds: 30, wait: {} });
  const { leases, events, cursor } = await alice.run("overview.activity", { events: 2 });
  expect(leases).toMatchObject([
    { name: "Cart", agent_id: "alice", intent: "Count better", ttl_seconds: 60, waiting: ["bob"] },
    { name: "tax", agent_id: "carol", waiting: [] },
  ]);
  expect(events.map((one) => [cursor - one.cursor, one.agent_id, one.facts.event])).toEqual([
    [0, "carol", "lease.granted"],
    [1, "alice", "lease.granted"],
  ]);
  expect(await alice.run("overview.summary")).toMatchObject({ symbols: 6, leases: 2, open_proposals: 0 });
});

describe("cost", () => {
  test("counts work once, landed or not, and leaves unknown cost unknown", async () => {
    const trunk = await repository();
    const [bob, carol] = [await member(trunk, "bob"), await member(trunk, "carol")];
    await trunk.edit("tax", taxOf(5), { lineage: { model: "large", tokens: 100, cost_usd: 0.1 } });
    await trunk.edit("tax", taxOf(6), { lineage: { model: "small", tokens: 10 } });
    const lineage = { model: "large", cost_usd: 0.2 };
    await bob.edit("discount", "def discount(amount):\n    return 1\n", { lineage });
    await bob.run("land");
    await carol.edit("pay", "def pay(items):\n    return 0\n", { lineage: { model: "free", cost_usd: 0 } });

    const { total, agents, models } = await trunk.run("cost");
    expect(total).toEqual({ revisions: 5, unpriced: 2, tokens: 110, cost_usd: 0.3 });
    expect(agents.map(({ agent_id, cost_usd, unpriced }) => [agent_id, cost_usd, unpriced])).toEqual([
      ["bob", 0.2, 0],
      ["alice", 0.1, 1],
      ["carol", 0, 0],
      ["owner", null, 1],
    ]);
    expect(models.map(({ model, cost_usd, tokens }) => [model, cost_usd, tokens])).toEqual([
      ["large", 0.3, 100],
      ["free", 0, null],
      ["small", null, 10],
      [null, null, null],
    ]);
  });

  test("keeps to whole days in UTC", async ({ onTestFinished }) => {
    onTestFinished(() => void vi.useRealTimers());
    vi.useFakeTimers({ toFake: ["Date"], now: new Date("2030-01-01T23:59:00Z") });
    const { edit, run } = await repository();
    await edit("tax", taxOf(5), { lineage: { cost_usd: 1 } });
    vi.setSystemTime(new Date("2030-01-02T00:01:00Z"));
    await edit("tax", taxOf(6), { lineage: { cost_usd: 2 } });
    const byDay = async (days: number) => (await run("cost", { days })).days.map((one) => [one.day, one.cost_usd]);
    expect(await byDay(1)).toEqual([["2030-01-02", 2]]);
    expect(await byDay(2)).toEqual([
      ["2030-01-01", 1],
      ["2030-01-02", 2],
    ]);
  });
});
