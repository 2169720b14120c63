// The universes in the catalog: their names, and their coming and going.
import { randomBytes } from "node:crypto";
import type { UpdateObject } from "kysely";
import { assertUniverseName, UNIVERSE_NAME } from "../model/access.ts";
import { CosmError } from "../model/errors.ts";
import type { Catalog, Depot } from "../store/depot.ts";
import type { CatalogTables } from "../store/tables/catalog.ts";
import { noUniverseError } from "./failures.ts";
import { Fresh } from "./fresh.ts";
import { DAY_MS, HOUR_MS, type Limits, timeIn } from "./limits.ts";
import { linkTable } from "./links.ts";
import { type OpenStore, OpenUniverses } from "./open-universes.ts";
import type { Hosted, Hub } from "./route.ts";

type Row = CatalogTables["universes"];

/** A hub for one request. What it has given stays open until it is released. */
export interface LentHub extends Hub {
  release(): Promise<void>;
}

/** A `drop_at` that sorts before any time. It is committed before a store is dropped, so no clock decides a race. */
const DOOMED = "0";

async function rowWith(catalog: Catalog, column: "id" | "name", value: string): Promise<Row | undefined> {
  if (!UNIVERSE_NAME.test(value)) return undefined;
  return catalog.selectFrom("universes").selectAll().where(column, "=", value).executeTakeFirst();
}

async function update(catalog: Catalog, id: string, set: UpdateObject<CatalogTables, "universes">): Promise<void> {
  await catalog.updateTable("universes").set(set).where("id", "=", id).execute();
}

async function giveName(catalog: Catalog, id: string, name: string): Promise<void> {
  assertUniverseName(name);
  if (await rowWith(catalog, "name", name))
    throw new CosmError("exists", `A universe named ${name} exists`, "Choose another name.");
  await update(catalog, id, { name, former_name: null, drop_at: null });
}

const isUpload = (row: Row | undefined): row is Row =>
  row?.name === null && row.former_name === null && row.drop_at !== DOOMED;

const noUploadError = (): CosmError =>
  new CosmError("not_found", "No such upload: it was finished, given up or too slow", "Push again.");

export class Universes {
  readonly open: OpenUniverses;
  private readonly depot: Depot;
  private readonly limits: Limits;
  private readonly named: Fresh<Row>;

  constructor(depot: Depot, limits: Limits) {
    this.depot = depot;
    this.limits = limits;
    this.open = new OpenUniverses(depot, limits.openUniverses);
    this.named = new Fresh((name) => depot.read((catalog) => rowWith(catalog, "name", name)));
  }

  lend(): LentHub {
    const taken = new Map<string, OpenStore>();
    let isReleased = false;
    const take = (id: string, isNew = false): OpenStore => {
      if (isReleased) throw new CosmError("internal", "A hub was used after its request", "Take one for each request.");
      const one = taken.get(id) ?? this.open.take(id, isNew);
      taken.set(id, one);
      return one;
    };
    const hosted = async (id: string, name: string): Promise<Hosted> => {
      const one = take(id);
      return { name, store: await one.store, universe: await one.universe() };
    };
    return {
      names: async () => (await this.rows()).flatMap(({ name }) => name ?? []).sort(),
      find: async (name) => {
        const row = await this.named.get(name);
        return row && hosted(row.id, name);
      },
      stage: async (owner) => {
        const id = await this.noteUpload(owner);
        await take(id, true).store;
        return id;
      },
      staged: async (id, owner) => {
        const row = await this.depot.read((catalog) => rowWith(catalog, "id", id));
        if (!isUpload(row) || row.created_by !== owner) throw noUploadError();
        return take(id).store;
      },
      publish: async (id, name) => {
        await this.publish(id, name);
        return hosted(id, name);
      },
      discard: (id) => this.drop(id, isUpload),
      remove: (name) => this.remove(name),
      links: linkTable(this.depot),
      release: () => {
        isReleased = true;
        return this.open.release([...taken.values()]);
      },
    };
  }

  /** The deleted universes that can still be restored. */
  async deleted(): Promise<{ id: string; name: string; kept_until: string }[]> {
    return (await this.rows()).flatMap(({ id, former_name: name, drop_at: until }) =>
      name === null || until === null || until === DOOMED ? [] : [{ id, name, kept_until: until }],
    );
  }

  /** Gives the name that it has again. */
  restore(id: string, name?: string): Promise<string> {
    return this.depot.write(async (catalog) => {
      const row = await rowWith(catalog, "id", id);
      if (!row?.former_name || row.drop_at === DOOMED)
        throw new CosmError("not_found", "No deleted universe has that id", "See: topocosm universe list --deleted");
      await giveName(catalog, id, name ?? row.former_name);
      return name ?? row.former_name;
    });
  }

  /** Drops abandoned uploads, and deleted universes whose time is up. Any number of servers may do so at once. */
  async sweep(): Promise<void> {
    const isDue = (row?: Row): boolean => row?.name === null && row.drop_at !== null && row.drop_at <= timeIn(0);
    for (const { id } of (await this.rows()).filter(isDue)) await this.drop(id, isDue);
  }

  private rows(): Promise<Row[]> {
    return this.depot.read((catalog) => catalog.selectFrom("universes").selectAll().orderBy("created_at").execute());
  }

  /** The row comes before the store, so that a crash between them leaves nothing that the sweep cannot find. */
  private async noteUpload(owner: string): Promise<string> {
    const id = `u${randomBytes(10).toString("hex")}`;
    const row = { id, created_at: timeIn(0), created_by: owner, drop_at: timeIn(this.limits.uploadHours * HOUR_MS) };
    await this.depot.write((catalog) => catalog.insertInto("universes").values(row).execute());
    return id;
  }

  private async publish(id: string, name: string): Promise<void> {
    await this.depot.write(async (catalog) => {
      const row = await rowWith(catalog, "id", id);
      if (row?.name === name) return;
      if (!isUpload(row)) throw noUploadError();
      await giveName(catalog, id, name);
    });
    this.named.expire();
  }

  private async remove(name: string): Promise<void> {
    await this.depot.write(async (catalog) => {
      const row = await rowWith(catalog, "name", name);
      if (!row) throw noUniverseError(name);
      await update(catalog, row.id, {
        name: null,
        former_name: name,
        drop_at: timeIn(this.limits.deletedDays * DAY_MS),
      });
    });
    this.named.expire();
  }

  private async drop(id: string, mayGo: (row?: Row) => boolean): Promise<void> {
    const isDoomed = await this.depot.write(async (catalog) => {
      if (!mayGo(await rowWith(catalog, "id", id))) return false;
      await update(catalog, id, { drop_at: DOOMED });
      return true;
    });
    if (!isDoomed) return;
    await this.open.close(id);
    await this.depot.dropStore(id);
    await this.depot.write(async (catalog) => {
      for (const end of ["user_id", "used_id"] as const)
        await catalog.deleteFrom("links").where(end, "=", id).execute();
      await catalog.deleteFrom("universes").where("id", "=", id).execute();
    });
  }
}
