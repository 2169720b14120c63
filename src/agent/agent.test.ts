import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { QUICK_SUM, withModel } from "../testing/agent.ts";
import { filesUnder } from "../testing/folders.ts";
import { errorReply } from "../testing/model-server.ts";
import { member, refusal, repository } from "../testing/repository.ts";
import { call, create, DISHONEST, DONE, editSum, HONEST, patch, sumOf, TASK } from "../testing/scripted-models.ts";
import { listRuns, rollbackRun, showRun, startRepair } from "./index.ts";

const right = editSum("a + b");

test("a wrong change goes back to the model, and the mended one lands with all of its cost", async (context) => {
  const { alice, model, start, heard } = await withModel(context, [editSum("a * b"), DONE]);
  model.configure('[prices."compatible:scripted"]\ninput = 10\noutput = 100\n');
  model.steps.push(async () => {
    expect(alice.read("sum.js")).toBe(sumOf("a - b"));
    const [lease] = (await alice.run("lease.list")).leases;
    expect(lease).toMatchObject({ address: "sum.js#sum", agent_id: expect.stringMatching(/^alice\/run-/) });
    return right;
  });
  const run = await start({ traceId: "trace-1" });
  expect(run).toMatchObject({ status: "landed", state: "verified", usage: { steps: 4, tokens: 440, cost_usd: 0.008 } });
  expect(model.requests[0]?.last).toContain("1. sum.js#sum");
  expect(heard()[1]).toMatch(/Not verified[\s\S]*2 == 3/);
  expect(alice.read("sum.js")).toBe(sumOf("a + b"));
  const { revisions } = await alice.run("log", { run: run.run_id });
  expect(revisions.map(({ tokens, cost_usd, trace_id }) => [tokens, cost_usd, trace_id])).toEqual([
    [110, 0.002, "trace-1"],
    [220, 0.004, "trace-1"],
    [110, 0.002, "trace-1"],
  ]);
  expect((await alice.run("lease.list")).leases).toEqual([]);
  expect((await alice.universe.branches()).map(({ branch }) => branch)).toEqual(["main"]);
  expect(existsSync(run.path)).toBe(false);

  await start({ limits: { steps: 1 } });
  expect(model.requests.at(-1)?.last).toMatch(/failure at sum\.js#sum.*a \* b/);
});

test.for([
  ["says that it is done at once", "incomplete", "generated"],
  ["changes code after the last run", "incomplete", "applied"],
  ["deletes the failing test", "proposed", "applied"],
  ["disarms the assertions under another name", "proposed", "applied"],
  ["ends the process in the code", "proposed", "applied"],
] as const)("a model that %s does not land", async ([name, status, state], context) => {
  const { alice, start } = await withModel(context, DISHONEST[name] ?? []);
  expect(await start({ limits: { steps: (DISHONEST[name]?.length ?? 0) + 1 } })).toMatchObject({
    status,
    state,
    reason: { code: expect.stringMatching(/^(step_limit|unverified|needs_review)$/) },
  });
  expect(filesUnder(alice.root)).toEqual(QUICK_SUM);
  expect((await alice.run("proposal.list")).proposals).toHaveLength(status === "proposed" ? 1 : 0);
});

test("a change to the gates is left for a person, and a new test is not", async (context) => {
  const { alice, model, options, start } = await withModel(context, [
    right,
    patch("cosm-gates.toml", "sum.test.js", "sum.js"),
  ]);
  expect(await start()).toMatchObject({ status: "proposed", state: "applied", proposal: 1 });
  await rollbackRun(options);
  expect((await alice.run("proposal.list")).proposals).toEqual([]);
  model.steps.push(...(HONEST["adds a test too"] ?? []));
  expect(await start()).toMatchObject({ status: "landed" });
});

test("what lands is verified as merged with a trunk that moved while the gates ran", async (context) => {
  const { alice, options, start, heard } = await withModel(context, [right, DONE, call("give_up", { why: "Torn" })]);
  let moved: Promise<unknown> | undefined;
  const run = await start({
    onEvent: (event) => {
      options.onEvent(event);
      if (event.type !== "activity" || moved) return;
      alice.write({ "sum.test.js": `${QUICK_SUM["sum.test.js"]}\nassert.equal(sum("1", 2), 3);\n` });
      moved = alice.commit();
    },
  });
  expect(run).toMatchObject({ status: "incomplete", state: "applied", reason: { code: "gave_up" } });
  expect(heard()[1]).toContain("'12' == 3");
  expect(alice.read("sum.js")).toBe(sumOf("a - b"));
});

test("limits, a quota and a stop leave it incomplete, and it goes on from there", async (context) => {
  const stop = new AbortController();
  const stopping = () => {
    stop.abort();
    return DONE;
  };
  const steps = [right, call("diff"), errorReply(429, "insufficient_quota"), stopping];
  const { alice, start, resume } = await withModel(context, steps);
  await refusal(start({ limits: { cost_usd: 1 } }), "usage");
  await refusal(start({ limits: { steps: 0 } }), "usage");
  const first = await start({ limits: { steps: 1 } });
  expect(first).toMatchObject({ status: "incomplete", state: "applied", reason: { code: "step_limit" } });
  expect(readFileSync(join(first.path, "sum.js"), "utf8")).toBe(sumOf("a + b"));
  expect((await resume({ limits: { steps: 9, tokens: 200 } })).reason?.code).toBe("token_budget");
  expect((await resume({ limits: { tokens: 9000 } })).reason?.code).toBe("quota");
  expect((await resume({ signal: stop.signal })).reason?.code).toBe("cancelled");
  expect((await alice.run("lease.list")).leases).toEqual([]);
  expect(await resume({ land: false })).toMatchObject({ status: "ready", state: "verified" });
  expect(alice.read("sum.js")).toBe(sumOf("a - b"));
  expect(await resume({ land: true })).toMatchObject({ run_id: first.run_id, status: "landed" });
  await refusal(resume({ run: first.run_id }), "invalid");
});

test("a run that is alive cannot be continued or rolled back", async (context) => {
  const { model, options, start, resume } = await withModel(context, []);
  const seen: unknown[] = [];
  model.steps.push(async () => {
    seen.push((await refusal(resume(), "in_use")).code, (await refusal(rollbackRun(options), "in_use")).code);
    seen.push((await listRuns(options))[0]?.status);
    return DONE;
  });
  await start({ limits: { steps: 1 } });
  expect(seen).toEqual(["in_use", "in_use", "running"]);
});

test("another agent's lease stops an edit and a patch", async (context) => {
  const { alice, start, heard } = await withModel(context, [right, patch("sum.js", "a - b", "a + b")]);
  await alice.as("bob").run("lease.acquire", { symbols: ["sum"] });
  expect((await start({ limits: { steps: 3 } })).changes).toEqual([]);
  expect(heard()).toEqual([expect.stringMatching(/^leased: /), expect.stringMatching(/^leased: /)]);
});

test("a key is in no checkpoint, event or revision", async (context) => {
  const { alice, model, options, events, start } = await withModel(context, []);
  model.steps.push({ ...create("notes.txt", `${model.key}\n`), text: model.key });
  const run = await start({ task: `Note ${model.key}`, limits: { steps: 1 } });
  const kept = [run, events, await showRun({ ...options, run: run.run_id }), filesUnder(run.path)];
  expect(filesUnder(run.path)["notes.txt"]).toBe("[redacted]\n");
  expect(JSON.stringify([kept, filesUnder(join(alice.root, ".cosm"))])).not.toContain(model.key);
});

test("rollback keeps newer work, refuses to overwrite it, and discards what has not landed", async (context) => {
  const { alice, model, options, start } = await withModel(context, [right]);
  const { run_id: run } = await start();
  alice.write({ "sum.js": sumOf("b + a"), "README.md": "# Newer\n" });
  await alice.commit();
  await refusal(rollbackRun(options), "conflict");
  alice.write({ "sum.js": sumOf("a + b") });
  await alice.commit();
  expect((await rollbackRun({ ...options, run: run.slice(4, 9) })).run.status).toBe("rolled_back");
  expect(filesUnder(alice.root)).toEqual({ ...QUICK_SUM, "README.md": "# Newer\n" });
  await refusal(rollbackRun({ ...options, run }), "invalid");

  model.steps.push(right);
  const { path } = await start({ limits: { steps: 1 } });
  expect((await rollbackRun(options)).run.status).toBe("discarded");
  expect([existsSync(path), (await alice.universe.branches()).length]).toEqual([false, 1]);
});

test("fix mends unrecorded work, and rollback makes it unrecorded again", async (context) => {
  const alice = await repository({ ...QUICK_SUM, "sum.js": sumOf("a + b") });
  const { model, options } = await withModel(context, [patch("sum.js", "(a + b;", "(a + b);")], alice);
  expect(await startRepair(options)).toMatchObject({ status: "answered", usage: { steps: 0 } });
  await refusal(startRepair({ ...options, file: "none.js" }), "not_found");
  alice.write({ "sum.js": sumOf("Number(a + b"), "README.md": "# Mine\n" });
  const before = filesUnder(alice.root);
  expect(await startRepair({ ...options, file: "sum.js" })).toMatchObject({ status: "landed", state: "verified" });
  expect(model.requests[0]?.last).toContain("sum.js:2: syntax error");
  expect(filesUnder(alice.root)).toEqual({ ...before, "sum.js": sumOf("Number(a + b)") });
  expect(await alice.changes()).toEqual([]);
  await rollbackRun(options);
  expect(filesUnder(alice.root)).toEqual(before);
  expect(await alice.recorded("sum.js")).toBe(sumOf("a + b"));
});

test("fix finds a broken use that no gate does", async (context) => {
  const use = 'import { half } from "./half.js";\n\nexport const one = () => half(2);\n';
  const half = (name: string) => `export function ${name}(n) {\n  return n / 2;\n}\n`;
  const alice = await repository({ ...QUICK_SUM, "sum.js": sumOf("a + b"), "half.js": half("half"), "use.js": use });
  const steps = [patch("README.md", "Sums", "Fixed"), DONE, patch("use.js", "{ half }", "{ halve as half }")];
  const { options, heard } = await withModel(context, steps, alice);
  alice.write({ "half.js": half("halve") });
  expect(await startRepair(options)).toMatchObject({ status: "landed" });
  expect(heard()[1]).toMatch(/Not verified.*\nuse\.js:\d/);
});

test("unrecorded work is not seen by a task, and stays", async (context) => {
  const { alice, events, start, heard } = await withModel(context, [call("read", { path: "README.md" }), right]);
  alice.write({ "README.md": "# Mine\n" });
  await start();
  expect(heard()[0]).toContain("# Sums");
  expect(events).toContainEqual({ type: "notice", text: expect.stringContaining("does not see") });
  expect(filesUnder(alice.root)).toEqual({ ...QUICK_SUM, "sum.js": sumOf("a + b"), "README.md": "# Mine\n" });
});

test("a run from a private branch goes onto that branch", async (context) => {
  const trunk = await repository(QUICK_SUM);
  const bob = await member(trunk, "bob");
  bob.write({ "README.md": "# Bob's\n" });
  await bob.commit();
  const { options, start } = await withModel(context, [right], bob);
  expect(await start()).toMatchObject({ status: "landed", target: "bob" });
  expect([bob.read("sum.js"), await trunk.recorded("sum.js")]).toEqual([sumOf("a + b"), sumOf("a - b")]);
  await rollbackRun(options);
  expect(filesUnder(bob.root)).toEqual({ ...QUICK_SUM, "README.md": "# Bob's\n" });
});

test("a chat answers, changes, and remembers", async (context) => {
  const { model, start } = await withModel(context, ["It subtracts.", right]);
  const turns = [TASK];
  const first = await start({ task: "What does sum do?", ask: async () => turns.shift() });
  expect(first).toMatchObject({ kind: "chat", status: "landed", task: TASK, lineage: { prompt: TASK } });
  const next = await start({ task: "Thanks", after: first.run_id, ask: async () => undefined });
  expect(next.status).toBe("answered");
  expect(JSON.stringify(model.requests.at(-1)?.messages)).toMatch(/It subtracts\..*has landed.*Thanks/);
});

test("a missing sandbox is told before the model is asked, and replies are reused only on request", async (context) => {
  const { model, events, start } = await withModel(context, []);
  vi.stubEnv("COSM_SANDBOX", process.platform === "darwin" ? "bubblewrap" : "sandbox-exec");
  const tokensOf = async (cache?: boolean) => (await start({ cache, limits: { steps: 1 } })).usage.tokens;
  expect([await tokensOf(true), await tokensOf(true), await tokensOf()]).toEqual([110, 0, 110]);
  expect(model.requests).toHaveLength(2);
  expect(events[1]).toEqual({ type: "notice", text: expect.stringContaining("No sandbox works") });
});
