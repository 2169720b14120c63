// An editor that saves an old buffer undoes other agents' changes without anyone meaning to.
import { addressOf, type Place } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import { brief, shellWord } from "../../model/text.ts";
import type { Db } from "../../store/schema.ts";
import type { Difference } from "../difference.ts";
import { fileId } from "../identity.ts";
import { lastSeen } from "../sightings.ts";

/** Deleting a symbol is ordinary work, so it is suspect only this soon after another agent added it. */
const JUST_ADDED_MS = 10 * 60_000;

interface HandEdit {
  id: string;
  place: Place;
  from: string | null;
  to: string | null;
}

export async function assertNoRevert(db: Db, agent: string, { files, symbols }: Difference): Promise<void> {
  const kept = files.filter(({ before, after }) => before && after && before.hash !== after.hash);
  const paths = new Set(kept.map(({ path }) => path));
  const edits: HandEdit[] = [
    ...symbols
      .filter(({ place, layoutOnly }) => paths.has(place.path) && !layoutOnly)
      .map(({ id, place, before, after }) => ({
        id,
        place,
        from: before?.symbol.version ?? null,
        to: after?.symbol.version ?? null,
      })),
    ...kept.map(({ path, before, after }) => ({
      id: fileId(path),
      place: { path, name: "" },
      from: before?.hash ?? null,
      to: after?.hash ?? null,
    })),
  ];
  for (const edit of edits) if (edit.from !== edit.to) await assertNotUndoing(db, agent, edit);
}

async function assertNotUndoing(db: Db, agent: string, { id, place, from, to }: HandEdit): Promise<void> {
  const last = await db
    .selectFrom("changes")
    .innerJoin("revisions", "revisions.sequence", "changes.sequence")
    .select(["old_version", "hash", "agent_id", "intent", "time"])
    .where("symbol_id", "=", id)
    .where("new_version", from === null ? "is" : "=", from)
    .orderBy("changes.sequence", "desc")
    .limit(1)
    .executeTakeFirst();
  if (!last || last.old_version !== to || last.agent_id === agent) return;
  if (to === null && (Date.now() - Date.parse(last.time) > JUST_ADDED_MS || (await lastSeen(db, agent, [id])).has(id)))
    return;
  const address = addressOf(place);
  throw new CosmError(
    "stale",
    `This would undo the change that ${last.agent_id} made to ${address} in ${brief(last.hash)} (${JSON.stringify(last.intent)})`,
    `If an editor saved an old copy, take the change back with: cosm restore ${shellWord(address)}. If it is meant, add --revert.`,
    { address, revision: last.hash, agent_id: last.agent_id },
  );
}
