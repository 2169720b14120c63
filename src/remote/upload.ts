// Sending a local universe to a server: the whole of it, or the revisions that the server lacks.
import { batchesBySize, chunksOf } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { brief } from "../model/text.ts";
import type { Page } from "../store/copy.ts";
import { MIGRATIONS } from "../store/migrations.ts";
import { newestFirst, type StoredRevision } from "../store/revisions.ts";
import type { Snapshot } from "../universe/snapshot.ts";
import type { Departing } from "../universe/transfer/departure.ts";
import { type Mark, markOf } from "../universe/transfer/origin.ts";
import { contentsOf, type Parcel, parcelOf } from "../universe/transfer/revisions.ts";
import type { Universe } from "../universe/universe.ts";
import { type Address, universePath } from "./address.ts";
import type { Connection } from "./connection.ts";
import type { Standing } from "./protocol.ts";
import { fallbackName } from "./standing.ts";

const REVISIONS_PER_QUESTION = 2000;
const REVISIONS_PER_REQUEST = 100;

/** The universe has its name only once all of it has arrived and been checked. */
export async function uploadWhole(
  connection: Connection,
  { name }: Address,
  { eachPage }: Departing,
  prepare: (page: Page) => Page,
): Promise<Standing> {
  const { id } = await connection.call<{ id: string }>("/api/uploads", { name, format: MIGRATIONS.length });
  const upload = `/api/uploads/${id}`;
  try {
    await eachPage((page) => connection.call(`${upload}/pages`, prepare(page)));
    return await connection.call(`${upload}/publish`, { name }, { isChange: true, isSlow: true });
  } catch (error) {
    await connection.discard(id);
    throw error;
  }
}

function compare(
  connection: Connection,
  address: Address,
  question: object,
): Promise<{ known: string[]; mark?: Mark }> {
  return connection.call(`${universePath(address)}/compare`, { revisions: [], ...question });
}

/** Whether the server's universe has been through every operation of this one's. */
export async function hasSeenAll(connection: Connection, address: Address, { db }: Snapshot): Promise<boolean> {
  const own = await markOf(db);
  return (await compare(connection, address, { operation: own?.id })).mark?.digest === own?.digest;
}

/** Of `heads` and all before them, those that the server lacks, parents first; and whether it has any. */
export async function lackedRevisions(
  connection: Connection,
  address: Address,
  { db }: Snapshot,
  heads: readonly string[],
): Promise<{ lacked: StoredRevision[]; isRelated: boolean }> {
  const wanted = new Set(heads);
  const reached: StoredRevision[] = [];
  for await (const revision of newestFirst(db)) {
    if (!wanted.has(revision.hash)) continue;
    for (const parent of revision.parents) wanted.add(parent);
    reached.push(revision);
  }
  const known = new Set<string>();
  for (const some of chunksOf(reached, REVISIONS_PER_QUESTION)) {
    const revisions = some.map(({ hash }) => hash).filter((hash) => !known.has(hash));
    if (revisions.length > 0)
      for (const hash of (await compare(connection, address, { revisions })).known) known.add(hash);
    // Whoever has a revision has its parents.
    for (const { hash, parents } of some) if (known.has(hash)) for (const parent of parents) known.add(parent);
  }
  return { lacked: reached.filter(({ hash }) => !known.has(hash)).reverse(), isRelated: known.size > 0 };
}

export async function uploadRevisions(
  { connection, address, remote }: { connection: Connection; address: Address; remote: Universe },
  snapshot: Snapshot,
  revisions: readonly StoredRevision[],
): Promise<void> {
  const imported = revisions.find(({ gitHash }) => gitHash);
  if (imported) {
    const message = `${address.url} lacks git's commit ${brief(imported.gitHash ?? "")}, which was imported here`;
    throw new CosmError("invalid", message, `Send git's commits first, with git: git push cosm::${address.url} BRANCH`);
  }
  for (const some of chunksOf(revisions, REVISIONS_PER_REQUEST)) {
    const parcels: Parcel[] = [];
    for (const revision of some) parcels.push(await parcelOf(snapshot, revision));
    const paths = new Map(parcels.flatMap(contentsOf).map(({ hash, path }) => [hash, path]));
    const sizes = await snapshot.contents.sizes([...paths.keys()]);
    for (const hashes of batchesBySize(paths.keys(), (hash) => sizes.get(hash) ?? 0)) {
      const contents = [...(await snapshot.contents.readAll(hashes))];
      await remote.storeContents({ files: contents.map(([hash, bytes]) => ({ path: paths.get(hash) ?? "", bytes })) });
    }
    await connection.call(`${universePath(address)}/revisions`, { parcels, unnamed: fallbackName() });
  }
}
