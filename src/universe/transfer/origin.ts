// Telling universes apart by their operation logs, which only ever grow.
import { shortHash } from "../../model/hash.ts";
import type { Db } from "../../store/schema.ts";

/** A point in a universe's life. A copy has it only if it was made later. */
export interface Mark {
  id: number;
  digest: string;
}

/** By default of the newest operation. A request's id is the key to its receipt, and so is given only as a hash. */
export async function markOf(db: Db, id?: number): Promise<Mark | undefined> {
  const newest = db.selectFrom("operations").select(["id", "request_id", "time"]).orderBy("id", "desc").limit(1);
  const row = await (id === undefined ? newest : newest.where("id", "=", id)).executeTakeFirst();
  return row && { id: row.id, digest: shortHash(`${row.request_id} ${row.time}`) };
}

/** The same for a universe, its backups and all that was restored or pushed from them, and for no other. */
export async function originOf(db: Db): Promise<string> {
  return (await markOf(db, 1))?.digest ?? "";
}
