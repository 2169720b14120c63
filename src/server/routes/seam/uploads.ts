// Requests that come in parts. The parts lie in a staged store, so each may reach another server of the depot.
import { CosmError } from "../../../model/errors.ts";
import { insertRows } from "../../../store/rows.ts";
import type { Store } from "../../../store/store.ts";
import type { Call } from "../../route.ts";

export const ownerOf = ({ caller }: Call): string => JSON.stringify([caller.label, caller.agent()]);

export function stagedBy(call: Call, id = call.http.req.param("upload") ?? ""): Promise<Store> {
  return call.hub.staged(id, ownerOf(call));
}

/** A part that is sent twice is kept once. */
export async function storePart(call: Call, part: number, bytes: Uint8Array): Promise<void> {
  const row = { id: part, hash: Buffer.from(String(part)), codec: 0, bytes };
  await (await stagedBy(call)).write((db) => insertRows(db, "pieces", [row], "skip"));
}

export async function joinParts(call: Call, upload: string, mostBytes: number): Promise<Uint8Array> {
  const store = await stagedBy(call, upload);
  const parts: Uint8Array[] = [];
  for (let size = 0; size <= mostBytes; ) {
    const row = await store.read((db) =>
      db.selectFrom("pieces").select("bytes").where("id", "=", parts.length).executeTakeFirst(),
    );
    if (!row) return Buffer.concat(parts);
    parts.push(row.bytes);
    size += row.bytes.length;
  }
  throw overLimitError(mostBytes);
}

export function overLimitError(mostBytes: number): CosmError {
  const hint = "Record fewer files at a time: cosm commit PATH… -m INTENT";
  return new CosmError("too_large", `One request carries at most ${mostBytes / 1e6} MB`, hint);
}
