import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { hang, testBus } from "../../testing/dendrites.ts";
import { type Step, startModelServer } from "../../testing/model-server.ts";
import { axon } from "./axon.ts";
import { effector } from "./effector.ts";
import { mcpEffector, mcpNeuron } from "./mcp.ts";
import { modelNeuron } from "./model-neuron.ts";

const server = {
  command: process.execPath,
  args: [fileURLToPath(new URL("../../testing/mcp-tools.mjs", import.meta.url))],
};

const maths = effector({
  id: "maths",
  timeoutMs: 100,
  tools: {
    "maths.double": { description: "Doubles", input: z.object({ n: z.number() }), run: ({ n }) => n * 2 },
    fail: { description: "Fails", run: () => Promise.reject(new Error("will not")) },
    hang: { description: "Hangs", run: hang },
    huge: { description: "Says too much", run: () => "x".repeat(2_000_000) },
  },
});

test.each([
  ["maths", "fail", "will not"],
  ["maths", "hang", "did not finish in 100 ms"],
  ["maths", "huge", "the limit is"],
  ["maths", "maths.double", "n: Invalid input"],
  ["maths", "constructor", "maths has no tool constructor. It has maths.double, fail"],
  ["nobody", "fail", "No reply from nobody"],
])("%s %s fails the call, and not the task", async (id, tool, error) => {
  const caller = axon({ id: "caller", neuron: (_, { callTool }) => callTool(id, tool, {}, { timeoutMs: 300 }) });
  const { call } = await (await testBus()).join(maths, caller);
  expect(await call("caller")).toEqual({ ok: false, error: expect.stringContaining(error) });
});

test("an MCP server is an effector, and is started again when it dies", async () => {
  const { callTool } = await (await testBus()).join(mcpEffector({ id: "mcp", ...server }));
  expect(await callTool("mcp", "fail")).toEqual({ ok: false, error: "will not" });
  expect(await callTool("mcp", "hang", {}, { timeoutMs: 20 })).toMatchObject({ ok: false });
  expect(await callTool("mcp", "die")).toMatchObject({ ok: false });
  expect(await callTool("mcp", "shout", { text: "hé" })).toEqual({ ok: true, result: "HÉ" });
});

test("an MCP server is a neuron", async () => {
  const { call } = await (await testBus()).join(axon({ id: "mcp", neuron: mcpNeuron(server) }));
  expect(await call("mcp", { tool: "shout", text: "a" })).toEqual({ response: "A" });
  await expect(call("mcp")).rejects.toThrow("one of: shout, fail");
});

test("an MCP server that cannot start says why", async () => {
  const broken = mcpEffector({ id: "mcp", command: process.execPath, args: ["-e", "console.error('no key')"] });
  await expect((await testBus()).join(broken)).rejects.toThrow("did not start: no key");
});

async function modelWith(steps: Step[], maxSteps?: number) {
  const model = await startModelServer(steps);
  onTestFinished(() => model.close());
  const neuron = modelNeuron({ system: "Be brief", env: model.env, maxSteps });
  const wordy = { description: "word ".repeat(5000), run: () => "second" };
  const more = effector({ id: "more", tools: { fail: wordy, b: wordy, c: wordy } });
  const { call } = await (await testBus()).join(
    maths,
    more,
    axon({ id: "model", neuron, effectors: ["maths", "more"] }),
  );
  return { call, requests: model.requests };
}

test("a model has its axon's effectors as tools, and is told when one fails", async () => {
  const calls = ["maths_double", "fail", "fail_2"].map((name) => ({ name, input: { n: 21 } }));
  const { call, requests } = await modelWith([{ calls }, "It is 42"]);
  const history = [{ role: "assistant", content: "Hello" }];
  expect(await call("model", { prompt: "Double it", n: 21, history })).toMatchObject({
    response: "It is 42",
    tokens: 220,
  });
  expect(requests[0]?.tools).toEqual(["maths_double", "fail", "hang", "huge", "fail_2", "b", "c"]);
  expect(requests[0]?.messages.map(({ content }) => content)).toEqual(["Be brief", "Hello", 'Double it\n\n{"n":21}']);
  expect(requests[1]?.messages.slice(-3).map(({ content }) => content)).toEqual([
    "42",
    '{"error":"will not"}',
    "second",
  ]);
});

test("a model that runs out of steps is an ERROR", async () => {
  const { call } = await modelWith([{ calls: [{ name: "fail", input: {} }] }], 1);
  await expect(call("model")).rejects.toThrow("had not finished");
});
