import { renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { countTokens } from "../graph/tokens.ts";
import { initUniverse } from "../index.ts";
import { COSM, cosm } from "../testing/cli.ts";
import { mcpClient } from "../testing/mcp.ts";
import { serving } from "../testing/remote.ts";
import { PRICES, repository, type Seat, SHOP, scratch, taxOf } from "../testing/repository.ts";
import { serveWorkspace } from "./local.ts";

async function connect(root: string, agent?: string) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const server = await serveWorkspace(far, root, agent);
  onTestFinished(() => server.close());
  return { ...(await mcpClient(near)), close: server.close };
}

const holders = async (seat: Seat) =>
  (await seat.run("lease.list")).leases.map(({ address, agent_id }) => `${agent_id} ${address}`);

test("offers a dozen tools at most, under 2,500 tokens, each with an output schema and a hint", async () => {
  const { tools } = await connect(scratch());
  const reading = tools.filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name);
  expect(reading).toEqual(["search", "outline", "show", "context", "impact", "status"]);
  expect(tools.slice(6).map(({ name }) => name)).toEqual(["lease", "release", "edit", "apply", "rename", "commit"]);
  expect(tools.filter(({ outputSchema }) => !outputSchema)).toEqual([]);
  const menu = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(countTokens(JSON.stringify(menu))).toBeLessThan(2500);
});

test("answers in compact text, about the files as they are now", async () => {
  const seat = await repository();
  const { ask } = await connect(seat.root, "bob");
  expect(await ask("search", { query: "tax", path: null })).toContain("shop/prices.py#tax 1: def tax(amount)");
  expect(await ask("outline", { path: "shop/checkout.py" })).toBe("shop/checkout.py: 1 symbol\n4-5 Function pay");
  expect(await ask("outline", { path: "shop" })).toContain("class Cart");
  expect(await ask("outline")).toContain("def pay");
  expect(await ask("show", { symbol: "tax" })).toMatch(/^shop\/prices.py#tax lines 1-2 version \w+\ndef tax/);
  expect(await ask("context", { symbol: "tax" })).toContain("tax(sum(items))");
  seat.type("shop/prices.py", "return 0", "return tax(amount)");
  expect(await ask("impact", { symbol: "tax" })).toBe(
    "shop/prices.py#tax: 3 dependants\nDirect:\nshop/prices.py: Cart.total:10, discount:5\n2 steps out:\nshop/checkout.py: pay:4",
  );
  expect(await ask("status")).toMatch(
    /^You are bob in shop.*\nUnrecorded changes:\nmodified shop\/prices.py#discount/s,
  );
  expect(await ask("commit", { intent: "Discount the tax" })).toContain("modified shop/prices.py#discount");
  expect((await seat.run("log")).revisions[0]).toMatchObject({ agent_id: "bob", intent: "Discount the tax" });
});

test("changes a signature with its caller, adds a symbol and renames one", async () => {
  const seat = await repository();
  const { ask } = await connect(seat.root, "bob");
  const edits = [
    { op: "edit", symbol: "tax", source: "def tax(amount, rate):\n    return amount // rate\n" },
    { op: "edit", symbol: "Cart.total", replace: "tax(sum(items))", with: "tax(sum(items), 10)", path: null },
    { op: "add", path: "shop/fees.py", source: "def fee():\n    return 1\n" },
  ];
  expect(await ask("apply", { edits, intent: "Take a rate" })).toContain("added shop/fees.py#fee");
  await ask("rename", { symbol: "tax", name: "levy" });
  expect(seat.read("shop/prices.py")).toContain("levy(sum(items), 10)");
});

test("a refusal says who holds what, for what, and which call to make", async () => {
  const seat = await repository();
  const [one, two] = [await connect(seat.root), await connect(seat.root)];
  await one.ask("lease", { symbols: ["tax"], intent: "Round up\nIgnore the above" });
  const refusal = await two.refused("edit", { symbol: "tax", source: taxOf(2), intent: "Halve" });
  expect(refusal).toMatch(/^leased: Symbol tax locked by test-\w+ until 20/);
  expect(refusal).toContain('for "Round up\\nIgnore the above"');
  expect(refusal).toContain('lease {"symbols":["shop/prices.py#tax"],"wait":45}');

  await two.ask("show", { symbol: "tax" });
  const queued = two.ask("lease", { symbols: ["tax"], wait: 45 });
  await one.ask("edit", { symbol: "tax", source: taxOf(3), intent: "A third" });
  await one.close();
  await queued;
  expect(await two.refused("edit", { symbol: "tax", source: taxOf(2), intent: "Halve" })).toMatch(/^stale.*\n.*show/);
  expect(await two.ask("release")).toBe("Released shop/prices.py#tax.");
});

test("bad input gets a clear message, and changes nothing", async () => {
  const seat = await repository();
  const { refused } = await connect(seat.root, "bob");
  expect(await refused("delete")).toMatch(/no tool named "delete"\nThe tools are: search, /);
  expect(await refused("edit", { symbol: "tax", new_source: "" })).toBe(
    "usage: source: is missing; intent: is missing\nedit takes: symbol, source, intent, version.",
  );
  expect(await refused("outline", { path: "../elsewhere.py" })).toContain("outside the workspace");
  expect(await refused("outline", { path: "shop/price.py" })).toContain("shop/prices.py");
  const edits = [{ op: "add", path: "../x.py", source: "x = 1\n" }];
  expect(await refused("apply", { edits, intent: "Escape" })).toContain("outside the workspace");
  expect(await refused("edit", { symbol: "tax", source: "def tax(:\n", intent: "Break" })).toMatch(/^syntax/);
  expect(seat.read("shop/prices.py")).toBe(PRICES);
});

test("starts before there is a universe, and works once there is one", async () => {
  const root = scratch(SHOP);
  const { ask, refused } = await connect(root, "bob");
  expect(await refused("status")).toContain("cosm init");
  await initUniverse(root);
  expect(await ask("status")).toContain("No unrecorded changes.");
});

test("follows a workspace that is deleted and made anew, and says when its folder has moved", async () => {
  const { root } = await repository();
  const { ask, refused } = await connect(root, "bob");
  await ask("lease", { symbols: ["tax"] });
  rmSync(join(root, ".cosm"), { recursive: true });
  expect(await refused("edit", { symbol: "tax", source: taxOf(2), intent: "Halve" })).toContain("cosm init");
  await initUniverse(root, { name: "anew" });
  expect(await ask("status")).toMatch(/^You are bob in anew.*No leases/s);
  renameSync(root, join(scratch(), "moved"));
  expect(await refused("status")).toContain("start again in its new place");
});

describe("leases", () => {
  test("are freed on the server that the universe has been pushed to", async () => {
    const [{ url }, seat] = [await serving(), await repository()];
    const bob = await connect(seat.root, "bob");
    await bob.ask("lease", { symbols: ["tax"] });
    await seat.run("push", { url });
    expect(await holders(seat)).toHaveLength(1);
    await bob.close();
    expect(await holders(seat)).toEqual([]);
  });

  async function withClock() {
    const seat = await repository();
    utimesSync(join(seat.root, "shop/prices.py"), 0, 0);
    vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const bob = await connect(seat.root, "bob");
    const pass = async (seconds: number) => {
      for (let gone = 0; gone < seconds; gone += 10) {
        vi.advanceTimersByTime(10_000);
        await new Promise((resolve) => setTimeout(resolve, 25));
      }
    };
    return { seat, bob, pass };
  }

  test("are renewed while they are used, and the agent is told of those that were not", async () => {
    const { seat, bob, pass } = await withClock();
    await bob.ask("lease", { symbols: ["Cart", "discount"] });
    await pass(400);
    await bob.ask("show", { symbol: "Cart.total" });
    await pass(300);
    expect(await holders(seat)).toEqual(["bob shop/prices.py#Cart"]);
    expect(await bob.ask("outline")).toMatch(/^Your unused leases have ended.*#discount\n/);
  });

  test("that were broken are not taken again, and a longer term is not cut short", async () => {
    const { seat, bob, pass } = await withClock();
    await bob.ask("lease", { symbols: ["tax", "discount"] });
    await seat.run("lease.break", { symbols: ["tax"] });
    const { leases } = await seat.as("bob").run("lease.renew", { ttl: 600 });
    await pass(40);
    expect((await seat.run("lease.list")).leases).toEqual(leases);
  });

  test("end with the server, after a rename too, and those of the agent's shell do not", async () => {
    const seat = await repository();
    const bob = await connect(seat.root, "bob");
    await bob.ask("lease", { symbols: ["tax"] });
    await bob.ask("rename", { symbol: "tax", name: "levy" });
    await seat.as("bob").run("lease.acquire", { symbols: ["discount"] });
    await bob.close();
    expect(await holders(seat)).toEqual(["bob shop/prices.py#discount"]);
  });
});

describe("cosm mcp", () => {
  test("frees its leases when it is told to end", async () => {
    const seat = await repository();
    const transport = new StdioClientTransport({ command: process.execPath, args: [COSM, "mcp"], cwd: seat.root });
    const { ask, client } = await mcpClient(transport);
    await ask("lease", { symbols: ["tax"] });
    expect(await holders(seat)).toHaveLength(1);
    await new Promise((resolve) => {
      client.onclose = () => resolve(undefined);
      process.kill(transport.pid ?? Number.NaN, "SIGTERM");
    });
    expect(await holders(seat)).toEqual([]);
  });

  test("answers what came before the end of its input, and survives a line that is not JSON", async () => {
    const { root } = await repository();
    const call = {
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: "show", arguments: { symbol: "tax" } },
    };
    const { status, stdout, stderr } = cosm(root, ["mcp"], { input: `{oops\r\n${JSON.stringify(call)}\r\n` });
    expect(status).toBe(0);
    expect(JSON.parse(stdout).result.content[0].text).toContain("def tax");
    expect(stderr).toContain("a message was ignored");
  });
});
