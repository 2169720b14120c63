import { hash as digest } from "node:crypto";
import { crc32 } from "node:zlib";
import { unique } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { sha256 } from "../model/hash.ts";
import { compiledOnce, forLists, insertRows, pack, padded, takeNumbers, unpack } from "./rows.ts";
import type { Db } from "./schema.ts";

/** A file's bytes, cut where its symbols start and end. */
export interface NewContent {
  hash: string;
  bytes: Uint8Array;
  /** Ascending byte offsets. Wrong ones would cost space, never bytes. */
  cuts: readonly number[];
  /** One of many old versions, and so worth the time that it takes to store it small. */
  isOld?: boolean;
}

type Piece = Pick<NewContent, "bytes" | "isOld">;

export function damagedError(what: string): CosmError {
  const hint = "Run cosm fsck to see what is damaged, and restore a backup if it cannot be repaired.";
  return new CosmError("damaged", `The universe is damaged: ${what}`, hint);
}

const sizeRows = compiledOnce((db, hashes: string[]) =>
  db.selectFrom("contents").select(["hash", "size"]).where("hash", "in", hashes),
);
const listRows = compiledOnce((db, hashes: string[]) =>
  db.selectFrom("contents").select(["hash", "pieces"]).where("hash", "in", hashes),
);
const idRows = compiledOnce((db, hashes: Uint8Array[]) =>
  db.selectFrom("pieces").select(["id", "hash"]).where("hash", "in", hashes),
);
const pieceRows = compiledOnce((db, ids: number[]) =>
  db.selectFrom("pieces").select(["id", "codec", "bytes"]).where("id", "in", ids),
);

export async function storedContents(db: Db, hashes: readonly string[]): Promise<Map<string, number>> {
  const rows = await forLists(unique(hashes), (some) => sizeRows(db, some));
  return new Map(rows.map(({ hash, size }) => [hash, size]));
}

/** Stores the contents that are new, then reads them back and hashes them, so that a fault here cannot commit. */
export async function storeContents(db: Db, contents: readonly NewContent[]): Promise<void> {
  const byHash = new Map(contents.map((content) => [content.hash, content]));
  for (const hash of (await storedContents(db, [...byHash.keys()])).keys()) byHash.delete(hash);
  if (byHash.size === 0) return;

  const pieces = new Map<string, Piece>();
  const lists = [...byHash.values()].map((content) => ({
    content,
    hashes: cut(content).map((piece) => {
      const hash = digest("sha256", piece, "base64");
      pieces.set(hash, { bytes: piece, isOld: content.isOld });
      return hash;
    }),
  }));
  const ids = await storePieces(db, pieces);
  const now = Date.now();
  await insertRows(
    db,
    "contents",
    lists.map(({ content, hashes }) => ({
      hash: content.hash,
      size: content.bytes.length,
      pieces: JSON.stringify(hashes.map((hash) => ids.get(hash))),
      stored_at: now,
    })),
  );
  await readContents(db, [...byHash.keys()]);
}

const MOST_BYTES_TO_CUT_BY_LINES = 4_000_000;
const LEAST_PIECE_BYTES = 256;
const MEAN_PIECE_BYTES = 1024;

/** Cuts text after lines that their own bytes choose, so that two versions share the pieces that no edit touched. */
function cutsByLines(bytes: Uint8Array): number[] {
  const cuts: number[] = [];
  if (bytes.length > MOST_BYTES_TO_CUT_BY_LINES || bytes.includes(0)) return cuts;
  for (let start = 0, end = bytes.indexOf(10) + 1; end > 0; start = end, end = bytes.indexOf(10, end) + 1) {
    const isChosen = crc32(bytes.subarray(start, end)) % MEAN_PIECE_BYTES < end - start;
    if (isChosen && end - (cuts.at(-1) ?? 0) >= LEAST_PIECE_BYTES) cuts.push(end);
  }
  return cuts;
}

function cut({ bytes, cuts, isOld }: NewContent): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  let start = 0;
  for (const end of [...(isOld && cuts.length === 0 ? cutsByLines(bytes) : cuts), bytes.length]) {
    if (end <= start || end > bytes.length) continue;
    pieces.push(bytes.subarray(start, end));
    start = end;
  }
  return pieces;
}

async function storePieces(db: Db, pieces: Map<string, Piece>): Promise<Map<string, number>> {
  const hashes = [...pieces.keys()].map((hash) => Buffer.from(hash, "base64"));
  const known = await forLists(hashes, (some) => idRows(db, padded(some)));
  const ids = new Map(known.map(({ id, hash }) => [Buffer.from(hash).toString("base64"), id]));
  const fresh = [...pieces].filter(([hash]) => !ids.has(hash));
  const first = await takeNumbers(db, "piece", fresh.length);
  const rows = fresh.map(([hash, { bytes, isOld }], at) => {
    ids.set(hash, first + at);
    return { id: first + at, hash: Buffer.from(hash, "base64"), ...pack(bytes, isOld) };
  });
  await insertRows(db, "pieces", rows);
  return ids;
}

/** Each content that is present, as its pieces. Nothing here is checked against a hash. */
export async function readPieces(db: Db, hashes: readonly string[]): Promise<Map<string, Uint8Array[]>> {
  const rows = await forLists(unique(hashes), (some) => listRows(db, some));
  const lists = rows.map(({ hash, pieces }) => ({ hash, ids: pieceIds(pieces) }));
  const stored = await forLists(unique(lists.flatMap(({ ids }) => ids)), (some) => pieceRows(db, padded(some)));
  const pieces = new Map(stored.map(({ id, codec, bytes }) => [id, unpack(codec, bytes)]));
  return new Map(
    lists.map(({ hash, ids }) => [
      hash,
      ids.map((id) => pieces.get(id)).filter((piece) => piece instanceof Uint8Array),
    ]),
  );
}

/** The contents that are present and match their hash. */
export async function readIntactContents(db: Db, hashes: readonly string[]): Promise<Map<string, Uint8Array>> {
  const contents = new Map<string, Uint8Array>();
  for (const [hash, pieces] of await readPieces(db, hashes)) {
    const bytes = Buffer.concat(pieces);
    if (sha256(bytes) === hash) contents.set(hash, bytes);
  }
  return contents;
}

/** The piece whose hash starts with these hex digits. */
export async function pieceWithPrefix(db: Db, digits: string): Promise<Uint8Array | undefined> {
  const row = await db
    .selectFrom("pieces")
    .selectAll()
    .where("hash", ">=", Buffer.from(digits, "hex"))
    .orderBy("hash")
    .limit(1)
    .executeTakeFirst();
  const bytes = row && unpack(row.codec, row.bytes);
  return bytes && sha256(bytes).startsWith(digits) ? bytes : undefined;
}

export function pieceIds(list: string): number[] {
  return (list.match(/\d+/g) ?? []).map(Number);
}

/** Every content comes back with its hash checked, or not at all. */
export async function readContents(db: Db, hashes: readonly string[]): Promise<Map<string, Uint8Array>> {
  const contents = await readIntactContents(db, hashes);
  const lost = hashes.find((hash) => !contents.has(hash));
  if (lost) throw damagedError(`content ${lost} is missing or does not match its hash`);
  return contents;
}
