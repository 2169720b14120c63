import { expect, test, vi } from "vitest";
import * as z from "zod";
import { hang, testBus } from "../../testing/dendrites.ts";
import { newSignal, newTraceId } from "../envelope.ts";
import { axon } from "../participants/axon.ts";
import { effector } from "../participants/effector.ts";
import { engram } from "../participants/engram.ts";
import { subjectOf } from "../subjects.ts";
import { outputOf } from "./tasks.ts";

const echo = axon({ id: "echo", neuron: async (input) => input });
const named = (id: string, more = {}) => axon({ id, neuron: async () => ({ by: id }), ...more });

test("a task's whole story is on one trace, each Signal the child of its cause", async () => {
  const bus = await testBus();
  const clock = effector({
    id: "clock",
    tools: { add: { description: "Adds", input: z.object({ hours: z.number() }), run: ({ hours }) => 12 + hours } },
  });
  const worker = axon({
    id: "worker",
    neuron: async (_, { emit, callTool, imprint, recall }) => {
      await emit("PLAN", { steps: [{ do: "look" }] });
      await imprint("notes", { content: await callTool("clock", "add", { hours: 2 }) });
      return (await recall("notes"))[0]?.entry.content;
    },
  });
  await bus.join(worker, clock, engram({ id: "notes" }));
  const run = await (await bus.join()).dispatchAndSubscribe({ neuron: "worker" });
  const story = [];
  for await (const signal of run) story.push(signal);
  const typeOf = new Map(story.map(({ id, type }) => [id, type]));
  expect(story.map(({ type, parent_id }) => `${typeOf.get(parent_id ?? "") ?? ""} > ${type}`)).toEqual([
    " > TASK",
    "TASK > PLAN",
    "TASK > TOOL_CALL",
    "TOOL_CALL > TOOL_RESULT",
    "TASK > IMPRINT",
    "IMPRINT > IMPRINTED",
    "TASK > RECALL",
    "RECALL > RECALLED",
    "TASK > AGENT_OUTPUT",
    "AGENT_OUTPUT > FINAL",
  ]);
  expect(outputOf(await run.reply)).toEqual({ ok: true, result: 14 });
  expect(bus.troubles).toEqual([]);
});

test.each([
  [7, { value: 7 }],
  [[1], { value: [1] }],
  [null, { value: null }],
  [undefined, {}],
])("a neuron that returns %j outputs %j", async (result, output) => {
  const dendrite = await (await testBus()).join(axon({ id: "a", neuron: () => result }));
  expect(await dendrite.call("a")).toEqual(output);
});

test("routes by capability, and leaves open tasks to those that ask for them", async () => {
  const bus = await testBus();
  await bus.join(named("go", { capabilities: ["go"] }), named("both", { capabilities: ["review", "go"] }));
  await bus.join(named("any", { catchAll: true }));
  const { call } = await bus.join();
  expect(await call({ capabilities: ["go", "review"] })).toEqual({ by: "both" });
  expect(await call({ capabilities: ["go"] })).toEqual({ by: "go" });
  expect(await call({})).toEqual({ by: "any" });
  await expect(call({ capabilities: ["rust"], timeoutMs: 20 })).rejects.toMatchObject({ code: "timeout" });
  expect(bus.all("AGENT_OUTPUT")).toHaveLength(3);
});

test("replicas share tasks, tool calls and wakings, and each is done once", async () => {
  const bus = await testBus();
  const done: string[] = [];
  for (const replica of ["a", "b"]) {
    const run = () => void done.push(replica);
    const tools = effector({ id: "tools", tools: { run: { description: "", run } } });
    await bus.join(axon({ id: "twin", capabilities: ["x"], on: "ESCALATION", neuron: run }), tools);
  }
  const client = await bus.join();
  for (const _ of [1, 2]) {
    await client.call("twin");
    await client.call({ capabilities: ["x"] });
    await client.callTool("tools", "run");
    await client.emit("ESCALATION", { reason: "help" });
  }
  await bus.seen("FINAL", 6);
  expect([done.length, new Set(done).size]).toEqual([8, 2]);
});

test.each([
  ["lowest_cost", "cheap"],
  ["highest_confidence", "sure"],
] as const)("an offer by %s goes to %s, and the loser is told", async (select, winner) => {
  const bus = await testBus();
  const bidder = (id: string, bid: unknown) => named(id, { capabilities: ["x"], bid: () => bid });
  await bus.join(bidder("sure", { cost: 9, confidence: 0.9 }), bidder("shy", undefined), named("unable"));
  await bus.join(bidder("cheap", { cost: 1, confidence: 0.2 }));
  const { call } = await bus.join();
  expect(await call({ capabilities: ["x"], offer: { select, deadlineMs: 50 } })).toEqual({ by: winner });
  expect(bus.all("TASK_DECLINED").map(({ directed }) => directed?.id)).toEqual([winner === "sure" ? "cheap" : "sure"]);
  await expect(call({ capabilities: ["y"], offer: { deadlineMs: 10 } })).rejects.toThrow("No bid");
});

test("a reaction has its own trace, linked to the event, whose trace it leaves open", async () => {
  const bus = await testBus();
  const reviewer = axon({
    id: "reviewer",
    on: { event: "revision.landed" },
    neuron: async (input, { emit, wokenBy }) => {
      await emit("CONTEXT_SYNC", { snapshot: { event: "revision.landed" } });
      return { revision: input.revision, version: wokenBy?.payload.version };
    },
  });
  const { emit } = await bus.join(reviewer);
  await emit("CONTEXT_SYNC", { snapshot: { event: "lease.granted" } });
  const event = await emit("CONTEXT_SYNC", { snapshot: { event: "revision.landed", revision: "9f" }, version: "4" });
  expect((await bus.seen("FINAL")).payload.result).toEqual({ revision: "9f", version: "4" });
  expect(bus.all("TASK")).toMatchObject([{ parent_id: event.id, meta: { parent_trace_id: event.trace_id } }]);
  expect(bus.typesOn(event.trace_id)).toEqual(["CONTEXT_SYNC"]);
});

test("a subtask that fails does not close its caller's trace", async () => {
  const bus = await testBus();
  const inner = axon({ id: "inner", neuron: () => ({ __error__: true, code: "NO", message: "will not" }) });
  const outer = axon({ id: "outer", neuron: (_, { call }) => call("inner").catch((error) => error.message) });
  expect(await (await bus.join(inner, outer)).call("outer")).toEqual({ value: "inner failed (NO): will not" });
  const [first, second] = bus.all("TASK");
  expect(second).toMatchObject({ parent_id: first?.id, meta: { parent_trace_id: first?.trace_id, from: "outer" } });
});

test("neurons that call each other in a circle are cut short", async () => {
  const { call } = await (await testBus()).join(axon({ id: "a", neuron: (_, context) => context.call("a") }));
  await expect(call("a")).rejects.toThrow("nested more than 32 deep");
});

test("tasks that share a trace each get their own reply", async () => {
  const { call } = await (await testBus()).join(echo);
  const traceId = newTraceId();
  const replies = await Promise.all([1, 2, 3].map((n) => call({ neuron: "echo", traceId }, { n })));
  expect(replies).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
});

test("a stop aborts the task, its tools and its subtasks, and undoes their writes", async () => {
  const bus = await testBus();
  const late: unknown[] = [];
  const inner = axon({
    id: "inner",
    neuron: async (_, { imprint, callTool }) => {
      await imprint("notes", { content: "inner" });
      await callTool("tools", "hang").catch(() => {});
      late.push(await imprint("notes", { content: "late" }).catch((error) => error.code));
    },
  });
  const outer = axon({
    id: "outer",
    neuron: (_, { imprint, call }) => imprint("notes", { content: "outer" }).then(() => call("inner")),
  });
  await bus.join(inner, outer, effector({ id: "tools", tools: { hang: { description: "", run: hang } } }));
  const client = await bus.join(engram({ id: "notes" }));
  const run = await client.dispatchAndSubscribe({ neuron: "outer" });
  await bus.seen("TOOL_CALL");
  const acknowledgements = await client.stop(run.traceId, { rollback: true, waitMs: 50 });
  await expect(run.reply).rejects.toThrow("was stopped");
  expect(acknowledgements.map(({ payload }) => [payload.cancelled, payload.compensated]).sort()).toEqual([
    [0, 1],
    [1, 0],
  ]);
  expect([await client.recall("notes"), late]).toEqual([[], ["incomplete"]]);
  expect([...bus.all("ERROR"), ...bus.all("AGENT_OUTPUT"), ...bus.all("TOOL_RESULT")]).toEqual([]);
});

test("retries after a time-out and a recoverable error, with the failed attempts' writes undone", async () => {
  const bus = await testBus();
  const flaky = axon({
    id: "flaky",
    neuron: async (input, context) => {
      const { attempt } = context.cause.meta;
      await context.imprint("notes", { content: attempt });
      if (attempt === 0) return hang(input, context);
      return attempt === 1 ? { __error__: true, message: "later", recoverable: true } : { attempt };
    },
  });
  const broken = axon({ id: "broken", neuron: () => Promise.reject(new Error("never")) });
  const { call, recall, stop } = await bus.join(flaky, broken, engram({ id: "notes" }));
  expect(await call({ neuron: "flaky", retries: 2, timeoutMs: 200, backoffMs: 1 })).toEqual({ attempt: 2 });
  await stop((await bus.seen("FINAL")).trace_id, { rollback: true });
  expect((await recall("notes")).map(({ entry }) => entry.content)).toEqual([2]);
  await expect(call({ neuron: "broken", retries: 5 })).rejects.toThrow("broken failed (NEURON_EXCEPTION): never");
  expect(bus.all("TASK")).toHaveLength(4);
});

test("work beyond an axon's concurrency waits, and beyond its backlog is refused", async () => {
  const bus = await testBus();
  const releases: (() => void)[] = [];
  const neuron = () => new Promise<void>((resolve) => releases.push(resolve));
  const { dispatch } = await bus.join(axon({ id: "slow", neuron, concurrency: 2, backlog: 1 }));
  for (const _ of [1, 2, 3, 4]) await dispatch({ neuron: "slow" });
  expect((await bus.seen("ERROR")).payload).toMatchObject({ code: "OVERLOADED", recoverable: true });
  expect(releases).toHaveLength(2);
  releases[0]?.();
  await vi.waitFor(() => expect(releases).toHaveLength(3));
});

test.each([
  ["OUTPUT_TOO_LARGE", { neuron: () => "x".repeat(2_000_000) }],
  ["BAD_OUTPUT", { neuron: () => 1n }],
  ["NEURON_EXCEPTION", { neuron: () => Promise.reject("x".repeat(2_000_000)) }],
  ["NEURON_EXCEPTION", { neuron: () => Promise.reject(undefined) }],
  ["NEURON_EXCEPTION", { neuron: () => Promise.reject(Object.create(null)) }],
  ["BAD_INPUT", { neuron: () => 1, input: z.object({ path: z.string() }) }],
  ["TIMEOUT", { neuron: hang, timeoutMs: 5 }],
])("%s is an ERROR, and not silence", async (code, spec) => {
  const { dispatchAndWait } = await (await testBus()).join(axon({ id: "a", ...spec }));
  expect(await dispatchAndWait({ neuron: "a" })).toMatchObject({ type: "ERROR", payload: { code } });
});

test("a duplicate is run once, and an unknown parent is no obstacle", async () => {
  const bus = await testBus();
  const { call } = await bus.join(echo);
  const task = newSignal("TASK", { input: {} }, { directed: { id: "echo" }, parent: newSignal("PLAN", {}) });
  for (const _ of [1, 2]) await bus.synapse.publish(subjectOf("test", "TASK"), task);
  await call("echo");
  expect(bus.typesOn(task.trace_id)).toEqual(["TASK", "TASK", "AGENT_OUTPUT"]);
});

test("a handler that throws is reported, and hears the next Signal", async () => {
  const bus = await testBus();
  const { on, emit } = await bus.join();
  const off = await on("PLAN", async (_, context) => {
    await context.emit("CRITIQUE", { target_event_id: context.cause.id, issues: [], verdict: "fail" });
    throw new Error("oops");
  });
  const plans = [await emit("PLAN", { steps: [] }), await emit("PLAN", { steps: [] })];
  await bus.seen("CRITIQUE", 2);
  off();
  await emit("PLAN", { steps: [] });
  await bus.seen("PLAN", 3);
  expect(bus.all("CRITIQUE").map(({ parent_id }) => parent_id)).toEqual(plans.map(({ id }) => id));
  expect(bus.troubles.map(({ message }) => message)).toEqual(Array(2).fill("A handler of PLAN failed: oops"));
});

test("closing lets running work finish, and fails what cannot", async () => {
  const bus = await testBus();
  const stop = vi.fn(async () => {});
  const slow = axon({ id: "slow", neuron: () => new Promise((resolve) => setTimeout(resolve, 30, "done")) });
  const asker = axon({ id: "asker", neuron: (_, { ask }) => ask("Well?") });
  const worker = await bus.join(slow, asker, { role: "receptor", id: "edge", start: async () => ({ stop }) });
  const { dispatchAndWait } = await bus.join();
  const replies = ["slow", "asker"].map((neuron) => dispatchAndWait({ neuron, onQuestion: "wait" }));
  await bus.seen("CLARIFICATION");
  await worker.close();
  expect((await Promise.all(replies)).map(({ payload }) => payload)).toMatchObject([
    { output: { value: "done" } },
    { code: "SHUTDOWN", recoverable: true },
  ]);
  expect([stop.mock.calls.length, bus.all("DEREGISTER").length]).toEqual([1, 2]);
  await expect(worker.dispatchAndWait({ neuron: "slow" })).rejects.toThrow("closed");
});

test("refuses two participants with one id, and an event's name as a type", async () => {
  await expect((await testBus()).join(echo, engram({ id: "echo" }))).rejects.toMatchObject({ code: "exists" });
  expect(() => named("a", { on: "revision.landed" })).toThrow("not a type of Signal");
  expect(() => named("a", { capabilities: ["code review"] })).toThrow("cannot be a capability");
});
