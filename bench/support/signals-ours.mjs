// Our side of bench/signals.mjs. It mirrors signals-peer.py step for step.
import assert from "node:assert/strict";
import { axon, connectDendrite, startBroker } from "../../dist/signals.js";

const [part, url, planText] = process.argv.slice(2);
const plan = JSON.parse(planText);

async function load(client, { input, inFlight }, seconds) {
  const latencies = [];
  const start = performance.now();
  const lane = async () => {
    for (let sent = performance.now(); sent < start + seconds * 1000; sent = performance.now()) {
      const reply = await client.dispatchAndWait({ neuron: "echo", input, finalize: false });
      latencies.push(performance.now() - sent);
      assert.equal(reply.payload.output.n, input.n);
    }
  };
  await Promise.all(Array.from({ length: inFlight }, lane));
  const rate = (latencies.length * 1000) / (performance.now() - start);
  return { rate, p99: Float64Array.from(latencies).sort()[Math.floor(latencies.length * 0.99)] };
}

if (part === "broker") console.log(JSON.stringify({ url: (await startBroker({ port: 0 })).url }));
if (part === "worker" || url === "memory://") {
  const worker = await connectDendrite({ url, id: "worker", namespace: "default" });
  await worker.host(axon({ id: "echo", neuron: async (input) => input }));
}
if (part === "worker") console.log("{}");
if (part === "client") {
  const client = await connectDendrite({ url, id: "client", namespace: "default" });
  await load(client, plan, plan.seconds / 2);
  console.log(JSON.stringify(await load(client, plan, plan.seconds)));
  process.exit();
}
