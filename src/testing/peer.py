"""The Python SDK as a peer. It reads one JSON request a line, and prints one JSON reply a line."""

import asyncio
import json
import sys

from cosmonapse import Axon, Dendrite, DevSynapseServer, Effector, InMemoryEngram, connect_synapse


async def echo(task, _context):
    return {"python": task}


async def asker(task, _context):
    if "clarification" not in task:
        return {"__clarification__": True, "question": "Which branch?"}
    if "permission" not in task:
        return {"__permission__": True, "action": "push", "scope": {"branch": task["clarification"]["answer"]}}
    return task


async def sleeper(_task, _context):
    await asyncio.sleep(60)


class Peer:
    def __init__(self):
        self.dendrite = None

    async def broker(self):
        self.server = DevSynapseServer(host="127.0.0.1", port=0)
        await self.server.start()
        return self.server.url

    async def join(self, url, namespace):
        dendrite = Dendrite(synapse=await connect_synapse(url), namespace=namespace, dendrite_id="python")
        dendrite.attach_axon(Axon(neuron_id="py-echo", neuron_fn=echo, capabilities=["echo", "python"]))
        dendrite.attach_axon(Axon(neuron_id="py-asker", neuron_fn=asker))
        dendrite.attach_axon(Axon(neuron_id="py-sleeper", neuron_fn=sleeper))
        dendrite.attach_engram(InMemoryEngram(engram_id="py-notes"))
        tools = Effector.serve(effector_id="py-tools")

        @tools.on_tool_call
        async def divide(_tool, args):
            return {"quotient": args["a"] / args["b"]}

        dendrite.attach_effector(tools)
        await dendrite.start()
        self.dendrite = dendrite

    async def leave(self):
        await self.dendrite.stop()
        await self.dendrite.synapse.close()

    async def dispatch(self, **task):
        return (await self.dendrite.dispatch_and_wait(timeout_s=15, **task)).model_dump(mode="json")

    async def offer(self, **offer):
        async with await self.dendrite.dispatch_offer(**offer) as pathway:
            return (await pathway.wait(timeout_s=15)).model_dump(mode="json")

    async def tool(self, **call):
        outcome = await self.dendrite.call_tool(deadline_ms=15000, **call)
        return {"result": outcome.result, "error": outcome.error}

    async def imprint(self, **write):
        receipt = await self.dendrite.imprint(await_ack=True, deadline_ms=15000, **write)
        return {"version": receipt.version, "error": receipt.error}

    async def recall(self, **query):
        return [hit.entry["content"] for hit in (await self.dendrite.recall(deadline_ms=15000, **query)).hits]


async def main():
    peer = Peer()
    while line := await asyncio.to_thread(sys.stdin.readline):
        name, arguments = json.loads(line)
        try:
            reply = {"value": await getattr(peer, name)(**arguments)}
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps(reply), flush=True)


asyncio.run(main())
