// Copying all that a server stores, between any two engines: a backup, a restore, or a move to PostgreSQL.
import { chunksOf } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { readPages, writePage } from "../store/copy.ts";
import type { Catalog, Depot } from "../store/depot.ts";
import type { CatalogTables } from "../store/tables/catalog.ts";
import { fsck } from "../universe/care/fsck.ts";

const ROWS_PER_INSERT = 500;

type Small = Exclude<keyof CatalogTables, "audit">;

export interface Copied {
  universes: string[];
  tokens: number;
  /** What `fsck` finds wrong with the copies, and so with what they were made from. */
  problems: { universe: string; message: string }[];
}

async function assertEmpty(catalog: Catalog): Promise<void> {
  for (const table of ["tokens", "universes"] as const) {
    if ((await catalog.selectFrom(table).select("id").limit(1).execute()).length === 0) continue;
    const hint = "Give a new folder or an empty database: a copy never writes over anything.";
    throw new CosmError("exists", "The place to copy to holds a server's data already", hint);
  }
}

async function copyStore(from: Depot, to: Depot, id: string): Promise<string[]> {
  // The catalog there is empty, so this can only be left over from a copy that was cut short.
  await to.dropStore(id);
  const target = await to.createStore(id);
  try {
    const source = await from.openStore(id);
    await readPages(source, (page) => writePage(target, page)).finally(() => source.close());
    return (await fsck(target, { skipIndex: true })).problems.map(({ message }) => message);
  } finally {
    await target.close();
  }
}

async function copyAudit(from: Depot, catalog: Catalog): Promise<void> {
  for (let after = 0; ; ) {
    const rows = await from.read((source) =>
      source.selectFrom("audit").selectAll().where("id", ">", after).orderBy("id").limit(ROWS_PER_INSERT).execute(),
    );
    if (rows.length > 0) await catalog.insertInto("audit").values(rows).execute();
    if (rows.length < ROWS_PER_INSERT) return;
    after = rows.at(-1)?.id ?? after;
  }
}

/**
 * Servers may go on working on `from`: each universe is copied as it was at one instant. The catalog is written last
 * and whole, so a copy that was cut short names no universe, and can be run again.
 */
export async function copyDepot(from: Depot, to: Depot): Promise<Copied> {
  const { rows, tokens, links } = await from.read(async (catalog) => ({
    rows: await catalog.selectFrom("universes").selectAll().orderBy("created_at").execute(),
    tokens: await catalog.selectFrom("tokens").selectAll().execute(),
    links: await catalog.selectFrom("links").selectAll().execute(),
  }));
  if (tokens.length === 0)
    throw new CosmError("not_found", "No server has ever run on the place to copy from", "Check it for a slip.");
  await to.read(assertEmpty);
  const universes = rows.flatMap(({ name, ...row }) => (name === null ? [] : [{ name, ...row }]));
  const problems: Copied["problems"] = [];
  for (const { id, name } of universes)
    for (const message of await copyStore(from, to, id)) problems.push({ universe: name, message });
  const ids = new Set(universes.map(({ id }) => id));
  // Its type makes a new table of the catalog an error here, until it is copied too.
  const tables: { [Name in Small]: CatalogTables[Name][] } = {
    universes,
    tokens,
    links: links.filter(({ user_id, used_id }) => ids.has(user_id) && ids.has(used_id)),
  };
  await to.write(async (catalog) => {
    await assertEmpty(catalog);
    for (const table of Object.keys(tables) as Small[])
      for (const some of chunksOf<CatalogTables[Small]>(tables[table], ROWS_PER_INSERT))
        await catalog.insertInto(table).values(some).execute();
    await copyAudit(from, catalog);
  });
  return { universes: universes.map(({ name }) => name), tokens: tokens.length, problems };
}
