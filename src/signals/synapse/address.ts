// The URL of a bus. `URL` cannot read it, since NATS and Kafka take several servers with commas between them.
import { CosmError } from "../../model/errors.ts";
import { DEFAULT_HOST } from "./settings.ts";

export interface Server {
  host: string;
  port: number | undefined;
}

export interface Address {
  scheme: string;
  /** All between the credentials and the query. */
  location: string;
  servers: [Server, ...Server[]];
  username: string | undefined;
  password: string | undefined;
  query: URLSearchParams;
  /** With no credentials, for messages. */
  shown: string;
}

const PARTS = /^([a-z][a-z+]*):\/\/(?:(.*)@)?([^?@]*?)\/?(?:\?([^@]*))?$/i;

/** The URL is never quoted: one that cannot be read may have its password anywhere. */
export function badUrlError(fault: string): CosmError {
  const hint = "Give memory://, cosmo://HOST:PORT, nats://HOST:PORT or kafka://HOST:PORT.";
  return new CosmError("usage", `The URL of the bus ${fault}`, hint);
}

function serverOf(text: string): Server {
  const [, bracketed, name, port] = /^(?:\[([\da-f:.]+)\]|([\w.-]*))(?::(\d+))?$/i.exec(text) ?? [];
  const host = bracketed ?? name;
  if (host === undefined || Number(port) > 65_535) throw badUrlError("has a host or port that cannot be read");
  return { host: host || DEFAULT_HOST, port: port === undefined ? undefined : Number(port) };
}

function decoded(text: string | undefined): string | undefined {
  try {
    return text && decodeURIComponent(text);
  } catch {
    throw badUrlError("has a % in its credentials that should be written %25");
  }
}

export function parseAddress(url: string): Address {
  // In a list of whole URLs, the first one's kind and credentials stand for all.
  const joined = url.trim().replace(/,[a-z]+:\/\/(?:[^,@]*@)?/gi, ",");
  const [, given, credentials, location = "", query] = PARTS.exec(joined) ?? [];
  if (given === undefined) throw badUrlError("must begin with its kind");
  const scheme = given.toLowerCase();
  const [first = "", ...others] = scheme === "memory" ? [] : location.split(",");
  const [username, password] = credentials?.split(/:(.*)/) ?? [];
  return {
    scheme,
    location,
    servers: [serverOf(first), ...others.map(serverOf)],
    username: decoded(username),
    password: decoded(password),
    query: new URLSearchParams(query),
    shown: `${scheme}://${location}`,
  };
}

export function checkOptions({ scheme, query }: Address, known: readonly string[]): void {
  if ([...query.keys()].every((name) => known.includes(name))) return;
  const hint = known.length > 0 ? `After the ?, it takes only: ${known.join(", ")}.` : "Leave out the ? and the rest.";
  throw new CosmError("usage", `The URL of the bus has an option that ${scheme}:// does not take`, hint);
}

export function hostAndPort({ host, port }: Server, defaultPort: number): string {
  return `${host.includes(":") ? `[${host}]` : host}:${port ?? defaultPort}`;
}
