import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { testBroker } from "../../testing/brokers.ts";
import {
  eventually,
  hear,
  joinBus,
  kindsOf,
  numbered,
  send,
  synapseContract,
  upTo,
} from "../../testing/synapse-contract.ts";
import type { Fields } from "../envelope.ts";
import { startBroker } from "./broker.ts";
import type { Trouble } from "./synapse.ts";

function socketTo(url: string): Socket {
  const socket = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => undefined);
  onTestFinished(() => void socket.destroy());
  return socket;
}

/** A client that knows only the protocol. `say` gives the answers that come before that of a ping. */
async function rawClient(url: string) {
  const socket = socketTo(url);
  const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
  const next = async (): Promise<Fields> => JSON.parse((await lines.next()).value);
  expect(await next()).toEqual({ op: "welcome" });
  const say = async (...messages: (Fields | string)[]): Promise<Fields[]> => {
    for (const message of [...messages, { op: "ping" }])
      socket.write(`${typeof message === "string" ? message : JSON.stringify(message)}\n`);
    const answers: Fields[] = [];
    for (let answer = await next(); answer.op !== "pong"; answer = await next()) answers.push(answer);
    return answers;
  };
  return { socket, say };
}

const SUBSCRIBE = { op: "sub", sub_id: "1", subject: "s", queue_group: null };

describe("the contract", () =>
  synapseContract({
    open: () => testBroker(),
    async sendRaw(url, subject, frames): Promise<void> {
      await (await rawClient(url)).say(...frames.map((frame) => ({ op: "pub", subject, frame })));
    },
  }));

test("answers each bad line with an error, and keeps the connection", async () => {
  const { say } = await rawClient((await testBroker()).url);
  const bad = [
    "NOT JSON",
    "null",
    "{}",
    '{"op":"dance"}',
    '{"op":"sub","subject":"s"}',
    '{"op":"pub","subject":"s","frame":{}}',
    '{"op":"pub","subject":"s","frame":"\\x"}',
    `{"op":"pub","subject":"s","frame":"${"é".repeat(33_000)}"}`,
    "x".repeat(300_000),
  ];
  const answers = await say(...bad.slice(0, 1), SUBSCRIBE, ...bad.slice(1), '{"op":"hello"}\r');
  expect(answers.map(({ op }) => op)).toEqual([...bad.map(() => "err"), "welcome"]);
});

test("passes on any frame as it was, however its line was written", async () => {
  const { say } = await rawClient((await testBroker()).url);
  await say(SUBSCRIBE);
  const frames = fc.sample(fc.oneof(fc.string({ unit: "binary" }), fc.json()), { seed: 9, numRuns: 100 });
  const forms = frames.flatMap((frame) => [
    { op: "pub", subject: "s", frame },
    { op: "pub", subject: "s", frame, sub_id: "forged" },
  ]);
  expect(await say(...forms)).toEqual(forms.map(({ frame }) => ({ op: "msg", sub_id: "1", subject: "s", frame })));
});

test("sends the longest Signal that fits Python's line, and none longer", async () => {
  const { url } = await testBroker();
  const [[synapse], { say }] = [await joinBus(url), await rawClient(url)];
  await say({ ...SUBSCRIBE, sub_id: "0".repeat(32) });
  const lineFor = async (padding: number): Promise<number> => {
    await send(synapse, "s", [0], { text: "é😀".repeat(1000) + "x".repeat(padding) });
    return `${JSON.stringify((await say())[0])}\n`.replace(/[^ -~\n]/g, "\\uXXXX").length;
  };
  const room = 65_536 - (await lineFor(0));
  expect(await lineFor(room)).toBe(65_536);
  await expect(lineFor(room + 1)).rejects.toMatchObject({ code: "too_large" });
});

test.for(["/", `/${"x".repeat(70_000)}`])("obeys nothing in what a browser posts (%#)", async (path) => {
  const { url } = await testBroker();
  const { say } = await rawClient(url);
  await say(SUBSCRIBE);
  const socket = socketTo(url).resume();
  socket.write(`POST ${path} HTTP/1.1\r\nHost: x\r\n\r\n{"op":"pub","subject":"s","frame":"x"}\n`);
  await new Promise((resolve) => socket.once("close", resolve));
  expect(await say()).toEqual([]);
});

test("drops Signals for a client that does not read, tells it so, and gives its group's to another", async () => {
  const troubles: Trouble[] = [];
  const { url } = await testBroker({ maxPendingBytes: 100_000, onTrouble: (trouble) => troubles.push(trouble) });
  const [[synapse], stalled] = [await joinBus(url), await rawClient(url)];
  await stalled.say(SUBSCRIBE, { op: "sub", sub_id: "2", subject: "work", queue_group: "g" });
  stalled.socket.pause();
  let sent = 0;
  while (troubles.length === 0) await send(synapse, "s", [sent++], { text: "x".repeat(60_000) });
  const [heard] = await hear(synapse, "work", { queueGroup: "g" });
  await send(synapse, "work", upTo(4));
  expect([heard, kindsOf(troubles)]).toEqual([upTo(4), ["overflow"]]);
  stalled.socket.resume();
  const answers = [...(await stalled.say()), ...(await stalled.say())];
  expect(answers.length).toBe(sent);
  expect(answers.at(-1)).toMatchObject({ op: "err", message: "you read too slowly, and missed 1 Signal" });
});

test("keeps the list of namespaces that Cosmonapse's commands use", async () => {
  const broker = await startBroker({ port: 0, namespace: "main" });
  const [owner, other] = [await rawClient(broker.url), await rawClient(broker.url)];
  const namespace = "dev";
  const publish = { op: "pub", subject: "cosmonapse.dev.TASK", frame: "" };
  expect(await owner.say({ op: "ns_register", namespace }, publish)).toEqual([{ op: "ns_registered", namespace }]);
  const stop = { op: "mgmt_stop", namespace };
  expect(await other.say({ op: "mgmt_list" }, { op: "mgmt_info", namespace }, stop, stop)).toMatchObject([
    { op: "mgmt_ns_list", namespaces: [{ namespace: "main", signal_count: 0 }, { namespace }] },
    { op: "mgmt_ns_info", namespace, transport: "memory", signal_count: 1, client_count: 2 },
    { op: "mgmt_stop_ack", namespace },
    { op: "err" },
  ]);
  expect(await owner.say()).toEqual([{ op: "ns_stopping", namespace }]);
  other.socket.write('{"op":"mgmt_stop","namespace":"main"}\n');
  await broker.closed;
});

test("listens on loopback, and says when its port is taken", async () => {
  const { url, port } = await testBroker();
  expect(url).toBe(`cosmo://127.0.0.1:${port}`);
  await expect(startBroker({ port })).rejects.toMatchObject({ code: "in_use" });
});

test("a client sends again what a broken connection swallowed", async () => {
  const { url } = await testBroker();
  let isSwallowing = false;
  const relay = createServer((near) => {
    const far = socketTo(url);
    far.pipe(near.on("error", () => undefined));
    near.on("data", (bytes) => {
      if (isSwallowing) near.destroy();
      else far.write(bytes);
      isSwallowing = false;
    });
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  onTestFinished(() => void relay.close());
  const [[sender], [receiver]] = [
    await joinBus(`cosmo://:${(relay.address() as AddressInfo).port}`),
    await joinBus(url),
  ];
  const [heard] = await hear(receiver, "s");
  isSwallowing = true;
  await send(sender, "s", upTo(3));
  await eventually(() => expect(heard).toEqual(upTo(3)));
});

test("a client keeps only so much for a broker that is away, and tells what it gave up", async () => {
  const broker = await testBroker();
  const [synapse, troubles] = await joinBus(broker.url, { maxPendingBytes: 1000 });
  await broker.stop();
  await eventually(() => expect(kindsOf(troubles)).toEqual(["disconnected"]));
  await synapse.publish("s", numbered(0, { text: "x".repeat(1000) }));
  await expect(synapse.publish("s", numbered(1))).rejects.toMatchObject({ code: "busy" });
  await synapse.close();
  expect(troubles[1]?.message).toBe(`The connection was closed before ${broker.url} confirmed 1 Signal`);
});
