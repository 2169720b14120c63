import { expect, test, vi } from "vitest";
import { type TestBus, testBus } from "../../testing/dendrites.ts";
import type { Fields } from "../envelope.ts";
import { axon } from "../participants/axon.ts";
import type { Answer } from "../participants/context.ts";
import { engram } from "../participants/engram.ts";

const asker = axon({
  id: "asker",
  concurrency: 1,
  neuron: async (input, { ask }) => ({ ...input, got: await ask("Which?") }),
});
const marker = axon({
  id: "marker",
  neuron: (input) => (input.permission ? input : { __permission__: true, action: "push", scope: { to: "trunk" } }),
});
const pusher = (more = {}) =>
  axon({
    id: "pusher",
    engrams: ["notes"],
    neuron: ({ action = "push", scope }, { permit }) => permit(String(action), { scope: scope as Fields }),
    ...more,
  });

/** A worker as other makes write them: it asks, forgets, and is rerun only by a TASK. */
async function joinStatelessAsker(bus: TestBus) {
  await (await bus.join()).on("TASK", async ({ payload }, { emit }) => {
    if ((payload.input as Fields).clarification) await emit("AGENT_OUTPUT", { output: payload });
    else await emit("CLARIFICATION", { question: "Which?" }, { directed: { id: "foreign" } });
  });
}

test("a question is found by one who comes later, and the wait outlasts the pause", async () => {
  const bus = await testBus();
  await bus.join(asker);
  const reply = (await bus.join()).call({ neuron: "asker", timeoutMs: 150 }, { first: 1 });
  await bus.seen("CLARIFICATION");
  const person = await bus.join();
  const [question] = await person.openQuestions({ waitMs: 200 });
  if (question) await person.answer(question, { answer: "trunk" });
  expect(await reply).toEqual({ first: 1, got: "trunk" });
  expect(await person.openQuestions({ waitMs: 10 })).toEqual([]);
});

test("a marker's task is rerun with its first input, and is still finalized", async () => {
  const bus = await testBus();
  const { dispatchAndWait, answer } = await bus.join(marker);
  const question = await dispatchAndWait({ neuron: "marker", input: { first: 1 } });
  expect(question.payload).toEqual({ action: "push", scope: { to: "trunk" } });
  await expect(answer(question, { answer: "yes" })).rejects.toMatchObject({ code: "usage" });
  await answer(question, { granted: false, reason: "late" });
  expect((await bus.seen("FINAL")).payload.result).toEqual({
    first: 1,
    permission: { action: "push", scope: { to: "trunk" }, granted: false, reason: "late" },
  });
});

test("a resuming TASK continues the paused task, and one after an answer is not run", async () => {
  const bus = await testBus();
  const { dispatchAndWait, emit, call } = await bus.join(marker);
  const parent = await dispatchAndWait({ neuron: "marker", input: { first: 1 } });
  const resume = () =>
    emit("TASK", { input: { permission: { granted: true } } }, { parent, directed: { id: "marker" } });
  const task = await resume();
  await bus.seen("FINAL");
  await resume();
  await call("marker", { permission: {} });
  expect(bus.all("AGENT_OUTPUT")).toMatchObject([{ parent_id: task.id, payload: { output: { first: 1 } } }, {}]);
});

test("an asker that keeps nothing is resumed once, with what its dispatcher kept", async () => {
  const bus = await testBus();
  await joinStatelessAsker(bus);
  const reply = (await bus.join()).call("foreign", { first: 1 });
  await bus.seen("CLARIFICATION");
  const person = await bus.join();
  for (const question of await person.openQuestions({ waitMs: 50 })) await person.answer(question, { answer: "trunk" });
  const input = { first: 1, clarification: { question: "Which?", answer: "trunk" } };
  expect([await reply, bus.all("TASK").length]).toEqual([{ input, finalize: true }, 2]);
});

test("a subtask's question reaches the outermost dispatcher", async () => {
  const outer = axon({ id: "outer", neuron: (_, { call }) => call("asker") });
  const { call } = await (await testBus()).join(outer, asker);
  expect(await call({ neuron: "outer", onQuestion: () => ({ answer: 7 }) })).toEqual({ got: 7 });
});

test("a paused task holds no slot, and a stop withdraws its question", async () => {
  const { dispatchAndWait, stop, openQuestions } = await (await testBus()).join(asker);
  const [first, second] = [await dispatchAndWait({ neuron: "asker" }), await dispatchAndWait({ neuron: "asker" })];
  await stop(first.trace_id);
  expect(await openQuestions({ waitMs: 20 })).toEqual([second]);
});

test("a question that nobody answers ends its task", async () => {
  const { call } = await (await testBus()).join(axon({ id: "a", neuron: (_, { ask }) => ask("?", { timeoutMs: 5 }) }));
  await expect(call("a")).rejects.toThrow("Nobody answered");
});

test.each(["true", 1, {}, null])("granted: %j is no grant", async (granted) => {
  const bus = await testBus();
  const { on, call } = await bus.join(pusher({ answers: false }));
  await on("PERMISSION", (_, { emit }) => emit("PERMISSION_DECISION", { granted } as never));
  expect(await call("pusher")).toEqual({ value: false });
});

async function askedFor(inputs: Fields[], answer: Answer, between = () => {}) {
  const { call } = await (await testBus()).join(pusher(), engram({ id: "notes" }));
  const asked: boolean[] = [];
  for (const input of inputs) {
    const onQuestion = vi.fn(() => answer);
    expect(await call({ neuron: "pusher", onQuestion }, input)).toEqual({
      value: "granted" in answer && answer.granted,
    });
    asked.push(onQuestion.mock.calls.length > 0);
    between();
  }
  return asked;
}

test("with an engram, only the same action and scope is not asked twice", async () => {
  const scope = { branch: "a", force: false };
  const inputs = [{ scope }, { scope: { force: false, branch: "a" } }, { scope: { branch: "a" } }, {}];
  const asked = await askedFor([...inputs, { action: "delete", scope }], { granted: true });
  expect(asked).toEqual([true, false, true, true, true]);
  expect(await askedFor([{}, {}], { granted: false })).toEqual([true, false]);
});

test("a decision is remembered for its ttl_ms", async ({ onTestFinished }) => {
  expect(await askedFor([{}, {}], { granted: true, ttlMs: 0 })).toEqual([true, true]);
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const wait = () => void vi.setSystemTime(Date.now() + 600);
  expect(await askedFor([{}, {}, {}], { granted: true, ttlMs: 1000 }, wait)).toEqual([true, false, true]);
});

test("one answer serves all who are waiting on the same question, and survives a rollback", async () => {
  const bus = await testBus();
  const { dispatchAndWait, answer, stop, recall } = await bus.join(pusher(), engram({ id: "notes" }));
  const first = await dispatchAndWait({ neuron: "pusher", finalize: false });
  await dispatchAndWait({ neuron: "pusher" });
  await answer(first, { granted: true });
  await bus.seen("AGENT_OUTPUT", 2);
  await stop(first.trace_id, { rollback: true });
  expect(await recall("notes", { tag: "answer" })).toHaveLength(1);
});

test("an engram that ignores the query grants nothing", async () => {
  const hits = [{ id: "a", score: 1, entry: { content: { key: "another", reply: { granted: true } } } }];
  const store = { ...(await engram({ id: "any" }).open()), recall: async () => hits };
  const { dispatchAndWait } = await (await testBus()).join(pusher(), engram({ id: "notes", store }));
  expect((await dispatchAndWait({ neuron: "pusher" })).type).toBe("PERMISSION");
});
