import { randomFillSync } from "node:crypto";
import { encodeTime } from "ulid";
import { sha256 } from "./hash.ts";

const CROCKFORD = Buffer.from("0123456789ABCDEFGHJKMNPQRSTVWXYZ");
const RANDOM_LENGTH = 16;
const pool = Buffer.alloc(RANDOM_LENGTH * 256);
let used = pool.length;

let clock = { ms: 0, inUlid: "", inIso: "" };

/** Writing out a time is slow, and a busy bus makes many Signals in one millisecond. */
function now(): typeof clock {
  const ms = Date.now();
  if (ms !== clock.ms) clock = { ms, inUlid: encodeTime(ms), inIso: new Date(ms).toISOString() };
  return clock;
}

export const timestamp = (): string => now().inIso;

/** The library asks the system for each character's randomness, which would be most of the cost of a Signal. */
function newUlid(): string {
  if (used === pool.length) {
    randomFillSync(pool).forEach((byte, at) => {
      pool[at] = CROCKFORD[byte % 32] ?? 0;
    });
    used = 0;
  }
  used += RANDOM_LENGTH;
  return now().inUlid + pool.toString("latin1", used - RANDOM_LENGTH, used);
}

export const newEventId = (): string => `evt_${newUlid()}`;
export const newTraceId = (): string => `trc_${newUlid()}`;

/** A revision's trace id may be any text. One that a Signal could not bear always stands for the same one that it can. */
export function signalTraceOf(traceId: string): string {
  return /^trc_[0-9A-Z]{26}$/.test(traceId) ? traceId : `trc_0${sha256(traceId).slice(0, 25).toUpperCase()}`;
}
