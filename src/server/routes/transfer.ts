// What cosm's own client asks beside the Universe interface: mostly whole universes coming and going.
import { createReadStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline, Readable } from "node:stream";
import { createGzip } from "node:zlib";
import * as z from "zod";
import { assertUniverseName } from "../../model/access.ts";
import { CosmError } from "../../model/errors.ts";
import { MEDIA_TYPE, type Standing } from "../../remote/protocol.ts";
import * as s from "../../remote/schemas.ts";
import { type Page, writePage } from "../../store/copy.ts";
import { MIGRATIONS } from "../../store/migrations.ts";
import { readMeta } from "../../store/rows.ts";
import { Transactions } from "../../universe/transactions.ts";
import { admit, UNSENT_TABLES } from "../../universe/transfer/arrival.ts";
import { markOf } from "../../universe/transfer/origin.ts";
import { knownRevisions, storeParcels } from "../../universe/transfer/revisions.ts";
import { isOwner, PUSHER, requireOwn, requireOwner } from "../rights.ts";
import type { Call, Route, UniverseCall } from "../route.ts";
import { guardRequestId } from "./seam/guards.ts";
import { answer, assertMeant, assertProtocol, inputOf, originOfStore, parsed } from "./seam/messages.ts";
import { tokenName } from "./seam/names.ts";
import { withdraw } from "./seam/repeats.ts";
import { ownerOf, stagedBy, storePart } from "./seam/uploads.ts";

/** The key in `meta` of the upload that the universe was, by which a repeated request knows that it has worked. */
const UPLOAD = "pushed.upload";

type Method = Route["method"];

function withToken(method: Method, path: string, summary: string, work: (call: Call) => Promise<unknown>): Route {
  const handle = async (call: Call): Promise<Response> => {
    assertProtocol(call);
    return answer(call, await work(call));
  };
  return { method, path, summary, isUnlisted: true, access: "token", handle };
}

function inUniverse(
  [method, access]: [Method, "read" | "write"],
  path: string,
  summary: string,
  work: (call: UniverseCall) => Promise<unknown>,
): Route {
  const handle = async (call: UniverseCall): Promise<Response> => {
    await assertMeant(call);
    const result = await work(call);
    return result instanceof Response ? result : answer(call, result);
  };
  return { method, path: `/api/universes/{universe}/${path}`, summary, isUnlisted: true, access, handle };
}

function assertMayMake({ caller, note }: Call, name: string): void {
  note({ universe: name });
  assertUniverseName(name);
  if (caller.may(name, "write")) return;
  throw new CosmError("forbidden", `This token may not write to ${name}`, "Ask an admin for one that may.");
}

function assertFormat(format: number): void {
  if (format === MIGRATIONS.length) return;
  const hint = format > MIGRATIONS.length ? "Ask its admin to upgrade topocosm." : "Upgrade cosm.";
  throw new CosmError("invalid", `The universe has storage format ${format}, the server ${MIGRATIONS.length}`, hint);
}

const beginning = z.object({ name: s.maybeWord, format: s.count.optional() });

/** With a `name` it is for a universe, and without for the parts of one request. */
async function begin(call: Call): Promise<{ id: string }> {
  const { name, format = MIGRATIONS.length } = await inputOf(call, beginning);
  const { admin, grants } = call.caller.session;
  if (name !== undefined) assertMayMake(call, name);
  else if (!admin && grants.every(({ level }) => level === "read"))
    throw new CosmError("forbidden", "A token that only reads cannot send this much", "Ignore the large files.");
  assertFormat(format);
  return { id: await call.hub.stage(ownerOf(call)) };
}

const page: z.ZodType<Page> = z.object({
  table: z.string().refine((table) => !UNSENT_TABLES.some((one) => one === table), "is the server's to fill"),
  columns: z.array(z.string()),
  rows: z.custom<Page["rows"]>(Array.isArray),
});

async function publish(call: Call): Promise<Standing> {
  const { hub, caller } = call;
  const id = call.http.req.param("upload") ?? "";
  const { name } = await inputOf(call, z.object({ name: s.word }));
  call.note({ action: "push" });
  assertMayMake(call, name);
  let hosted = await hub.find(name);
  if (!hosted || (await hosted.store.read(readMeta)).get(UPLOAD) !== id) {
    await admit(await stagedBy(call), { name, [PUSHER]: caller.agent(), [UPLOAD]: id });
    hosted = await hub.publish(id, name);
  }
  return { origin: await originOfStore(hosted.store), mayWrite: true, isOwner: true };
}

/** It goes by way of a file, so that a slow client holds no transaction open. */
async function whole(call: UniverseCall): Promise<Response> {
  call.note({ action: "download", readOnly: false });
  await requireOwner(call, "take the whole of it, which has everyone's discarded work");
  const folder = mkdtempSync(join(tmpdir(), "topocosm-"));
  const file = join(folder, "universe.db");
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  await call.store.backup(file).catch((error) => {
    remove();
    throw error;
  });
  const packed = pipeline(createReadStream(file), createGzip({ level: 1 }), remove);
  const signal = call.interrupted();
  signal.addEventListener("abort", () => packed.destroy());
  if (signal.aborted) packed.destroy();
  return new Response(Readable.toWeb(packed) as ReadableStream, { headers: { "content-type": MEDIA_TYPE } });
}

const comparison = z.object({ revisions: z.array(s.hash), operation: s.count.optional() });

async function receiveRevisions(call: UniverseCall): Promise<void> {
  const { parcels, unnamed } = await inputOf(call, z.object({ parcels: z.array(s.parcel), unnamed: s.maybeWord }));
  // A revision's author is in its hash, so it cannot be put under the token's name as a request's is.
  for (const { hash, revision } of (await isOwner(call)) ? [] : parcels)
    requireOwn(call, tokenName(call.caller, revision.agent, unnamed), `push revision ${hash.slice(0, 8)}`);
  await new Transactions(call.store).write((snapshot) => storeParcels(snapshot, parcels));
}

export const transferRoutes: Route[] = [
  withToken("get", "/api/protocol", "Check a token and the protocol", async ({ caller }) => ({
    agent: caller.agent(),
    isAdmin: caller.isAdmin,
  })),
  withToken("post", "/api/uploads", "Begin an upload", begin),
  withToken("post", "/api/uploads/{upload}/parts/{part}", "Add a part of a large request", async (call) => {
    call.note({ readOnly: true });
    const part = parsed(s.count.max(10_000), Number(call.http.req.param("part")));
    await storePart(call, part, new Uint8Array(await call.http.req.arrayBuffer()));
  }),
  withToken("post", "/api/uploads/{upload}/pages", "Add rows of a universe", async (call) => {
    call.note({ readOnly: true });
    await writePage(await stagedBy(call), await inputOf(call, page));
  }),
  withToken("post", "/api/uploads/{upload}/publish", "Check an upload, and make it a universe", publish),
  withToken("delete", "/api/uploads/{upload}", "Give an upload up", async (call) => {
    await stagedBy(call);
    await call.hub.discard(call.http.req.param("upload") ?? "");
  }),
  inUniverse(["get", "read"], "standing", "What the caller may do", async (call): Promise<Standing> => {
    const mayWrite = call.caller.may(call.name, "write");
    return { origin: await originOfStore(call.store), mayWrite, isOwner: await isOwner(call) };
  }),
  inUniverse(["get", "read"], "whole", "The whole universe, as a backup", whole),
  inUniverse(["post", "read"], "compare", "Which revisions it has, and the mark of an operation", async (call) => {
    call.note({ readOnly: true });
    const { revisions, operation } = await inputOf(call, comparison);
    return call.store.read(async (db) => ({
      known: await knownRevisions(db, revisions),
      mark: await markOf(db, operation),
    }));
  }),
  inUniverse(["post", "read"], "withdraw", "A write's receipt; if it has none, it never will", async (call) => {
    const input = await inputOf(call, z.object({ requestId: s.requestId }));
    await guardRequestId(input, call);
    return call.caller.may(call.name, "write") ? withdraw(call.store, input.requestId) : call.universe.receipt(input);
  }),
  inUniverse(["post", "write"], "revisions", "Store revisions, and move no branch", receiveRevisions),
];
