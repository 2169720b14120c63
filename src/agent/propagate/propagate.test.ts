import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { type Step, startModelServer } from "../../testing/model-server.ts";
import { requireProgram } from "../../testing/programs.ts";
import { refusal, repository, scratch } from "../../testing/repository.ts";
import { ADMIN_TOKEN, testServer } from "../../testing/server.ts";
import { type Batch, propagate, watchContracts } from "./index.ts";

beforeEach((context) => {
  requireProgram(context, "bwrap");
  vi.stubEnv("XDG_STATE_HOME", scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
});

const MONEY = {
  "package.json": '{ "name": "money", "type": "module", "main": "tax.js", "scripts": { "test": "node test.js" } }\n',
  "tax.js": "export function tax(net) {\n  return net / 10;\n}\n",
  "cart.js": `import { tax } from "./tax.js";
export function receipt(net) {
  return [total(net), tax(net)];
}
export function total(net) {
  return net + tax(net);
}
`,
  "test.js":
    'import assert from "node:assert";\nimport { receipt } from "./cart.js";\nassert.deepEqual(receipt(100), [110, 10]);\n',
};

async function modelOf(...steps: Step[]) {
  const model = await startModelServer(steps, "Done.");
  onTestFinished(() => model.close());
  for (const [name, value] of Object.entries(model.env)) vi.stubEnv(name, value);
  return model;
}

const patching = (...symbols: string[]): Step => {
  const edits = symbols.map((symbol) => ({ op: "edit", symbol, replace: "tax(net)", with: "tax(net, 10)" }));
  return { calls: [{ name: "apply", input: { edits, intent: "Pass the rate" } }] };
};

const RESIGNED = "export function tax(net, rate) {\n  return net / rate;\n}\n";

async function changed() {
  const seat = await repository(MONEY);
  await seat.edit("tax", RESIGNED, { force: true, intent: "Take a rate" });
  const run = async (options = {}) => (await propagate({ cwd: seat.root, agent: "alice", ...options })).batches;
  return { seat, run };
}

test("a dry run lists the dependants, those that others depend on first, and changes nothing", async () => {
  const { seat, run } = await changed();
  const before = await seat.run("op.log");
  const contracts = [{ address: "tax.js#tax", now: { signature: expect.stringContaining("tax(net, rate)") } }];
  const planned = { outcome: "planned", contracts, dependants: ["cart.js#total", "cart.js#receipt"] };
  expect(await run({ dryRun: true })).toMatchObject([planned]);
  expect(await seat.run("op.log")).toEqual(before);

  await seat.run("edit", { symbol: "total", replace: "tax(net)", with: "tax(net, 10)", intent: "By hand" });
  expect(await run({ dryRun: true })).toMatchObject([{ dependants: ["cart.js#receipt"] }]);
  expect(await run({ dryRun: true, from: "HEAD~1" })).toEqual([]);
  await refusal(run({ from: "nowhere" }), "not_found");
});

test("proposes once, and leaves the trunk to whoever approves", async () => {
  const { seat, run } = await changed();
  const model = await modelOf(patching("total", "receipt"));
  expect(await run()).toMatchObject([{ outcome: "proposed", state: "verified", proposal: 1 }]);
  expect(JSON.stringify(model.requests[0].messages)).toContain("1. cart.js#total\\n2. cart.js#receipt");
  expect(seat.read("cart.js")).toBe(MONEY["cart.js"]);
  expect(await run({ from: "HEAD~1" })).toEqual([]);
  await seat.run("proposal.approve", { proposal: "1" });
  await seat.run("proposal.land", { proposal: "1" });
  expect(seat.read("cart.js")).toContain("[total(net), tax(net, 10)]");
});

test("--auto drops a batch that does not verify, believes no claim that nothing is needed, and tries again", async () => {
  const { seat, run } = await changed();
  const model = await modelOf(patching("total"));
  expect(await run({ auto: true, limits: { steps: 2 } })).toMatchObject([{ outcome: "discarded" }]);
  expect(seat.read("cart.js")).toBe(MONEY["cart.js"]);
  expect((await seat.universe.branches()).map(({ branch }) => branch)).toEqual(["main"]);

  model.steps.push({ calls: [{ name: "give_up", input: { reason: "They are fine" } }] });
  expect(await run({ auto: true })).toMatchObject([
    { outcome: "incomplete", reason: expect.stringContaining("not verified") },
  ]);

  model.steps.push(patching("total", "receipt"));
  expect(await run({ auto: true })).toMatchObject([{ outcome: "landed", state: "verified" }]);
  expect(await run()).toEqual([]);
});

test("--watch follows a change as it lands", async () => {
  const seat = await repository(MONEY);
  const stop = new AbortController();
  const batches: Batch[] = [];
  const onBatch = (batch: Batch) => {
    batches.push(batch);
    stop.abort();
  };
  const watching = watchContracts({
    cwd: seat.root,
    agent: "alice",
    dryRun: true,
    signal: stop.signal,
    onBatch,
    onError: () => {},
  });
  await seat.edit("receipt", "export function receipt(net) {\n  return [total(net)];\n}\n");
  await seat.edit("tax", RESIGNED, { force: true });
  await watching;
  expect(batches).toMatchObject([{ dependants: ["cart.js#total"] }]);
});

test("crosses a link, and tells the other universe neither this one's name nor its code", async () => {
  const server = await testServer();
  vi.stubEnv("COSM_TOKEN", ADMIN_TOKEN);
  const seat = await repository({ "package.json": MONEY["package.json"], "tax.js": MONEY["tax.js"] });
  await seat.run("push", { url: `${server.url}/acme/hidden` });
  const user = 'import { tax } from "money";\nexport function fee(net) {\n  return tax(net);\n}\n';
  await server.seed("acme/shop", { "fee.js": user });
  await server.admin.run("acme/shop", "link.add", { universe: "acme/hidden" });
  await seat.edit("tax", RESIGNED);
  await modelOf(patching("fee"));

  const { batches } = await propagate({ cwd: seat.root, agent: "alice" });
  expect(batches).toMatchObject([
    { universe: "acme/shop", dependants: ["fee.js#fee"], outcome: "proposed", state: "applied" },
  ]);
  const seen = JSON.stringify([
    await server.admin.run("acme/shop", "proposal.view", { proposal: "1" }),
    await server.admin.run("acme/shop", "log", { rev: batches[0].run_id }),
  ]);
  expect(seen).toContain("tax(net, rate)");
  expect(seen).not.toMatch(/hidden|net \/ rate/);
});
