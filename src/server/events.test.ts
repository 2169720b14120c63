import { expect, onTestFinished, test, vi } from "vitest";
import { type EventSignal, queueEvent } from "../store/events.ts";
import type { Store } from "../store/store.ts";
import { refusal } from "../testing/repository.ts";
import { type clientOf, grant, PATIENT, testServer } from "../testing/server.ts";

/** Reads a stream only when asked to, as a slow client would. */
async function streamOf(client: ReturnType<typeof clientOf>, query = "", headers = {}) {
  const response = await client.fetch(`/api/universes/shop/events${query}`, { headers });
  expect(response.headers.get("content-type")).toBe("text/event-stream");
  const reader = (response.body as ReadableStream<Uint8Array>).pipeThrough(new TextDecoderStream()).getReader();
  const close = () => reader.cancel().catch(() => {});
  onTestFinished(close);
  let text = "";
  return {
    close,
    /** The first `count` events, or all if the stream ends before. */
    async events(count = Number.POSITIVE_INFINITY) {
      for (let isDone = false; ; ) {
        const frames = [...text.matchAll(/^id: (\d+)\ndata: (.*)\n\n/gm)];
        if (isDone || frames.length >= count)
          return frames.map(([, id, data]) => ({ id: Number(id), signal: JSON.parse(data) as EventSignal }));
        const { done, value = "" } = await reader.read();
        text += value;
        isDone = done;
      }
    },
  };
}

const queue = (store: Store, count: number) =>
  store.write(async (db) => {
    for (let at = 0; at < count; at++) await queueEvent(db, "test.happened", "alice", {});
  });

test("a stream gives what happens on any server, and resumes from a cursor", async () => {
  const one = await testServer();
  const other = await testServer({ data: one.data });
  await one.seed();
  const live = await streamOf(other.admin);
  const fromTheFuture = await streamOf(other.admin, "?after=999999");
  await one.admin.run("shop", "lease.acquire", { symbols: ["tax"] }, { agent: "alice" });
  await one.admin.run("shop", "lease.release", {}, { agent: "alice" });
  const [granted, released] = await live.events(2);
  expect(granted.signal).toMatchObject({
    directed: { id: "alice" },
    payload: { snapshot: { event: "lease.granted" } },
  });
  expect(await fromTheFuture.events(2)).toEqual([granted, released]);

  const resumed = await streamOf(one.admin, "?after=0", { "last-event-id": String(granted.id) });
  expect(await resumed.events(1)).toEqual([released]);
  await refusal(one.admin.send("GET", "/api/universes/shop/events?after=soon"), "usage");
});

test("listeners share one reader, and one that is far behind gets every event once", async () => {
  const server = await testServer();
  const { store } = await server.seed();
  let readers = 0;
  const { onEvents } = store;
  vi.spyOn(store, "onEvents").mockImplementation((listener) => {
    const stop = onEvents(listener);
    readers++;
    return () => {
      readers--;
      stop();
    };
  });
  const streams = await Promise.all([1, 2, 3].map(() => streamOf(server.admin)));
  await expect.poll(() => readers, PATIENT).toBe(1);
  await queue(store, 1600);
  const ids = async (stream: (typeof streams)[0], count: number) => (await stream.events(count)).map(({ id }) => id);
  const all = Array.from({ length: 1603 }, (_, at) => at + 1);
  for (const stream of streams) expect(await ids(stream, 1600)).toEqual(all.slice(2, -1));

  const late = await streamOf(server.admin, "?after=0");
  await queue(store, 1);
  expect(await ids(late, 1603)).toEqual(all);
  await Promise.all([...streams, late].map(({ close }) => close()));
  await expect.poll(() => readers, PATIENT).toBe(0);
});

test("a stream ends when its token is revoked or expires, or its universe is deleted", async () => {
  const server = await testServer();
  await server.seed();
  const revoked = await server.token({ name: "revoked", grants: grant("read") });
  const expiring = await server.token({ name: "expiring", grants: grant("read"), expires_in: 3600 });
  const [first, second, third] = await Promise.all([revoked, expiring, server.admin].map((one) => streamOf(one)));
  await server.admin.send("DELETE", `/api/tokens/${revoked.id}`);
  vi.setSystemTime(Date.now() + 3_601_000);
  onTestFinished(() => void vi.useRealTimers());
  expect([await first.events(), await second.events()]).toEqual([[], []]);
  await server.admin.run("shop", "lease.acquire", { symbols: ["tax"] });
  await third.events(1);
  await server.admin.send("DELETE", "/api/universes/shop?confirm=shop");
  expect(await third.events()).toHaveLength(1);
});

test("a token has only so many streams, and gets one back when it closes", async () => {
  const server = await testServer({ limits: { waitsPerToken: 1 } });
  await server.seed();
  const stream = await streamOf(server.admin);
  await refusal(server.admin.send("GET", "/api/universes/shop/events"), "rate_limited");
  await stream.close();
  const status = async () => (await server.admin.fetch("/api/universes/shop/events", { method: "HEAD" })).status;
  await expect.poll(status, PATIENT).toBe(200);
});

test("a client that gives up waiting for a lease leaves the queue", async () => {
  const server = await testServer();
  const { store } = await server.seed();
  await server.admin.run("shop", "lease.acquire", { symbols: ["tax"] }, { agent: "alice" });
  const waiters = () => store.read((db) => db.selectFrom("lease_waiters").selectAll().execute());
  const client = new AbortController();
  const init = { method: "POST", body: '{"symbols": ["tax"], "wait": 600}', signal: client.signal };
  const waiting = server.admin.fetch("/api/universes/shop/operations/lease.acquire", init);
  await expect.poll(waiters, PATIENT).toHaveLength(1);
  client.abort();
  await expect(waiting).rejects.toThrow("aborted");
  await expect.poll(waiters, PATIENT).toEqual([]);
});

test("stopping ends streams and waits, and lets a write in flight finish", async () => {
  const server = await testServer();
  const { store } = await server.seed();
  await server.admin.run("shop", "lease.acquire", { symbols: ["tax"] }, { agent: "alice" });
  const stream = await streamOf(server.admin);
  const waiting = refusal(server.admin.run("shop", "lease.acquire", { symbols: ["tax"], wait: 600 }), "unreachable");
  await expect.poll(async () => (await server.admin.fetch("/metrics")).text(), PATIENT).toContain("topocosm_waits 2");

  const { write } = store;
  const stopped = new Promise<void>((resolve) => {
    vi.spyOn(store, "write").mockImplementationOnce(async (work) => {
      resolve(server.stop());
      await Promise.all([waiting, stream.events()]);
      return write(work);
    });
  });
  await server.admin.run("shop", "branch", { name: "last" });
  await stopped;

  const next = await testServer({ data: server.data });
  expect((await next.admin.run("shop", "branch")).branches.map(({ branch }) => branch)).toContain("last");
  expect(await next.admin.send("GET", "/api/audit?limit=1")).toMatchObject({ entries: [{ action: "branch" }] });
});
