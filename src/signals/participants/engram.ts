// An Engram is memory over the bus.
import { CosmError } from "../../model/errors.ts";
import type { EngramStore } from "../engrams/store.ts";
import { checkName } from "./names.ts";

export interface EngramSpec {
  id: string;
  /** "memory" (the default), "sqlite:FILE", "postgres://…", or a store of your own. */
  store?: string | EngramStore;
  /** "keyvalue" by default. */
  kind?: string;
  version?: string;
}

export interface Engram extends EngramSpec {
  readonly role: "engram";
  open(): Promise<EngramStore>;
}

function openerOf({ id, store = "memory" }: EngramSpec): Engram["open"] {
  if (typeof store !== "string") return async () => store;
  if (store === "memory") return async () => (await import("../engrams/memory.ts")).openMemoryStore();
  const [, file] = /^sqlite:(.+)$/s.exec(store) ?? [];
  if (file) return async () => (await import("../engrams/sqlite.ts")).openSqliteStore(file, id);
  if (/^postgres(ql)?:\/\//.test(store)) {
    return async () => (await import("../engrams/postgres.ts")).openPostgresStore(store, id);
  }
  // The text is not quoted, as it may hold a password.
  const hint = 'Use "memory", "sqlite:FILE" or "postgres://USER:PASSWORD@HOST/DATABASE".';
  throw new CosmError("invalid", `The engram ${id} names no kind of store`, hint);
}

export function engram(spec: EngramSpec): Engram {
  checkName("an engram's id", spec.id);
  return { ...spec, role: "engram", open: openerOf(spec) };
}
