// A Signal as text, and back. Every Signal on every bus comes through here, so the checks are written by hand.
import { CosmError } from "../model/errors.ts";
import { type Directed, type Fields, newEventId, newTraceId, type Signal, timestamp } from "./envelope.ts";
import { isSignalType } from "./types.ts";

/** A little under what NATS and Kafka take unless told otherwise. The TCP broker takes less. */
export const MAX_SIGNAL_BYTES = 1_000_000;

/** Python reads little deeper, and a few thousand levels overflow the stack of whoever writes them out again. */
const MAX_DEPTH = 200;
/** Receivers remember ids by the thousand. */
const LONGEST_ID = 200;
const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function malformed(message: string, kind = "malformed"): CosmError {
  return new CosmError("invalid", message, "See what a Signal holds: cosm signal schema", { kind });
}

export function oversizedError(what: string, bytes: number, limit: number, remedy = ""): CosmError {
  const message = `${what} takes ${bytes} bytes, and the limit is ${limit}`;
  const hint = `Send less, such as an address in place of the text${remedy}.`;
  return new CosmError("too_large", message, hint, { kind: "oversized", bytes, limit });
}

function checkSize(frame: string): void {
  // A UTF-16 unit is three bytes at most, so that few Signals need measuring.
  if (frame.length * 3 <= MAX_SIGNAL_BYTES) return;
  const bytes = Buffer.byteLength(frame);
  if (bytes > MAX_SIGNAL_BYTES) throw oversizedError("The Signal", bytes, MAX_SIGNAL_BYTES);
}

function checkDepth(frame: string): void {
  if (frame.length <= 2 * MAX_DEPTH) return;
  let [depth, isInText] = [0, false];
  for (let at = 0; at < frame.length; at++) {
    const code = frame.charCodeAt(at);
    if (code === BACKSLASH) at++;
    else if (code === QUOTE) isInText = !isInText;
    else if (isInText) continue;
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if ((code === OPEN_LIST || code === OPEN_OBJECT) && ++depth > MAX_DEPTH)
      throw malformed(`A Signal must be nested no more than ${MAX_DEPTH} deep`);
  }
}

function idOf(value: unknown, field: string, prefix: string): string {
  if (typeof value === "string" && value.startsWith(prefix) && value.length <= LONGEST_ID) return value;
  throw malformed(`A Signal's ${field} must begin with ${prefix}, and have at most ${LONGEST_ID} characters`);
}

function fieldsOf(value: unknown, field: string): Fields {
  if (value === undefined) return {};
  if (isFields(value)) return value;
  throw malformed(`A Signal's ${field} must be an object`);
}

function versionOf(value: unknown = "1"): string {
  if (typeof value === "string" && (value === "1" || value.startsWith("1."))) return value;
  throw malformed(`A Signal's v must be "1" or "1.x"`);
}

/** On a busy bus most Signals bear the same time as the last, and reading a time is slow. */
let lastTime = timestamp();

function timeOf(value: unknown = timestamp()): string {
  if (value === lastTime) return lastTime;
  if (typeof value === "string" && /^\d{4}-\d\d-\d\d/.test(value) && !Number.isNaN(Date.parse(value))) {
    lastTime = value;
    return value;
  }
  throw malformed("A Signal's ts must be a time such as 2026-01-31T09:00:00.000Z");
}

const isText = (value: unknown): value is string => typeof value === "string";

function directedOf(value: unknown): Directed | null {
  if (value === undefined || value === null) return null;
  const { id = null, type = null, capabilities = [] } = fieldsOf(value, "directed");
  const isList = Array.isArray(capabilities) && capabilities.every(isText);
  if (isList && (id === null || isText(id)) && (type === null || isText(type))) return { id, type, capabilities };
  throw malformed("A Signal's directed must have text or null as its id and type, and a list of text as capabilities");
}

/** The nine keys, in the protocol's order. Only `type` is needed, unknown keys are dropped, and the payload is not read. */
function toSignal(value: unknown): Signal {
  if (!isFields(value)) throw malformed("A Signal must be a JSON object");
  const { id, trace_id, parent_id = null, type } = value;
  if (!isText(type)) throw malformed("A Signal must have a type");
  if (!isSignalType(type)) throw malformed(`${JSON.stringify(type.slice(0, 60))} is no type of Signal`, "unknown_type");
  return {
    v: versionOf(value.v),
    id: id === undefined ? newEventId() : idOf(id, "id", "evt_"),
    trace_id: trace_id === undefined ? newTraceId() : idOf(trace_id, "trace_id", "trc_"),
    parent_id: parent_id === null ? null : idOf(parent_id, "parent_id", "evt_"),
    type,
    directed: directedOf(value.directed),
    ts: timeOf(value.ts),
    payload: fieldsOf(value.payload, "payload"),
    meta: fieldsOf(value.meta, "meta"),
  };
}

function stringify(signal: Signal): string {
  try {
    return JSON.stringify(signal);
  } catch (error) {
    const reason = error instanceof Error ? error.message.split("\n")[0] : String(error);
    const hint = "Send only objects, lists, text, numbers, booleans and null.";
    throw new CosmError("invalid", `The ${signal.type} cannot be written as JSON: ${reason}`, hint);
  }
}

/** Text cut in the middle of an emoji ends in half a character, for which Python refuses the whole Signal. */
function withWholeCharacters(json: string): string {
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(?:\\|ud[89a-f]..)/g, (sequence) => (sequence.length === 2 ? sequence : "\ufffd"));
}

/** Refuses what no receiver could read: `invalid`, or `too_large`. */
export function encodeSignal(signal: Signal): string {
  const frame = withWholeCharacters(stringify(toSignal(signal)));
  checkSize(frame);
  checkDepth(frame);
  return frame;
}

/** Throws a `CosmError` whose `details.kind` is `malformed`, `oversized` or `unknown_type`. */
export function decodeSignal(frame: string): Signal {
  checkSize(frame);
  let value: unknown;
  try {
    value = JSON.parse(frame);
  } catch {
    throw malformed("A Signal must be JSON");
  }
  checkDepth(frame);
  return toSignal(value);
}
