// The links between a server's universes. They are kept in the catalog, where no reader of one universe can see the
// name of another, and by id, so that a name which is used again does not inherit them.
import { UNIVERSE_NAME } from "../model/access.ts";
import type { Catalog, Depot } from "../store/depot.ts";
import type { Neighbourhood } from "../universe/links/index.ts";
import type { Directory, District } from "../universe/molecules/district.ts";
import type { Call } from "./route.ts";

type LinkTable = Omit<Neighbourhood, "find"> & Directory;

async function across(catalog: Catalog, name: string, from: "user" | "used"): Promise<string[]> {
  const rows = await catalog
    .selectFrom("links")
    .innerJoin("universes as here", "here.id", `links.${from}_id`)
    .innerJoin("universes as there", "there.id", from === "user" ? "links.used_id" : "links.user_id")
    .select("there.name")
    .where("here.name", "=", name)
    .execute();
  return rows.flatMap((row) => row.name ?? []).sort();
}

export function linkTable(depot: Depot): LinkTable {
  const lookUp = (wanted: "id" | "name", given: "id" | "name", value: string): Promise<string | undefined> =>
    depot.read(async (catalog) => {
      if (!UNIVERSE_NAME.test(value)) return undefined;
      const row = await catalog.selectFrom("universes").selectAll().where(given, "=", value).executeTakeFirst();
      return row?.[wanted] ?? undefined;
    });
  return {
    idOf: (name) => lookUp("id", "name", name),
    nameOf: (id) => lookUp("name", "id", id),
    linkedTo: (name) =>
      depot.read(async (catalog) => [
        ...(await across(catalog, name, "user")),
        ...(await across(catalog, name, "used")),
      ]),
    usersOf: (name) => depot.read((catalog) => across(catalog, name, "used")),
    usedBy: (name) => depot.read((catalog) => across(catalog, name, "user")),
    setLink: (user, used, isLinked) =>
      depot.write(async (catalog) => {
        const rows = await catalog.selectFrom("universes").selectAll().where("name", "in", [user, used]).execute();
        const [user_id, used_id] = [user, used].map((name) => rows.find((row) => row.name === name)?.id);
        if (!user_id || !used_id) return;
        await catalog.deleteFrom("links").where("user_id", "=", user_id).where("used_id", "=", used_id).execute();
        if (isLinked) await catalog.insertInto("links").values({ user_id, used_id }).execute();
      }),
  };
}

export function neighbourhoodOf({ caller, hub }: Call, links: LinkTable): Neighbourhood {
  const isReadable = (name: string): boolean => caller.may(name, "read");
  return {
    find: async (name) => (isReadable(name) ? hub.find(name) : undefined),
    usersOf: async (name) => (await links.usersOf(name)).filter(isReadable),
    usedBy: async (name) => (await links.usedBy(name)).filter(isReadable),
    setLink: links.setLink,
  };
}

export function districtOf({ caller, hub }: Call, { idOf, nameOf, linkedTo }: Directory): District {
  return { idOf, nameOf, linkedTo, open: (name) => hub.find(name), mayRead: (name) => caller.may(name, "read") };
}
