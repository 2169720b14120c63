// A symbol's revisions, and its text in each.
import { asCosmError } from "../model/errors.ts";
import { textOf } from "../model/text.ts";
import type { OpenFile, Subject } from "./editor.ts";
import type { History, HistoryEntry, PastVersion } from "./protocol.ts";
import { placeAt, withoutBom } from "./source.ts";

const MOST_REVISIONS = 200;

export async function historyOf({ uri, workspace, address: target }: Subject): Promise<History> {
  const revisions = await workspace.universe.log({ ...(await workspace.query()), target, limit: MOST_REVISIONS + 1 });
  const entries: HistoryEntry[] = [];
  let address = target;
  for (const { revision, parents, agent_id, intent, time, model, changes } of revisions.slice(0, MOST_REVISIONS)) {
    const own = changes?.find((change) => (change.address ?? change.path) === address);
    const after = own?.op === "removed" ? undefined : { uri, revision, address };
    address = own?.from ?? address;
    const before = own?.op === "added" || !parents[0] ? undefined : { uri, revision: parents[0], address };
    entries.push({ revision, agent: agent_id, intent, time, model, before, after });
  }
  const symbol = placeAt(target).name || undefined;
  return { target: { uri, symbol }, address: target, entries, hasMore: revisions.length > MOST_REVISIONS };
}

/** Not through `show`, which would resolve every file in which that revision differs from the trunk. */
export async function pastSource({ workspace }: OpenFile, { revision, address }: PastVersion): Promise<string> {
  const { universe } = workspace;
  const { path, name } = placeAt(address);
  // The parent of a commit from git may not have been imported.
  const known = await universe.revisionOf({ revision }).catch((error) => {
    if (asCosmError(error).code !== "not_found") throw error;
  });
  const file = known && (await universe.listFiles({ revision: known })).find((one) => one.path === path);
  const [bytes] = file ? await universe.readContents({ hashes: [file.hash] }) : [];
  const source = await workspace.source(path, withoutBom((bytes && textOf(bytes)) ?? ""));
  if (name === "") return source.text;
  const symbol = await source.named(name);
  return symbol ? `${source.text.slice(symbol.start, symbol.end)}\n` : "";
}
