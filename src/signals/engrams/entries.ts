// What the five operations make of an entry, and which entries a query finds. It is the same in every store.
import { isDeepStrictEqual } from "node:util";
import { unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { isFields } from "../codec.ts";
import type { Fields } from "../envelope.ts";
import { fieldsIn, numberIn, textIn, textsIn } from "../participants/payloads.ts";
import type { Imprint, Recall } from "./store.ts";

export interface Entry extends Fields {
  id: string;
  tags: string[];
  merge_key?: string;
  version: number;
  created_at: string;
  updated_at: string;
}

export interface Finder {
  byId(id: string): Promise<Entry | undefined>;
  /** The newest entry under a merge key. */
  byKey(mergeKey: string): Promise<Entry | undefined>;
}

export interface Change {
  before?: Entry;
  after?: Entry;
}

/** PostgreSQL cannot index much more. */
const LONGEST_KEY_BYTES = 1000;

function merged(base: unknown, incoming: unknown): unknown {
  if (incoming === undefined || incoming === null) return base ?? incoming;
  if (Array.isArray(base) && Array.isArray(incoming)) {
    return [...base, ...incoming.filter((item) => !base.some((old) => isDeepStrictEqual(old, item)))];
  }
  if (!isFields(base) || !isFields(incoming)) return incoming;
  const fields = new Map(Object.entries(base));
  for (const [name, value] of Object.entries(incoming)) fields.set(name, merged(fields.get(name), value));
  return Object.fromEntries(fields);
}

function entryOf(fields: Fields, id: string, mergeKey: string | undefined, old?: Entry): Entry {
  if (Buffer.byteLength(JSON.stringify([id, mergeKey])) > LONGEST_KEY_BYTES) {
    throw new CosmError("too_large", "The entry's id and merge key are too long", "Keep them under 1,000 bytes.");
  }
  const now = new Date().toISOString();
  const age = { version: (old?.version ?? 0) + 1, created_at: old?.created_at ?? now, updated_at: now };
  return { content: null, ...fields, id, tags: unique(textsIn(fields.tags)), merge_key: mergeKey, ...age };
}

async function added({ id, op, entry, mergeKey }: Imprint, finder: Finder): Promise<Change> {
  const wanted = textIn(entry.id);
  const isTaken = wanted && (await finder.byId(wanted));
  if (isTaken && op !== "append") {
    throw new CosmError("exists", `There is already an entry ${wanted}`, "Leave the id out, or append.");
  }
  return { after: entryOf(entry, wanted && !isTaken ? wanted : id.replace(/^evt_/, "eng_"), mergeKey) };
}

export async function changeFor(imprint: Imprint, finder: Finder): Promise<Change> {
  const { op, entry, mergeKey } = imprint;
  if (op === "add" || op === "append") return added(imprint, finder);
  const id = textIn(entry.id);
  if (op === "delete" && id) return { before: await finder.byId(id) };
  if (!mergeKey) throw new CosmError("invalid", `To ${op} needs a merge key`, "Give the key of the entry.");
  const before = await finder.byKey(mergeKey);
  if (op === "delete") return { before };
  if (!before && op === "upsert") return added(imprint, finder);
  if (!before) throw new CosmError("not_found", `No entry has the merge key ${mergeKey}`, "Upsert it first.");
  const fields = op === "merge" ? fieldsIn(merged(before, entry)) : entry;
  return { before, after: entryOf(fields, before.id, mergeKey, before) };
}

/** The words in a value, without the quotes and escapes of its JSON. */
function wordsOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  return (Array.isArray(value) ? value : Object.entries(value)).map(wordsOf).join(" ");
}

/** Gives an entry's score, or undefined if it is no match. Text scores by how much of the content it covers. */
export function scorerOf({ query, filters, minConfidence }: Recall): (entry: Entry) => number | undefined {
  const text = textIn(query.text)?.toLowerCase();
  const tags = [...textsIn(filters.tags), ...textsIn([query.tag])];
  const [since, until] = [filters.since, filters.until].map((time) => numberIn(Date.parse(textIn(time) ?? "")));
  return (entry) => {
    const updated = Date.parse(entry.updated_at);
    if (updated < (since ?? updated) || updated > (until ?? updated)) return undefined;
    if (!tags.every((tag) => entry.tags.includes(tag))) return undefined;
    const words = text ? wordsOf(entry.content).toLowerCase() : "";
    if (text && !words.includes(text)) return undefined;
    const score = text ? text.length / words.length : 1;
    return score < minConfidence ? undefined : score;
  };
}
