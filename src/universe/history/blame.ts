import { addressOf } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import type { StoredRevision } from "../../store/revisions.ts";
import { type Located, type Position, placeOf } from "../position.ts";
import { whyUnparsed } from "../queries.ts";
import type { BlameEntry } from "../universe.ts";
import { authorsOfLines, textLines } from "./blame-lines.ts";
import { describeRevisions } from "./log.ts";
import { storyOf } from "./walk.ts";

type Blamed = Omit<BlameEntry, "revision"> & { revision?: StoredRevision };

/** For a file, the revision that last changed each symbol; for a symbol, the one that wrote each line. */
export async function blame(position: Position, query: string): Promise<BlameEntry[]> {
  const place = await position.disk.findPlace(query);
  const located = place.name === "" ? undefined : await position.disk.at(place);
  const entries = located ? await blameLines(position, located) : await blameSymbols(position, place.path);
  const revisions = await describeRevisions(position.snapshot.db, [
    ...new Set(entries.flatMap(({ revision }) => revision ?? [])),
  ]);
  const byHash = new Map(revisions.map((revision) => [revision.revision, revision]));
  return entries.map((entry) => ({ ...entry, revision: byHash.get(entry.revision?.hash ?? "") }));
}

async function blameSymbols(
  { snapshot: { db }, disk, recorded, revision: head }: Position,
  path: string,
): Promise<Blamed[]> {
  const document = await disk.document(path);
  if (!document)
    throw new CosmError(
      "invalid",
      `${path} has no symbols: ${await whyUnparsed(disk, path)}`,
      "List its revisions: cosm log PATH",
    );
  const ids = await Promise.all(document.outline.symbols.map((symbol) => disk.identities.idIn(document, symbol)));
  const last = new Map<string, StoredRevision>();
  // Where a conflict was settled for one side, the newest change may be the one that was thrown away.
  const wrote = new Map<string, StoredRevision>();
  let first = head;
  for await (const { revision, rows, absorbedBy } of storyOf(db, head, ids)) {
    for (const { symbol_id, op, old_version, new_version } of rows) {
      if (op === "renumbered" || (op === "moved" && old_version === new_version)) continue;
      if (!last.has(symbol_id)) last.set(symbol_id, revision);
      // What a commit absorbed was written by the revision, not by the commit.
      const key = `${symbol_id} ${new_version}`;
      if ((wrote.get(key) ?? absorbedBy) === absorbedBy) wrote.set(key, revision);
    }
    first = revision;
  }
  return Promise.all(
    document.outline.symbols.map(async (symbol, at) => {
      const place = placeOf({ document, symbol });
      const isRecorded = (await recorded.at(place))?.symbol.version === symbol.version;
      return {
        address: addressOf(place),
        line: symbol.startLine,
        revision: isRecorded
          ? (wrote.get(`${ids[at]} ${symbol.version}`) ?? last.get(ids[at] ?? "") ?? first)
          : undefined,
      };
    }),
  );
}

async function blameLines(position: Position, located: Located): Promise<Blamed[]> {
  const authors = await authorsOfLines(position, located);
  const address = addressOf(placeOf(located));
  return textLines(located).map((text, at) => ({
    address,
    line: located.symbol.startLine + at,
    text,
    revision: authors[at],
  }));
}
