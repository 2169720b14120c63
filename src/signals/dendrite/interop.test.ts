import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, type TestContext, test, vi } from "vitest";
import * as z from "zod";
import { testBroker, testNats } from "../../testing/brokers.ts";
import { testBus } from "../../testing/dendrites.ts";
import { EVERY_PAYLOAD } from "../../testing/every-payload.ts";
import { peerPython, sharedPeer } from "../../testing/peer.ts";
import { encodeSignal } from "../codec.ts";
import { axon } from "../participants/axon.ts";
import { effector } from "../participants/effector.ts";
import { engram } from "../participants/engram.ts";
import type { Payloads } from "../participants/payloads.ts";
import { validateSignals } from "../validate.ts";

const python = sharedPeer();
const TEXT = 'hé "🏕️"\r\n\u2028';

const ours = () => [
  axon({ id: "ts-echo", capabilities: ["typescript"], neuron: (input) => ({ typescript: input }) }),
  axon({ id: "ts-broken", neuron: () => Promise.reject(new Error("no")) }),
  axon({
    id: "ts-asker",
    neuron: async (input, { ask, permit }) => ({ ...input, branch: await ask("Which?"), may: await permit("push") }),
  }),
  engram({ id: "ts-notes" }),
  effector({
    id: "ts-tools",
    tools: { double: { description: "Doubles", input: z.object({ n: z.number() }), run: ({ n }) => n * 2 } },
  }),
];

async function meet(context: TestContext, url: string) {
  const peer = python(context);
  const bus = await testBus(url);
  const dendrite = await bus.join(...ours());
  await peer("join", { url, namespace: bus.namespace });
  onTestFinished(async () => void (await peer("leave")));
  // Python does not wait for its subscriptions, but they are live once the bus has what it sent after them.
  await peer("dispatch", { neuron: "ts-echo", input: {} });
  return { peer, bus, dendrite };
}

describe.for<[string, (context: TestContext) => Promise<string>]>([
  ["our broker", async () => (await testBroker()).url],
  ["its broker", async (context) => String(await python(context)("broker"))],
  ["NATS", async (context) => (await testNats(context)).url],
])("with the Python SDK over %s", ([, start]) => {
  test("its workers, tools and memory serve us", async (context) => {
    const { bus, dendrite } = await meet(context, await start(context));
    const routes = [{ neuron: "py-echo" }, { capabilities: ["python"] }];
    for (const route of [...routes, { capabilities: ["echo"], offer: { deadlineMs: 15_000 } }]) {
      expect(await dendrite.call(route, { q: TEXT })).toEqual({ python: { q: TEXT } });
    }
    await bus.seen("FINAL", 3);

    expect(await dendrite.callTool("py-tools", "divide", { a: 6, b: 4 })).toEqual({
      ok: true,
      result: { quotient: 1.5 },
    });
    expect(await dendrite.callTool("py-tools", "divide", { a: 6, b: 0 })).toMatchObject({ ok: false });
    await dendrite.imprint("py-notes", { content: TEXT }, { mergeKey: "k" });
    expect(await dendrite.recall("py-notes", { text: "hé" })).toMatchObject([{ entry: { content: TEXT } }]);

    const onQuestion = ({ type }: { type: string }) =>
      type === "PERMISSION" ? { granted: true } : { answer: "trunk" };
    expect(await dendrite.call({ neuron: "py-asker", onQuestion }, { first: 1 })).toMatchObject({
      first: 1,
      clarification: { answer: "trunk" },
      permission: { action: "push", granted: true },
    });
    await bus.seen("FINAL", 4);

    const { trace_id } = await dendrite.dispatch({ neuron: "py-sleeper" });
    // Over NATS, Python takes its addressed tasks one at a time.
    await dendrite.call({ capabilities: ["python"] });
    await dendrite.stop(trace_id);
    expect((await bus.seen("STOPPED")).payload.cancelled).toBe(1);
    await vi.waitFor(async () => expect(await dendrite.registry({ capabilities: ["python"] })).toHaveLength(1), 15_000);
    expect(bus.troubles).toEqual([]);
  });

  test("ours serve it", async (context) => {
    const { peer } = await meet(context, await start(context));
    const input = { q: TEXT };
    const output = { typescript: input };
    expect(await peer("dispatch", { neuron: "ts-echo", input })).toMatchObject({ payload: { output } });
    expect(await peer("dispatch", { capabilities: ["typescript"], input, scope: "terminal" })).toMatchObject({
      type: "FINAL",
      payload: { result: output },
    });
    const offer = { capabilities: ["typescript"], input, deadline_ms: 15_000 };
    expect(await peer("offer", offer)).toMatchObject({ payload: { output } });
    expect(await peer("dispatch", { neuron: "ts-broken", input })).toMatchObject({ type: "ERROR" });

    const call = { effector_id: "ts-tools", tool: "double" };
    expect(await peer("tool", { ...call, args: { n: 21 } })).toEqual({ result: 42, error: null });
    expect(await peer("tool", call)).toMatchObject({ error: expect.stringContaining("does not fit") });
    const write = { engram_id: "ts-notes", op: "upsert", merge_key: "k", entry: { content: TEXT } };
    expect(await peer("imprint", write)).toEqual({ version: 1, error: null });
    expect(await peer("recall", { engram_kind: "keyvalue", query: { merge_key: "none" } })).toEqual([]);
    expect(await peer("recall", { engram_id: "ts-notes", query: { text: "hé" } })).toEqual([TEXT]);
  });
});

test.for([[[]], [["--redispatch"]]])("`cosmo answer` %j resumes our asker, once", async ([flags], context) => {
  const { bus, dendrite } = await meet(context, (await testBroker()).url);
  const words = ["-u", "-m", "cosmo", "answer", "--url", bus.url, "-n", bus.namespace, ...(flags ?? [])];
  const answerer = spawn(peerPython(context), words);
  onTestFinished(() => void answerer.kill("SIGKILL"));
  answerer.stdin.write("trunk\ny\n".repeat(2));
  await once(answerer.stdout, "data");
  await dendrite.call("py-echo");
  expect(await dendrite.call("ts-asker", { first: 1 })).toEqual({ first: 1, branch: "trunk", may: true });
  expect(bus.all("CLARIFICATION")).toHaveLength(1);
  if (flags?.length) return;
  // An answer alone reruns no Python worker, so our dispatcher resumes it.
  expect(await dendrite.call("py-asker", { first: 1 })).toMatchObject({ first: 1, permission: { granted: true } });
});

test("`cosmo validate` accepts every type that we emit, and all that a Dendrite sends by itself", async (context) => {
  const program = peerPython(context);
  const bus = await testBus();
  const { emit, call, callTool, imprint, recall, close } = await bus.join(...ours());
  await call({ capabilities: ["typescript"], offer: true });
  await call({
    neuron: "ts-asker",
    onQuestion: ({ type }) => (type === "PERMISSION" ? { granted: true } : { answer: 1 }),
  });
  await Promise.all([callTool("ts-tools", "double"), imprint("ts-notes", { content: 1 }), recall("ts-notes")]);
  for (const [type, payload] of Object.entries(EVERY_PAYLOAD)) await emit(type as keyof Payloads, payload);
  await close();
  await bus.synapse.flush();
  expect(new Set(bus.signals.map(({ type }) => type)).size).toBe(31);

  const folder = mkdtempSync(join(tmpdir(), "cosm-interop-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const text = bus.signals.map(encodeSignal).join("\n");
  writeFileSync(join(folder, "all.jsonl"), text);
  const { stdout } = await promisify(execFile)(program, ["-m", "cosmo", "validate", "all.jsonl"], {
    cwd: folder,
    env: { ...process.env, FORCE_COLOR: undefined },
  });
  expect(stdout).toContain(`${bus.signals.length} signals  |  0 errors`);
  expect(validateSignals(text).errors).toEqual([]);
});
