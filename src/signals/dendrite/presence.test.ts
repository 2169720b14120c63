import fc from "fast-check";
import { expect, test } from "vitest";
import { testBroker } from "../../testing/brokers.ts";
import { testBus } from "../../testing/dendrites.ts";
import { EVERY_PAYLOAD } from "../../testing/every-payload.ts";
import { newSignal, type SignalType } from "../envelope.ts";
import { axon } from "../participants/axon.ts";
import { effector } from "../participants/effector.ts";
import { engram } from "../participants/engram.ts";
import { subjectOf } from "../subjects.ts";
import { Registry } from "./registry.ts";
import { Seen } from "./seen.ts";

const echo = axon({ id: "echo", capabilities: ["say"], version: "2", neuron: (input) => input });
const clock = effector({ id: "clock", tools: { now: { description: "", run: () => 12 } } });

test("the registry finds those who came before it, counts replicas, and sees them leave", async () => {
  const bus = await testBus();
  const first = await bus.join(echo, clock, engram({ id: "notes" }));
  await bus.join(echo);
  const { registry } = await bus.join();
  expect(await registry()).toMatchObject([
    { id: "clock", role: "effector", capabilities: ["now"] },
    { id: "echo", role: "neuron", version: "2", replicas: 2 },
    { id: "notes", role: "engram", kind: "keyvalue" },
  ]);
  await first.close();
  expect(await registry({ waitMs: 0 })).toMatchObject([{ id: "echo", replicas: 1 }]);
});

test("one that misses three heartbeats is gone", async () => {
  const bus = await testBus(undefined, { heartbeatMs: 10 });
  await bus.join(echo);
  const registry = new Registry();
  registry.take(await bus.seen("REGISTER"), 0);
  registry.take(await bus.seen("HEARTBEAT"), 20);
  expect([50, 51].map((now) => registry.list({}, now).length)).toEqual([1, 0]);
});

test("participants register again, and serve, after the broker restarts", async () => {
  const broker = await testBroker();
  const bus = await testBus(broker.url);
  const { call } = await bus.join(echo);
  await bus.seen("REGISTER");
  await broker.stop();
  await broker.start();
  await expect.poll(() => new Set(bus.all("REGISTER").map(({ id }) => id)).size, { timeout: 15_000 }).toBe(2);
  expect(await call("echo", { n: 1 })).toEqual({ n: 1 });
});

test("over TCP, hits that do not fit are cut, and an output that does not is an ERROR", async () => {
  const big = axon({ id: "big", neuron: () => "x".repeat(100_000) });
  const { imprint, recall, call } = await (await testBus((await testBroker()).url)).join(engram({ id: "notes" }), big);
  for (const letter of "abcd") await imprint("notes", { id: letter, content: letter.repeat(25_000) });
  expect((await recall("notes")).map(({ id }) => id)).toEqual(["d", "c"]);
  await expect(call("big")).rejects.toThrow("OUTPUT_TOO_LARGE");
});

test("ids are remembered in bounded memory", () => {
  const seen = new Seen();
  for (let count = 0; count <= 100_000; count++) seen.add(`${count}`);
  expect([seen.has("0"), seen.add("50000"), seen.add("100000")]).toEqual([false, false, false]);
});

test("no payload, however wrong, stops a participant", async () => {
  const bus = await testBus();
  const asker = axon({ id: "asker", on: { event: "x" }, neuron: (_, { ask }) => ask("?") });
  const dendrite = await bus.join(echo, asker, clock, engram({ id: "notes" }));
  await dendrite.registry({ waitMs: 0 });
  const names = [...new Set(Object.values(EVERY_PAYLOAD).flatMap(Object.keys)), "waiting_traces", "timeout_ms"];
  const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom("now", "merge", { toString: 1 }, []));
  const fields = fc.record(Object.fromEntries(names.map((name) => [name, value])), { requiredKeys: [] });
  const samples = fc.sample(fc.tuple(fields, fields), { seed: 9, numRuns: 6 });
  for (const type of Object.keys(EVERY_PAYLOAD) as SignalType[]) {
    const parent = await dendrite.dispatchAndWait({ neuron: "asker" });
    for (const [payload, meta] of samples) {
      for (const id of ["echo", "clock", "notes", null]) {
        await bus.synapse.publish(
          subjectOf("test", type),
          newSignal(type, payload, { parent, meta, directed: { id } }),
        );
      }
    }
  }
  expect(await dendrite.call("echo", { n: 1 })).toEqual({ n: 1 });
  expect(await dendrite.callTool("clock", "now")).toEqual({ ok: true, result: 12 });
  expect(await dendrite.recall("notes", { merge_key: "absent" })).toEqual([]);
  expect(bus.troubles).toEqual([]);
});
