import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { hear, joinBus, numbered, send, synapseContract, uniqueName } from "../../testing/synapse-contract.ts";

synapseContract({ open: async () => ({ url: `memory://${uniqueName()}` }) });

test("keeps buses of different names apart", async () => {
  const [[unnamed], [same], [named]] = [
    await joinBus("memory://"),
    await joinBus("memory://"),
    await joinBus("memory://b"),
  ];
  const [[near], [far]] = [await hear(same, "s"), await hear(named, "s")];
  await send(unnamed, "s", [1]);
  expect([near, far]).toEqual([[1], []]);
});

test("lets timers run while handlers answer each other without end", async () => {
  const [synapse] = await joinBus("memory://echo");
  let echoes = 0;
  await synapse.subscribe("s", () => void synapse.publish("s", numbered(echoes++)));
  await synapse.publish("s", numbered(0));
  await nextTurn();
  expect(echoes).toBeGreaterThan(1);
});
