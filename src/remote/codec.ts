// Plain data as bytes: JSON, then the byte arrays that it points to. JSON keeps what the usual binary formats do not:
// lone surrogates, and keys such as `__proto__`. What it lacks goes as a string that starts with a NUL and a letter.
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { CosmError } from "../model/errors.ts";

const WORTH_DEFLATING_BYTES = 16_000;
const SAMPLE_BYTES = 256_000;
const MOST_BYTES = 2_000_000_000;

function mapLeaves(value: unknown, map: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, map));
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return map(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, map)]));
}

/** A long body is judged by a sample, since large files are mostly compressed already. */
function isWorthDeflating(body: Buffer): boolean {
  if (body.length < 16 * SAMPLE_BYTES) return body.length >= WORTH_DEFLATING_BYTES;
  const sample = body.subarray(body.length >> 1).subarray(0, SAMPLE_BYTES);
  return deflateRawSync(sample, { level: 1 }).length < 0.9 * SAMPLE_BYTES;
}

/** Bytes for which `nameOf` gives a hash are left out, for the reader to find. */
export function encode(value: unknown, nameOf?: (bytes: Uint8Array) => string | undefined): Buffer {
  const arrays: Uint8Array[] = [];
  let end = 0;
  const tagged = mapLeaves(value, (leaf) => {
    if (leaf === undefined) return "\0u";
    if (typeof leaf === "number" && !Number.isFinite(leaf)) return `\0n${leaf}`;
    if (typeof leaf === "string" && leaf.startsWith("\0")) return `\0s${leaf}`;
    if (!(leaf instanceof Uint8Array)) return leaf;
    const hash = nameOf?.(leaf);
    if (hash) return `\0h${hash}`;
    arrays.push(leaf);
    end += leaf.length;
    return `\0b${end - leaf.length} ${end}`;
  });
  const body = Buffer.concat([Buffer.from(`${JSON.stringify(tagged)}\n`), ...arrays]);
  const isDeflated = isWorthDeflating(body);
  return Buffer.concat([Buffer.of(Number(isDeflated)), isDeflated ? deflateRawSync(body, { level: 1 }) : body]);
}

export interface Message {
  /** The contents that were left out. */
  hashes: string[];
  value(contents?: ReadonlyMap<string, Uint8Array>): unknown;
}

function readable<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const hint = "Check that both sides are cosm, and that nothing between them rewrites what is sent.";
    throw new CosmError("invalid", `A message cannot be read: ${(error as Error).message}`, hint);
  }
}

/** Gives the hashes that a message names before its value, so that their contents can be fetched. */
export function openMessage(bytes: Uint8Array, mostBytes = MOST_BYTES): Message {
  return readable(() => {
    const rest = Buffer.from(bytes.buffer, bytes.byteOffset + 1, bytes.length - 1);
    const body = bytes[0] === 1 ? inflateRawSync(rest, { maxOutputLength: mostBytes }) : rest;
    const cut = body.indexOf("\n");
    const [text, arrays] = [body.toString("utf8", 0, cut), body.subarray(cut + 1)];
    const tagged: unknown = JSON.parse(text);
    return {
      hashes: [...new Set(text.match(/(?<=[:,[]"\\u0000h)[0-9a-f]{64}(?="[,\]}])/g))],
      value: (contents) => readable(() => untagged(tagged, arrays, contents)),
    };
  });
}

function untagged(tagged: unknown, arrays: Buffer, contents?: ReadonlyMap<string, Uint8Array>): unknown {
  let taken = 0;
  return mapLeaves(tagged, (leaf) => {
    if (typeof leaf !== "string" || !leaf.startsWith("\0")) return leaf;
    const [tag, rest] = [leaf[1], leaf.slice(2)];
    if (tag === "u") return undefined;
    if (tag === "n") return Number(rest);
    if (tag === "s") return rest;
    const found = tag === "h" && contents?.get(rest);
    if (found) return found;
    // Each array starts where the last one ended, so a message cannot stand for more bytes than it has.
    const [start, end = -1] = rest.split(" ").map(Number);
    if (tag !== "b" || start !== taken || !(end >= start && end <= arrays.length)) throw new Error("bytes are missing");
    taken = end;
    return arrays.subarray(start, end);
  });
}

export function decode(bytes: Uint8Array, mostBytes?: number): unknown {
  return openMessage(bytes, mostBytes).value();
}
