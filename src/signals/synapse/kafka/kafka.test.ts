import { Admin, Producer } from "@platformatic/kafka";
import { afterAll, expect, onTestFinished, type TestContext, test } from "vitest";
import { KAFKA_PASSWORD, type KafkaServer, startKafka } from "../../../testing/brokers.ts";
import { testBus } from "../../../testing/dendrites.ts";
import {
  eventually,
  hear,
  joinBus,
  kindsOf,
  numbered,
  send,
  synapseContract,
  uniqueName,
  upTo,
} from "../../../testing/synapse-contract.ts";
import { newSignal } from "../../envelope.ts";
import { effector } from "../../participants/effector.ts";
import { routedSubjectOf, subjectOf } from "../../subjects.ts";

let server: KafkaServer | undefined;
afterAll(() => server?.remove());

async function open(context: TestContext): Promise<KafkaServer> {
  server ??= await startKafka(context);
  return server;
}

const clientOptions = (url: string) => ({ clientId: "test", bootstrapBrokers: [new URL(url).host] });

test("signs in with SASL", async (context) => {
  const { saslPort } = await open(context);
  await joinBus(`kafka://cosm:${KAFKA_PASSWORD}@127.0.0.1:${saslPort}`);
  await expect(joinBus(`kafka://cosm:wrong@127.0.0.1:${saslPort}`)).rejects.toMatchObject({ code: "unauthenticated" });
});

test("drops the one Signal that a topic refuses, and tells whoever flushes", async (context) => {
  const [{ url }, topic] = [await open(context), uniqueName()];
  const admin = new Admin(clientOptions(url));
  onTestFinished(() => admin.close());
  await admin.createTopics({ topics: [topic], configs: [{ name: "max.message.bytes", value: "2000" }] });
  const [synapse, troubles] = await joinBus(url);
  const [heard] = await hear(synapse, topic);
  for (const n of upTo(3)) await synapse.publish(topic, numbered(n, { text: "x".repeat(n === 1 ? 2000 : 0) }));
  await expect(synapse.flush()).rejects.toMatchObject({ code: "forbidden" });
  await eventually(() => expect([heard, kindsOf(troubles)]).toEqual([[0, 2], ["refused"]]));
});

test("neither repeats nor loses a Signal while members join and leave", async (context) => {
  const [[synapse], subject] = [await joinBus((await open(context)).url), routedSubjectOf(uniqueName())];
  const join = () => hear(synapse, subject, { queueGroup: subject });
  const [first, leaving] = await join();
  let [sent, isSending] = [0, true];
  const sending = (async () => {
    while (isSending) await send(synapse, subject, [sent++]).then(() => new Promise((done) => setTimeout(done, 10)));
  })();
  const [second] = await join();
  await leaving.unsubscribe();
  isSending = false;
  await sending;
  await eventually(() => expect([...first, ...second].sort((left, right) => left - right)).toEqual(upTo(sent)));
});

test("a Dendrite that starts again repeats no tool call, and runs none that its STOP overtook", async (context) => {
  const bus = await testBus((await open(context)).url, { namespace: uniqueName() });
  const calls: unknown[] = [];
  const tools = (id: string) => effector({ id, tools: { note: { description: "", run: ({ n }) => calls.push(n) } } });
  const first = await bus.join(tools("a"), tools("b"));
  await first.callTool("a", "note", { n: 1 });
  await first.close();

  const second = await bus.join(tools("a"));
  const late = newSignal("TOOL_CALL", { tool: "note", args: { n: 2 } }, { directed: { id: "a" } });
  await second.stop(late.trace_id, { waitMs: 300 });
  await second.synapse.publish(subjectOf(bus.namespace, "TOOL_CALL"), late);
  await second.callTool("a", "note", { n: 3 });
  expect(calls).toEqual([1, 3]);
});

synapseContract({
  open,
  isDurable: true,
  async sendRaw(url, topic, frames): Promise<void> {
    const producer = new Producer(clientOptions(url));
    await producer.send({ messages: frames.map((frame) => ({ topic, value: Buffer.from(frame) })) });
    await producer.close();
  },
});
