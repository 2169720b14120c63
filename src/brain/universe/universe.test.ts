import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { showRun } from "../../agent/index.ts";
import { cosmAgent, cosmEffector, universeEvents } from "../../index.ts";
import { axon, connectDendrite, connectSynapse, outputOf, startBroker, watch } from "../../signals/index.ts";
import { validateSignals } from "../../signals/validate.ts";
import { withModel } from "../../testing/agent.ts";
import { repository, taxOf } from "../../testing/repository.ts";
import { editSum, TASK } from "../../testing/scripted-models.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

async function joined(url = `memory://${randomUUID()}`) {
  const dendrite = await connectDendrite({ url, id: "tester", onTrouble: () => {} });
  onTestFinished(() => dendrite.close({ graceMs: 0 }));
  const seen = [];
  await watch(dendrite.synapse, {}, (signal) => void seen.push(signal));
  const events = () => seen.filter(({ type, payload }) => type === "CONTEXT_SYNC" && payload.version);
  return { dendrite, url, seen, events };
}

const queued = async ({ universe }) => (await universe.events({ after: 0 })).events.map(({ signal }) => signal);

test("every event is published as it was queued, valid and in order, also those from while it was away", async () => {
  const alice = await repository();
  const { dendrite, events } = await joined();
  const first = await universeEvents({ cwd: alice.root, fromStart: true }).start(dendrite);
  await alice.run("lease.acquire", { symbols: ["tax"] });
  await eventually(async () => expect(events()).toEqual(await queued(alice)));
  await first.stop();

  await alice.run("edit", { symbol: "tax", source: taxOf(5), intent: "Double it", release: true });
  await dendrite.host(universeEvents({ cwd: alice.root }));
  await eventually(async () => expect(events()).toEqual(await queued(alice)));
  expect(events().map(({ payload }) => payload.snapshot.event)).toContain("revision.landed");
  expect(validateSignals(JSON.stringify(events()))).toMatchObject({ errors: [], warnings: [] });
});

test("a revision's events are valid, and share a trace, whatever its trace id is", async () => {
  const alice = await repository();
  const { dendrite, events } = await joined();
  await dendrite.host(universeEvents({ cwd: alice.root }));
  const given = ["trc_my run", `trc_${"x".repeat(300)}`, "4bf92f3577b34da6a3ce929d0e0e4736"];
  for (const [at, trace_id] of given.entries())
    await alice.run("edit", { symbol: "tax", source: taxOf(at + 2), intent: "Again", lineage: { trace_id } });
  const traces = (event) => events().flatMap((one) => (one.payload.snapshot.event === event ? one.trace_id : []));
  await eventually(() => expect(new Set(traces("revision.landed")).size).toBe(3));
  expect(traces("revision.recorded")).toEqual(traces("revision.landed"));
  expect(validateSignals(JSON.stringify(events())).errors).toEqual([]);
});

test("what the bus has not confirmed is published again", async () => {
  const alice = await repository();
  const { url, events } = await joined();
  const synapse = await connectSynapse(url);
  const failing = { url, publish: async () => {}, flush: () => Promise.reject(new Error("Cut off")) };
  const onFailure = vi.fn();
  const cut = await universeEvents({ cwd: alice.root, onFailure }).start({ synapse: failing, namespace: "default" });
  await alice.run("lease.acquire", { symbols: ["tax"] });
  await eventually(() => expect(onFailure).toHaveBeenCalledOnce());
  await cut.stop();
  const again = await universeEvents({ cwd: alice.root }).start({ synapse, namespace: "default" });
  onTestFinished(() => again.stop().then(() => synapse.close()));
  await eventually(() => expect(events().map(({ payload }) => payload.snapshot.event)).toEqual(["lease.granted"]));
});

test("events that gc deleted before they were published are reported, and the rest go on", async () => {
  const alice = await repository();
  const { dendrite, events } = await joined();
  const onFailure = vi.fn();
  const start = () => universeEvents({ cwd: alice.root, onFailure }).start(dendrite);
  const names = () => events().map(({ payload }) => payload.snapshot.event);
  await (await start()).stop();
  await alice.run("lease.acquire", { symbols: ["tax"] });
  await alice.run("lease.release", { symbols: ["tax"] });
  await eventually(async () => {
    await alice.universe.gc({ keepDays: 0, roots: [] });
    expect(await queued(alice)).toEqual([]);
  });

  await (await start()).stop();
  const again = await start();
  onTestFinished(() => again.stop());
  await alice.run("lease.acquire", { symbols: ["tax"] });
  await eventually(() => expect(names()).toEqual(["lease.granted"]));
  await alice.run("lease.release", { symbols: ["tax"] });
  await eventually(() => expect(names()).toEqual(["lease.granted", "lease.released"]));
  expect(onFailure.mock.calls.map(([{ message }]) => message)).toEqual([
    "cosm gc deleted 2 events that had not been published",
  ]);
});

test("an event that is too large for the bus goes shortened, and leaves no gap", async () => {
  const broker = await startBroker({ port: 0 });
  onTestFinished(() => broker.close());
  const alice = await repository();
  const { dendrite, events } = await joined(broker.url);
  await dendrite.host(universeEvents({ cwd: alice.root, fromStart: true }));
  const source = Array.from({ length: 400 }, (_, at) => `def ${"long_".repeat(40)}${at}():\n    pass\n`).join("\n\n");
  await alice.run("add", { path: "many.py", source, intent: "Add many" });
  const all = await queued(alice);
  await eventually(() => expect(events().map(({ id }) => id)).toEqual(all.map(({ id }) => id)));
  const shortened = events().filter(({ payload }) => payload.snapshot.truncated);
  expect(shortened.map(({ payload: { snapshot } }) => [snapshot.intent, snapshot.changes.length])).toEqual([
    ["Add many", 10],
  ]);
});

test("a neuron's edit through the effector is its own, on its trace, and a refusal does not end its task", async () => {
  const alice = await repository();
  const { dendrite } = await joined();
  const neuron = async (_input, { callTool }) => ({
    missing: await callTool("cosm", "show", { symbol: "nothing" }),
    unserved: await callTool("cosm", "backup", { file: "copy.db" }),
    edited: await callTool("cosm", "edit", { symbol: "tax", source: taxOf(5), intent: "Double it" }),
  });
  await dendrite.host(cosmEffector({ cwd: alice.root, agent: "alice" }), axon({ id: "editor", neuron }));
  const reply = await dendrite.dispatchAndWait({ neuron: "editor" });
  expect(outputOf(reply)).toMatchObject({ missing: { ok: false }, unserved: { ok: false }, edited: { ok: true } });
  const { revisions } = await alice.run("log", { trace: reply.trace_id });
  expect(revisions).toMatchObject([{ agent_id: "alice/editor", intent: "Double it" }]);
});

test("the agent is a neuron, and a line that it wrote leads to its run", async (context) => {
  const { alice } = await withModel(context, [editSum("a + b")]);
  const { dendrite, seen } = await joined();
  await dendrite.host(axon({ id: "coder", neuron: cosmAgent({ cwd: alice.root, agent: "alice" }) }));
  const reply = await dendrite.dispatchAndWait({ neuron: "coder", input: { prompt: TASK }, timeoutMs: 100_000 });
  const { run_id, changed } = outputOf(reply);
  expect(changed).toEqual(["sum.js#sum"]);
  expect(JSON.stringify(await alice.run("why", { symbol: "sum.js:2" }))).toContain(reply.trace_id);
  expect(await showRun({ cwd: alice.root, run: reply.trace_id })).toMatchObject({ run_id, status: "landed" });
  const steps = seen.flatMap(({ trace_id, payload }) => (trace_id === reply.trace_id && payload.snapshot?.event) || []);
  expect(steps).toEqual(["run.call", "run.verdict"]);

  const idle = await dendrite.dispatchAndWait({ neuron: "coder", input: { prompt: "Do nothing" }, timeoutMs: 100_000 });
  expect(idle).toMatchObject({ type: "ERROR", payload: { code: "no_change" } });
});
