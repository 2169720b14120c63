import { CosmError } from "../model/errors.ts";

/** Where a universe is. */
export interface Address {
  /** The scheme, host and port. */
  server: string;
  name: string;
  url: string;
}

export const isUrl = (text: string): boolean => /^https?:\/\//i.test(text);

function urlOf(text: string): URL {
  const url = isUrl(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url)
    throw new CosmError("usage", `${text} is not a server's URL`, "Write it as in https://cosm.example.com/shop");
  if (url.username === "" && url.password === "") return url;
  throw new CosmError("usage", "A URL must not hold a name or a token", `Save the token: cosm login ${url.origin}`);
}

export const serverOf = (text: string): string => urlOf(text).origin;

export function addressOf(text: string): Address {
  const { origin: server, pathname } = urlOf(text);
  const name = pathname.replace(/^\/|\/+$/g, "");
  if (/^[\w.-]+(\/[\w.-]+)?$/.test(name)) return { server, name, url: `${server}/${name}` };
  const hint = `Write ${server}/NAME or ${server}/OWNER/NAME, with letters, digits and . _ - in each.`;
  throw new CosmError("usage", `${text} does not name a universe`, hint);
}

export const universePath = ({ name }: Address): string => `/api/universes/${encodeURIComponent(name)}`;

/** Whether others on the network could read what is sent there. */
export function isExposed(server: string): boolean {
  const { protocol, hostname } = new URL(server);
  return protocol === "http:" && !/^((.+\.)?localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(hostname);
}
