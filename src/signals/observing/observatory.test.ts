import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { plannerScene } from "../../testing/prism-scene.ts";
import { connectDendrite, newSignal, watch } from "../index.ts";
import { Observatory } from "./observatory.ts";

const outline = (branches, words) => branches.map(({ node, depth }) => `${"  ".repeat(depth)}${words(node)}`);
const spansOf = ({ spans }) => outline(spans, ({ request, state }) => `${request.type} ${request.to ?? "-"} ${state}`);

function observing(signals, limits) {
  const observatory = new Observatory(limits);
  for (const signal of signals) observatory.add(signal);
  return observatory;
}

test("a run is followed into its subtask, its tools, its memory and its question", async () => {
  const dendrite = await connectDendrite({ url: `memory://${randomUUID()}`, id: "desk" });
  onTestFinished(() => dendrite.close());
  const observatory = new Observatory();
  await watch(dendrite.synapse, {}, (signal) => void observatory.add(signal));
  await dendrite.host(...plannerScene());
  const question = await dendrite.dispatchAndWait({ capabilities: ["plan"], input: { site: "lake-1" } });
  await vi.waitFor(() => expect(observatory.runs("waiting")).toMatchObject([{ run: question.trace_id }]), 10_000);
  await dendrite.answer(question, { granted: true });
  await vi.waitFor(() => expect(observatory.run(question.trace_id).summary.state).toBe("done"), 10_000);

  expect(spansOf(observatory.run(question.trace_id))).toEqual([
    "TASK planner done",
    "  RECALL guests done",
    "  TOOL_CALL weather failed",
    "  TASK pricer done",
    "    TOOL_CALL rates done",
    "  PERMISSION - done",
    "  IMPRINT guests done",
  ]);
  const { participants, wires } = observatory.graph();
  expect(wires.map(({ from, to, requests }) => `${from} ${to} ${requests}`)).toEqual([
    "desk planner 1",
    "planner guests 2",
    "planner pricer 1",
    "planner weather 1",
    "pricer rates 1",
  ]);
  expect(participants.map(({ id, role, failures }) => `${id} ${role} ${failures}`)).toEqual([
    "desk outsider 0",
    "guests engram 0",
    "planner neuron 0",
    "pricer neuron 0",
    "rates effector 0",
    "weather effector 1",
  ]);
});

test("a reply to an award whose task never crossed the wire, and a task that is resumed, both end", () => {
  const award = newSignal("TASK_AWARDED", { input: {} }, { directed: { id: "py" } });
  const reply = newSignal("AGENT_OUTPUT", {}, { parent: { ...award, id: "evt_private" }, directed: { id: "py" } });
  const task = newSignal("TASK", {}, { directed: { id: "py" } });
  const question = newSignal("CLARIFICATION", { question: "Which?" }, { parent: task, directed: { id: "py" } });
  const resumed = newSignal("TASK", {}, { parent: question, directed: { id: "py" } });
  const output = newSignal("AGENT_OUTPUT", {}, { parent: resumed, directed: { id: "py" } });
  const observatory = observing([award, reply, task, question, resumed, output]);
  expect(spansOf(observatory.run(award.trace_id))).toEqual(["TASK_AWARDED py done"]);
  expect(spansOf(observatory.run(task.trace_id))).toEqual([
    "TASK py done",
    "  CLARIFICATION - done",
    "    TASK py done",
  ]);
});

test("duplicates, unknown parents, a circle of parents and payloads of any shape are all shown once", () => {
  const orphan = newSignal(
    "RECALLED",
    { hits: 7, error: { not: "text" } },
    { parent: { id: "evt_gone", trace_id: "trc_a" } },
  );
  const [egg, hen] = ["egg", "hen"].map((id) => ({ ...newSignal("TASK", { input: null }, { traceId: "trc_a" }), id }));
  const odd = newSignal("REGISTER", { role: {}, capabilities: "all" }, { directed: { id: "__proto__" } });
  const observatory = observing([orphan, orphan, { ...egg, parent_id: "hen" }, { ...hen, parent_id: "egg" }, odd]);
  expect(outline(observatory.run("trc_a").tree, ({ id }) => id)).toEqual([orphan.id, "egg", "  hen"]);
  expect(observatory.numbers()).toMatchObject({ signals: 4, duplicates: 1, failures: 1 });
  expect(observatory.graph().participants).toMatchObject([{ id: "__proto__", role: "neuron", capabilities: [] }]);
});

test("it keeps the newest Signals within both of its limits, and goes on counting", () => {
  const tasks = Array.from({ length: 3000 }, (_, at) =>
    newSignal("TASK", { input: { at } }, { directed: { id: `n${at}` } }),
  );
  const observatory = observing(tasks, { signals: 200, characters: 100_000 });
  expect(observatory.numbers()).toMatchObject({ signals: 3000, kept: 200 });
  expect(
    observatory
      .lines()
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual(tasks.slice(-200));
  expect([observatory.run(tasks[0].trace_id), observatory.signal(tasks[0].id)]).toEqual([undefined, undefined]);
  expect(observatory.graph().participants).toHaveLength(100);
  expect(observatory.signals({ words: 'N2999 "at"' })).toMatchObject([{ to: "n2999" }]);
  observatory.add(newSignal("TASK", { input: { text: "x".repeat(99_000) } }));
  expect(observatory.numbers().kept).toBeLessThan(5);
});

test("looking for open questions is neither a run nor an engram, and long names stay apart", () => {
  const look = newSignal("RECALL", {}, { directed: { type: "open-questions" } });
  const found = newSignal("RECALLED", { engram_id: "open-questions" }, { parent: look });
  const ids = ["a", "b"].map((end) => end.padStart(200, "x"));
  const observatory = observing([look, found, ...ids.map((id) => newSignal("REGISTER", {}, { directed: { id } }))]);
  expect(observatory.runs()).toEqual([]);
  expect(observatory.graph().participants.map(({ id }) => id)).toEqual(ids);
});
