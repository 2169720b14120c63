// The other universes of a server, as molecules reach them. An event is read by all who may read its universe, and cannot
// be edited for each, so it names another universe only by id. The name is added for callers who may read that one.
import { CosmError } from "../../model/errors.ts";
import type { MoleculeRequests } from "./index.ts";

export interface Directory {
  idOf(name: string): Promise<string | undefined>;
  nameOf(id: string): Promise<string | undefined>;
  /** In either direction. */
  linkedTo(name: string): Promise<string[]>;
}

export interface Site {
  name: string;
  /** The server's own: it checks nobody's access. */
  universe: MoleculeRequests & { info(): Promise<{ trunk: string }> };
}

/** Only `mayRead` knows the caller. What the rest give must not reach them unless it says so. */
export interface District extends Directory {
  open(name: string): Promise<Site | undefined>;
  mayRead(name: string): boolean;
}

export async function siteWithId(district: District, id: string): Promise<Site | undefined> {
  const name = await district.nameOf(id);
  return name === undefined ? undefined : district.open(name);
}

/** A hidden universe is refused in the same words as a missing one. */
export async function linkedSite(district: District, home: Site, name: string): Promise<Site & { id: string }> {
  const isLinked = district.mayRead(name) && (await district.linkedTo(home.name)).includes(name);
  const [site, id] = isLinked ? [await district.open(name), await district.idOf(name)] : [];
  if (site && id) return { ...site, id };
  const hint = `It must be on this server, yours to read, and linked: cosm link ${name}`;
  throw new CosmError("not_found", `${home.name} has no link with a universe named ${name}`, hint);
}
