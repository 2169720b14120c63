// Asking a server about a token, a universe, or a request that was cut short.
import { CosmError } from "../model/errors.ts";
import { userName } from "../model/user-name.ts";
import type { Receipt } from "../universe/requests.ts";
import { type Address, isUrl, serverOf, universePath } from "./address.ts";
import { decode } from "./codec.ts";
import { Connection, type RemoteOptions } from "./connection.ts";
import type { Bearer, Standing } from "./protocol.ts";

export async function connected<Result>(
  server: string,
  options: RemoteOptions,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const connection = new Connection(server, options);
  return work(connection).finally(() => connection.close());
}

/** The name that cosm falls back on when nobody gives one. */
export const fallbackName = (): string | undefined => (process.env.COSM_AGENT ? undefined : userName());

/** Who a token is. It throws for one that the server does not take. */
export function bearerOf(server: string, token?: string): Promise<Bearer> {
  return connected(server, { token }, async (connection) => {
    return decode(await connection.send("/api/protocol", { method: "GET" })) as Bearer;
  });
}

/** The name that the server at `url` knows `agent` by, for a program that looks for it in answers. */
export async function actingName(url: string | undefined, agent: string): Promise<string> {
  if (url === undefined || !isUrl(url) || agent !== fallbackName()) return agent;
  const bearer = await bearerOf(serverOf(url));
  return bearer.isAdmin ? agent : bearer.agent;
}

export async function standingAt(connection: Connection, address: Address): Promise<Standing> {
  return decode(await connection.send(`${universePath(address)}/standing`, { method: "GET" })) as Standing;
}

/** Gives a write's receipt or, if it has not been applied, sees to it that it never will be. */
export function withdrawRequest(
  connection: Connection,
  address: Address,
  requestId: string,
): Promise<Receipt | undefined> {
  return connection.call(`${universePath(address)}/withdraw`, { requestId });
}

/** Undefined where the server has no universe of that name that the token may read. */
export function findStanding(connection: Connection, address: Address): Promise<Standing | undefined> {
  return standingAt(connection, address).catch((error) =>
    error instanceof CosmError && ["not_found", "no_universe"].includes(error.code) ? undefined : Promise.reject(error),
  );
}
