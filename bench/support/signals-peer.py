"""The Python SDK's side of bench/signals.mjs. It mirrors signals-ours.mjs step for step."""

import asyncio
import json
import sys
import time

from cosmonapse import Axon, Dendrite, DevSynapseServer, MemorySynapse, connect_synapse


async def echo(task, _context):
    return task


async def start_worker(synapse):
    worker = Dendrite(synapse=synapse, dendrite_id="worker", role="worker")
    worker.attach_axon(Axon(neuron_id="echo", neuron_fn=echo))
    await worker.start()


async def load(client, task, in_flight, seconds):
    latencies = []
    start = time.perf_counter()

    async def lane():
        while (sent := time.perf_counter()) < start + seconds:
            reply = await client.dispatch_and_wait(neuron="echo", input=task, finalize=False)
            latencies.append(time.perf_counter() - sent)
            assert reply.payload["output"]["n"] == task["n"]

    await asyncio.gather(*(lane() for _ in range(in_flight)))
    rate = len(latencies) / (time.perf_counter() - start)
    return {"rate": rate, "p99": sorted(latencies)[int(len(latencies) * 0.99)] * 1000}


async def main(part, url, plan):
    if part == "broker":
        server = DevSynapseServer(host="127.0.0.1", port=0)
        await server.start()
        print(json.dumps({"url": server.url}), flush=True)
        await asyncio.Event().wait()
    synapse = MemorySynapse() if url == "memory://" else await connect_synapse(url)
    if part == "worker" or url == "memory://":
        await start_worker(synapse)
    if part == "worker":
        print("{}", flush=True)
        await asyncio.Event().wait()
    client = Dendrite(synapse=synapse, dendrite_id="client")
    await client.start()
    await load(client, plan["input"], plan["inFlight"], plan["seconds"] / 2)
    print(json.dumps(await load(client, plan["input"], plan["inFlight"], plan["seconds"])), flush=True)


asyncio.run(main(sys.argv[1], sys.argv[2], json.loads(sys.argv[3])))
