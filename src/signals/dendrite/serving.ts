// What serving tools and serving memory have in common.
import type { Fields, Signal, SignalType } from "../envelope.ts";
import { briefReason, replyTo, type Wire } from "./wire.ts";

/** Well under the least that a bus carries. */
const PAGE_BYTES = 40_000;

/** Those that a request is for: the one with its `directed.id`, or else all of its `directed.type`. */
export function addressed<Server extends { kind: string }>(servers: Map<string, Server>, request: Signal): Server[] {
  const { id, type } = request.directed ?? {};
  if (!id) return [...servers.values()].filter(({ kind }) => kind === type);
  const named = servers.get(id);
  return named ? [named] : [];
}

/** Replies to one request. `always` is what the reply holds even when it reports a failure. */
export function responder(
  wire: Wire,
  request: Signal,
  id: string,
  type: SignalType,
  always: Fields,
): { send(fields: Fields): Promise<void>; fail(error: unknown): void } {
  return {
    send: (fields) => wire.send(replyTo(request, id, type, { ...always, ...fields })),
    fail: (error) => {
      const hint = error instanceof Error && "hint" in error ? briefReason(error.hint) : "";
      const message = briefReason(error);
      const lead = message.includes("\n") ? `${message}\n` : message.replace(/\.?$/, ". ");
      const reason = hint ? lead + hint : message;
      wire.post(replyTo(request, id, type, { ...always, error: reason }));
    },
  };
}

/** The first items that fit in one Signal, and at least one. */
export function firstPage<Item>(items: readonly Item[]): Item[] {
  let bytes = 0;
  // Over TCP a Signal is a string within JSON, so each quote in it costs two.
  const over = items.findIndex((item) => {
    bytes += Buffer.byteLength(JSON.stringify(JSON.stringify(item)));
    return bytes > PAGE_BYTES;
  });
  return items.slice(0, over < 0 ? undefined : Math.max(over, 1));
}
