// What a route is, and what it is given. A route that does not say who may call it cannot be written.
import type { Context } from "hono";
import type * as z from "zod";
import type { Level, Session } from "../model/access.ts";
import type { CosmError } from "../model/errors.ts";
import type { Store } from "../store/store.ts";
import type { Neighbourhood } from "../universe/links/index.ts";
import type { Directory } from "../universe/molecules/district.ts";
import type { Universe } from "../universe/universe.ts";

/** Whoever presented a valid token. */
export interface Caller {
  /** The token's label, for logs. */
  label: string;
  /** May do anything in any universe, and manage tokens. */
  isAdmin: boolean;
  may(universe: string, level: Level): boolean;
  /** The name to act under: the one asked for, or the token's own if none is. Throws `forbidden` for one it may not use. */
  agent(asked?: string): string;
  mayActAs(agent: string): boolean;
  session: Session;
}

/** A universe that the server keeps open, and shares between requests. Nobody else closes it. */
export interface Hosted {
  name: string;
  universe: Universe;
  store: Store;
}

/** The universes of a server. It checks nobody's access. */
export interface Hub {
  names(): Promise<string[]>;
  find(name: string): Promise<Hosted | undefined>;
  /** Makes an empty store that has no name yet, for an upload. Any server of the depot can go on with it. */
  stage(owner: string): Promise<string>;
  /** Throws `not_found` unless `owner` staged it. */
  staged(id: string, owner: string): Promise<Store>;
  /** Names a staged store, which makes it a universe. Throws `exists` if the name is another's. */
  publish(id: string, name: string): Promise<Hosted>;
  discard(id: string): Promise<void>;
  /** Takes its name away. Its data is kept for some days, in which it can be restored. */
  remove(name: string): Promise<void>;
  /** Absent where there can be only one universe. */
  links?: Omit<Neighbourhood, "find"> & Directory;
}

export interface Call {
  http: Context;
  hub: Hub;
  caller: Caller;
  /**
   * Aborts, with a `CosmError` as its reason, when the client goes, the server stops or the caller's access ends.
   * For a request that waits or streams.
   */
  interrupted(): AbortSignal;
  /** For a protocol that tells of failures in its own way: logs this one, and gives what the client may know of it. */
  refused(thrown: unknown): CosmError;
  /** Adds facts to this request's line in the log and, unless it only reads, in the audit log. A GET only reads. */
  note(
    facts: { action?: string; agent?: string; universe?: string; readOnly?: boolean } & Record<string, unknown>,
  ): void;
}

/**
 * For a route whose path has `{universe}`, the name with its slash percent-encoded. Its `universe` acts for the caller:
 * see guarded-universe.ts.
 */
export interface UniverseCall extends Call, Hosted {
  /** Throws `forbidden` unless the caller has this much access, for a request that needs more than its route does. */
  require(level: Level): void;
}

interface Described {
  method: "get" | "post" | "put" | "delete";
  /** As OpenAPI writes it: `/api/universes/{universe}/events`. */
  path: string;
  summary: string;
  /** Schemas of a JSON body and answer. */
  input?: z.ZodType;
  output?: z.ZodType;
  query?: z.ZodObject;
  headers?: z.ZodObject;
  /** The media type of an answer that is not JSON. */
  produces?: string;
  /** Left out of the OpenAPI document: a page, or a protocol of its own. */
  isUnlisted?: true;
}

type Handler<Given> = (call: Given) => Promise<Response> | Response;

/** A handler throws a `CosmError` to refuse. It reaches the client as `{"error": {code, message, hint, details}}`. */
export type Route = Described &
  (
    | { access: "public"; handle: Handler<Pick<Call, "http">> }
    | { access: "token" | "server-admin"; handle: Handler<Call> }
    /** To a caller who may not read it, the universe does not exist. */
    | { access: Level; handle: Handler<UniverseCall> }
  );
