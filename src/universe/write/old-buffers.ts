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

const MOST_CHANGES = 100;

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
  const history = await db
    .selectFrom("changes")
    .innerJoin("revisions", "revisions.sequence", "changes.sequence")
    .select(["old_version", "new_version", "hash", "agent_id", "intent", "time"])
    .where("symbol_id", "=", id)
    // A git commit of agents' revisions repeats their changes under the committer's name.
    .where("hash", "not in", db.selectFrom("absorptions").select("mirror"))
    .orderBy("changes.sequence", "desc")
    .limit(MOST_CHANGES)
    .execute();
  // Back from the present version, through the changes that other agents made since this one's last.
  const undone: typeof history = [];
  for (const change of history) {
    if (change.new_version !== (undone.length > 0 ? undone.at(-1)?.old_version : from)) continue;
    if (change.agent_id === agent) return;
    undone.push(change);
    if (change.old_version === to) break;
  }
  const [last, first] = [undone[0], undone.at(-1)];
  if (!last || first?.old_version !== to) return;
  if (to === null && (Date.now() - Date.parse(first.time) > JUST_ADDED_MS || (await lastSeen(db, agent, [id])).has(id)))
    return;
  const address = addressOf(place);
  throw new CosmError(
    "stale",
    `This would undo the change that ${last.agent_id} made to ${address} in ${brief(last.hash)} (${JSON.stringify(last.intent)})`,
    `If an editor saved an old copy, take the change back with: cosm restore ${shellWord(address)}. If it is meant, add --revert.`,
    { address, revision: last.hash, agent_id: last.agent_id },
  );
}
