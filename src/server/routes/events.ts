import * as z from "zod";
import { type Batch, listen } from "../feed.ts";
import { checked, nodeOf } from "../request.ts";
import type { Route } from "../route.ts";

/** Three times the longest silence, so only a client that has stopped reading reaches it. Node may allow it twice. */
const STALLED_MS = 45_000;
/** How long such a client can hold up a stream that is to end. */
const LAST_WORDS_MS = 1000;

const cursor = z.string().regex(/^\d{1,15}$/, "must be an event's id");
const query = z.object({ after: cursor.optional().describe("An event's id, or 0 for all. By default, from now on.") });
const headers = z.object({ "Last-Event-ID": cursor.optional().describe("Takes the place of `after`") });

function streamOf(batches: AsyncGenerator<Batch>, opening: string): ReadableStream<Uint8Array> {
  return new ReadableStream({
    start: (controller) => controller.enqueue(Buffer.from(opening)),
    async pull(controller): Promise<void> {
      // Whatever ends the stream, the client comes back with its cursor and is told then.
      const batch = await batches.next().catch(() => undefined);
      if (batch?.value) controller.enqueue(Buffer.from(batch.value.text || ":\n\n"));
      else controller.close();
    },
    cancel: async () => void (await batches.return(undefined)),
  });
}

export const eventRoutes: Route[] = [
  {
    method: "get",
    path: "/api/universes/{universe}/events",
    summary: "Stream the universe's events as Signals, from a cursor or from now on.",
    access: "read",
    query,
    headers,
    produces: "text/event-stream",
    async handle({ http, store, interrupted }): Promise<Response> {
      const { after } = checked(query, http.req.query());
      const from = checked(headers, { "Last-Event-ID": http.req.header("last-event-id") })["Last-Event-ID"] ?? after;
      const signal = interrupted();
      const batches = listen(store, from === undefined ? undefined : Number(from), signal);
      const { value: start } = await batches.next();
      const { outgoing } = nodeOf(http);
      outgoing.setTimeout(STALLED_MS);
      signal.addEventListener("abort", () => outgoing.socket?.setTimeout(LAST_WORDS_MS));
      // The id alone dispatches nothing, but a client that reconnects before any event then misses none.
      return new Response(streamOf(batches, `retry: 1000\nid: ${start.cursor}\n\n`), {
        headers: { "content-type": "text/event-stream", "x-accel-buffering": "no" },
      });
    },
  },
];
