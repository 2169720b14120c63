// What every bus must do.
import { randomBytes } from "node:crypto";
import { expect, onTestFinished, type TestContext, test, vi } from "vitest";
import { watch } from "../signals/doppler.ts";
import { type Fields, newSignal, type Signal } from "../signals/envelope.ts";
import { routedSubjectOf, subjectOf } from "../signals/subjects.ts";
import { connectSynapse } from "../signals/synapse/connect.ts";
import type { SubscribeOptions, Subscription, Synapse, SynapseOptions, Trouble } from "../signals/synapse/synapse.ts";
import type { TestServer } from "./brokers.ts";

export interface BusUnderTest {
  open(context: TestContext): Promise<TestServer | { url: string }>;
  /** Sends text that need not be a Signal. Nothing but a Signal can be put on the memory bus. */
  sendRaw?(url: string, subject: string, frames: string[]): Promise<void>;
  /** It keeps Signals, and so replays them, and has no need to drop any. */
  isDurable?: true;
}

export const eventually = (check: () => unknown): Promise<unknown> =>
  vi.waitFor(check, { timeout: 60_000, interval: 10 });
export const numbered = (n: number, more: Fields = {}): Signal => newSignal("TASK", { n, ...more });
export const upTo = (count: number): number[] => Array.from({ length: count }, (_, n) => n);
export const uniqueName = (): string => `t${randomBytes(5).toString("hex")}`;

/** A connection that is closed when the test ends, and the troubles that it has had. */
export async function joinBus(url: string, options: SynapseOptions = {}): Promise<[Synapse, Trouble[]]> {
  const troubles: Trouble[] = [];
  const synapse = await connectSynapse(url, { onTrouble: (trouble) => troubles.push(trouble), ...options });
  onTestFinished(() => synapse.close());
  return [synapse, troubles];
}

/** The numbers of the Signals that a subscription gets. */
export async function hear(
  synapse: Synapse,
  pattern: string,
  options?: SubscribeOptions,
): Promise<[number[], Subscription]> {
  const heard: number[] = [];
  return [heard, await synapse.subscribe(pattern, ({ payload }) => void heard.push(Number(payload.n)), options)];
}

export async function send(synapse: Synapse, subject: string, numbers: number[], more?: Fields): Promise<void> {
  for (const n of numbers) await synapse.publish(subject, numbered(n, more));
  await synapse.flush();
}

export const kindsOf = (troubles: Trouble[]): string[] => troubles.map(({ kind }) => kind);
const sorted = (...lists: number[][]): number[] => lists.flat().sort((left, right) => left - right);

function delivery({ open }: BusUnderTest): void {
  test("gives each subscriber its own copy of a Signal, the sender included", async (context) => {
    const { url } = await open(context);
    const [[one], [other], subject] = [await joinBus(url), await joinBus(url), uniqueName()];
    const got: [Signal, string][] = [];
    for (const synapse of [one, other]) await synapse.subscribe(subject, (...heard) => void got.push(heard));
    const signal = newSignal("TASK", { input: { text: 'é😀"\\\r\n\u2028\0' } }, { directed: { id: "reviewer" } });
    const sent = structuredClone(signal);
    const publishing = one.publish(subject, signal);
    signal.payload.input = "changed";
    expect(got).toEqual([]);
    await publishing;
    await eventually(() => expect(got).toEqual([1, 2].map(() => [sent, subject])));
    expect(got[0]?.[0].payload).not.toBe(got[1]?.[0].payload);
  });

  test("keeps the order of a subject, and closing sends what was published", async (context) => {
    const { url } = await open(context);
    const [[sender], [receiver], subject] = [await joinBus(url), await joinBus(url), uniqueName()];
    const [heard] = await hear(receiver, subject);
    for (const n of upTo(3000)) await sender.publish(subject, numbered(n, { text: "x".repeat(500) }));
    await sender.close();
    await eventually(() => expect(heard.length).toBe(3000));
    expect(heard).toEqual(upTo(3000));
    await expect(sender.publish(subject, numbered(0))).rejects.toMatchObject({ code: "unreachable" });
  });

  test("lets nothing that closes a trace overtake what was sent before it", async (context) => {
    const [[synapse], namespace] = [await joinBus((await open(context)).url), uniqueName()];
    const [output, final] = [subjectOf(namespace, "AGENT_OUTPUT"), subjectOf(namespace, "FINAL")];
    const apart: number[] = [];
    for (const subject of [final, output])
      await synapse.subscribe(subject, ({ payload }) => void apart.push(Number(payload.n)));
    const [together] = await hear(synapse, `*.${namespace}.*`);
    for (const n of upTo(15)) {
      await synapse.publish(output, numbered(2 * n, { text: "x".repeat(50_000) }));
      await send(synapse, final, [2 * n + 1]);
      await eventually(() => expect([apart, together]).toEqual([upTo(2 * n + 2), upTo(2 * n + 2)]));
    }
  });

  test("matches wildcards, on subjects that nobody had used", async (context) => {
    const [[synapse], top] = [await joinBus((await open(context)).url), uniqueName()];
    const [[one], [many]] = [await hear(synapse, `${top}.*`), await hear(synapse, `${top}.>`)];
    for (const [n, rest] of ["", "x.a", ".a.b", ".a"].entries()) await send(synapse, top + rest, [n]);
    await eventually(() => expect([one, sorted(many)]).toEqual([[3], [2, 3]]));
  });

  test("gives a subscription nothing from before it, or after it", async (context) => {
    const [[synapse], subject] = [await joinBus((await open(context)).url), uniqueName()];
    await send(synapse, subject, [0]);
    const [[brief, subscription], [lasting]] = [await hear(synapse, subject), await hear(synapse, subject)];
    await send(synapse, subject, [1]);
    await eventually(() => expect(brief).toEqual([1]));
    await subscription.unsubscribe();
    await send(synapse, subject, [2]);
    await eventually(() => expect([brief, lasting]).toEqual([[1], [1, 2]]));
  });

  test("shares a queue group's Signals among its members, while a Doppler sees all", async (context) => {
    const { url } = await open(context);
    const [[one], [other], namespace, queueGroup] = [
      await joinBus(url),
      await joinBus(url),
      uniqueName(),
      `caps:go,${uniqueName()}`,
    ];
    const [subject, elsewhere] = [routedSubjectOf(namespace), routedSubjectOf(uniqueName())];
    const watched: number[] = [];
    await watch(other, { namespace }, ({ payload }) => void watched.push(Number(payload.n)));
    const [foreign] = await hear(one, elsewhere, { queueGroup });
    const [first, leaving] = await hear(one, subject, { queueGroup });
    const [second] = await hear(other, subject, { queueGroup });
    const [rival] = await hear(other, subject, { queueGroup: uniqueName() });
    await send(one, subject, upTo(40));
    await send(one, elsewhere, upTo(8));
    await eventually(() => expect(sorted(first, second)).toEqual(upTo(40)));
    expect(Math.min(first.length, second.length)).toBeGreaterThan(0);
    await leaving.unsubscribe();
    await send(one, subject, upTo(48).slice(40));
    await send(one, subjectOf(namespace, "TASK"), [48]);
    const all = (): number[][] => [sorted(first, second), sorted(rival), sorted(watched), sorted(foreign)];
    await eventually(() => expect(all()).toEqual([upTo(48), upTo(48), upTo(49), upTo(8)]));
  });
}

function badInput({ open, sendRaw }: BusUnderTest): void {
  test("refuses to send what nobody could read, and goes on", async (context) => {
    const [[synapse], subject] = [await joinBus((await open(context)).url), uniqueName()];
    const [heard] = await hear(synapse, subject);
    const loop: Fields = {};
    loop.loop = loop;
    const attempts = [
      () => synapse.publish(subject, numbered(1, { big: 1n })),
      () => synapse.publish(subject, numbered(2, loop)),
      () => synapse.publish(subject, { ...numbered(3), type: "DANCE" } as never),
      () => synapse.publish(`${subject}.*`, numbered(4)),
      () => synapse.subscribe("a b", () => undefined),
      () => synapse.subscribe(subject, () => undefined, { queueGroup: "a b" }),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ code: "invalid" });
    const huge = numbered(5, { text: "é".repeat(500_000) });
    await expect(synapse.publish(subject, huge)).rejects.toMatchObject({ code: "too_large" });
    await send(synapse, subject, [6]);
    await eventually(() => expect(heard).toEqual([6]));
  });

  test("reports a handler that fails, and calls it again", async (context) => {
    const [[synapse, troubles], subject] = [await joinBus((await open(context)).url), uniqueName()];
    await synapse.subscribe(subject, ({ payload }) => {
      if (payload.n === 0) throw new Error("at once");
      return Promise.reject(new Error("later"));
    });
    await send(synapse, subject, upTo(3));
    await eventually(() => expect(kindsOf(troubles)).toEqual(["handler", "handler", "handler"]));
  });

  if (!sendRaw) return;
  test("reports and drops what is malformed or unknown", async (context) => {
    const { url } = await open(context);
    const [[synapse, troubles], subject] = [await joinBus(url), uniqueName()];
    const [heard] = await hear(synapse, subject);
    const frames = ["", "[", '{"type":"TASK","v":"2"}', '{"type":"DANCE"}', '{"type":"TASK","payload":{"n":7}}'];
    await sendRaw(url, subject, frames);
    await eventually(() => expect(heard).toEqual([7]));
    expect(kindsOf(troubles)).toEqual(["malformed", "malformed", "malformed", "unknown_type"]);
  });
}

function keeping({ open, isDurable }: BusUnderTest): void {
  test("holds a bounded amount for a slow handler, which holds up no other", async (context) => {
    const { url } = await open(context);
    const [[sender], [receiver, troubles]] = [await joinBus(url), await joinBus(url, { maxPendingBytes: 20_000 })];
    const [subject, slow] = [uniqueName(), [] as number[]];
    let release = (): void => undefined;
    const stuck = new Promise<void>((resolve) => {
      release = resolve;
    });
    await receiver.subscribe(subject, ({ payload }) => stuck.then(() => void slow.push(Number(payload.n))));
    const [quick] = await hear(receiver, subject);
    await send(sender, subject, upTo(100), { text: "x".repeat(2000) });
    await eventually(() => expect(quick).toEqual(upTo(100)));
    release();
    await eventually(() => expect(slow).toEqual(upTo(isDurable ? 100 : 10)));
    expect(kindsOf(troubles)).toEqual(isDurable ? [] : ["overflow", "overflow"]);
    expect(troubles.at(-1)?.message).toBe(isDurable ? undefined : "A slow handler missed 90 Signals");
  });

  test(isDurable ? "replays, and goes on to what is new" : "refuses to replay", async (context) => {
    const [[synapse], top] = [await joinBus((await open(context)).url), uniqueName()];
    await send(synapse, `${top}.b`, [0, 1]);
    await send(synapse, `${top}.a`, [2]);
    const replaying = hear(synapse, `${top}.>`, { replay: true });
    expect(synapse.canReplay).toBe(isDurable ?? false);
    if (!isDurable) return expect(replaying).rejects.toMatchObject({ code: "usage" });
    const [heard] = await replaying;
    await send(synapse, `${top}.b`, [3]);
    await eventually(() => expect(heard).toEqual(upTo(4)));
  });
}

function restarting({ open }: BusUnderTest): void {
  test("subscribes again after a restart, and sends what was published meanwhile", async (context) => {
    const server = (await open(context)) as TestServer;
    const [[sender, sending], [receiver, receiving]] = [
      await joinBus(server.url, { timeoutMs: 60_000 }),
      await joinBus(server.url),
    ];
    const [[hasty], subject] = [await joinBus(server.url, { timeoutMs: 2000 }), uniqueName()];
    const [[alone], [grouped]] = [
      await hear(receiver, subject),
      await hear(receiver, subject, { queueGroup: subject }),
    ];
    await send(sender, subject, [0]);
    await eventually(() => expect([alone, grouped]).toEqual([[0], [0]]));

    await server.stop();
    const flushed = send(sender, subject, [1, 2]);
    await expect(send(hasty, subject, [9])).rejects.toMatchObject({ code: "unreachable" });
    await hasty.close();
    await expect(connectSynapse(server.url)).rejects.toMatchObject({ code: "unreachable" });
    await server.start();
    await flushed;

    await eventually(() => expect([alone, grouped]).toEqual([upTo(3), upTo(3)]));
    for (const troubles of [sending, receiving])
      await eventually(() => expect(kindsOf(troubles).slice(-2)).toEqual(["disconnected", "reconnected"]));
  });
}

export function synapseContract(bus: BusUnderTest): void {
  delivery(bus);
  badInput(bus);
  keeping(bus);
  if (bus.sendRaw) restarting(bus);
}
