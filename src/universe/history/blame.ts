import { diffArrays } from "diff";
import { addressOf, type Place } from "../../model/code.ts";
import { groupBy } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { linesOf } from "../../model/text.ts";
import { ancestors } from "../../store/ancestry.ts";
import { readRevision, type StoredRevision } from "../../store/revisions.ts";
import { Code, type Located, type Position, placeOf } from "../position.ts";
import { whyUnparsed } from "../queries.ts";
import { sightingsOf } from "../sightings.ts";
import type { BlameEntry } from "../universe.ts";
import { changesTo } from "./changes.ts";
import { describeRevisions, historyOf } from "./log.ts";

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
  const bySequence = groupBy(await changesTo(db, ids), ({ sequence }) => sequence);
  const last = new Map<string, StoredRevision>();
  // Where a conflict was settled for one side, the newest change may be the one that was thrown away.
  const wrote = new Map<string, StoredRevision>();
  let first = head;
  for await (const revision of ancestors(db, head)) {
    for (const { symbol_id, op, new_version } of bySequence.get(revision.sequence) ?? []) {
      if (op === "renumbered") continue;
      if (!last.has(symbol_id)) last.set(symbol_id, revision);
      if (!wrote.has(`${symbol_id} ${new_version}`)) wrote.set(`${symbol_id} ${new_version}`, revision);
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

const textLines = (located: Located | undefined): string[] =>
  located
    ? linesOf(located.document.text.slice(located.symbol.start, located.symbol.end)).map((line) =>
        line.replace(/[\r\n]+$/, ""),
      )
    : [];

/** For each line of `lines`, the index of the same line in `other`, if it is there. Indentation is not authorship. */
function align(lines: string[], other: string[]): (number | undefined)[] {
  let next = 0;
  return diffArrays(
    lines.map((line) => line.trim()),
    other.map((line) => line.trim()),
  ).flatMap(({ added, removed, count }) => {
    const start = next;
    if (!removed) next += count;
    return added ? [] : Array.from({ length: count }, (_, at) => (removed ? undefined : start + at));
  });
}

async function blameLines(position: Position, located: Located): Promise<Blamed[]> {
  const { snapshot, disk, recorded } = position;
  const lines = textLines(located);
  const ids = (await sightingsOf(disk, located)).map(({ id }) => id);
  const places: Place[] = [placeOf(located)];
  // The symbol has had each of these addresses; in any one revision it is at the one that carries its id.
  const linesAt = async (code: Code): Promise<string[]> => {
    for (const place of places) {
      const found = await code.at(place);
      if (found && (await code.identities.idIn(found.document, found.symbol)) === ids[0]) return textLines(found);
    }
    return [];
  };
  const open = align(lines, await linesAt(recorded)).map((index) => index !== undefined);
  const authors: (StoredRevision | undefined)[] = [];
  for await (const { revision, rows } of historyOf(position, ids, true)) {
    if (!open.includes(true)) break;
    for (const row of rows)
      if (row.symbol_id === ids[0] && row.old_path !== null)
        places.push({ path: row.old_path, name: row.old_name ?? "" });
    const then = await linesAt(Code.of(snapshot, revision));
    const inherited: (number | undefined)[][] = [];
    for (const parent of revision.parents)
      inherited.push(align(then, await linesAt(Code.of(snapshot, await readRevision(snapshot.db, parent)))));
    for (const [at, index] of align(lines, then).entries()) {
      if (!open[at] || index === undefined || inherited.some((parent) => parent[index] !== undefined)) continue;
      authors[at] = revision;
      open[at] = false;
    }
  }
  const address = addressOf(placeOf(located));
  return lines.map((text, at) => ({ address, line: located.symbol.startLine + at, text, revision: authors[at] }));
}
