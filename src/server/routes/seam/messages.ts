// Reading and answering the requests of cosm's own client.
import * as z from "zod";
import { CosmError } from "../../../model/errors.ts";
import { decode, encode } from "../../../remote/codec.ts";
import { MEDIA_TYPE, ORIGIN_HEADER, PROTOCOL, PROTOCOL_HEADER, UPLOAD_HEADER } from "../../../remote/protocol.ts";
import type { Store } from "../../../store/store.ts";
import { originOf } from "../../../universe/transfer/origin.ts";
import type { Call, UniverseCall } from "../../route.ts";
import { joinParts } from "./uploads.ts";

/** The most that one request may come to once its parts are joined, it is inflated, and its contents are found. */
export const MOST_REQUEST_BYTES = 1_000_000_000;
/** For a request that came in one piece, which a token that only reads may send. */
const MOST_INFLATED_BYTES = 256_000_000;

export function assertProtocol({ http }: Pick<Call, "http">): void {
  const theirs = http.req.header(PROTOCOL_HEADER);
  if (theirs === String(PROTOCOL)) return;
  if (theirs === undefined)
    throw new CosmError("usage", "This route is for cosm's own client", "Other programs use those of /openapi.json.");
  const hint = Number(theirs) > PROTOCOL ? "Ask its admin to upgrade topocosm." : "Upgrade cosm.";
  const message = `This cosm speaks protocol ${Number(theirs)}, and the server speaks ${PROTOCOL}`;
  throw new CosmError("invalid", message, hint, { protocol: PROTOCOL });
}

const origins = new WeakMap<Store, string>();

export async function originOfStore(store: Store): Promise<string> {
  const origin = origins.get(store) || (await store.read(originOf));
  origins.set(store, origin);
  return origin;
}

/** Refuses a client of another protocol, or one that was attached to an earlier universe of this name. */
export async function assertMeant(call: UniverseCall): Promise<void> {
  assertProtocol(call);
  const meant = call.http.req.header(ORIGIN_HEADER);
  if (meant === undefined || meant === (await originOfStore(call.store))) return;
  throw new CosmError(
    "no_universe",
    `The server's ${call.name} is now another universe than the one that this workspace belongs to`,
    "Your files have not been touched. Clone it into a new folder, and copy over what you want to keep.",
  );
}

/** A request's bytes, and how many they may inflate to. */
export async function bodyOf(call: Call): Promise<[body: Uint8Array, mostBytes: number]> {
  const upload = call.http.req.header(UPLOAD_HEADER);
  return upload === undefined
    ? [new Uint8Array(await call.http.req.arrayBuffer()), MOST_INFLATED_BYTES]
    : [await joinParts(call, upload, MOST_REQUEST_BYTES), MOST_REQUEST_BYTES];
}

export function parsed<Shape>(schema: z.ZodType<Shape>, value: unknown): Shape {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const reasons = result.error.issues.slice(0, 5).map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}`);
  throw new CosmError("usage", `The server cannot take this request. ${reasons.join("; ")}`, "Check those values.");
}

export async function inputOf<Shape>(call: Call, schema: z.ZodType<Shape>): Promise<Shape> {
  return parsed(schema, decode(...(await bodyOf(call))));
}

export function answer({ http }: Pick<Call, "http">, value: unknown): Response {
  return http.body(encode(value) as Uint8Array<ArrayBuffer>, 200, { "content-type": MEDIA_TYPE });
}
