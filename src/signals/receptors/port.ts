// A Receptor's port, and its guards.
import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { asCosmError, CosmError, type ErrorCode, systemCode } from "../../model/errors.ts";
import { sha256 } from "../../model/hash.ts";
import type { Fields } from "../envelope.ts";
import { objectIn } from "./receptor.ts";

export interface Place {
  /** 0 for any that is free. */
  port: number;
  /** 127.0.0.1 by default. Any other than loopback needs a `token`. */
  host?: string;
  /** Each request must then have the header `Authorization: Bearer TOKEN`. */
  token?: string;
}

const MOST_BYTES = 1_000_000;
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[?::1\]?)(:\d+)?$/i;
const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  usage: 400,
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  busy: 409,
  too_large: 413,
  rate_limited: 429,
  incomplete: 502,
  unreachable: 503,
  timeout: 504,
};

export function errorOf(thrown: unknown): { error: Fields } {
  const { code, message, hint, details } = asCosmError(thrown);
  return { error: { code, message, hint, details } };
}

export const bodyOf = async (http: Context): Promise<Fields> => objectIn(await http.req.text());

/** A page of any site can make a browser post to loopback, or have its own name resolve there. */
function checkCaller({ req }: Context, token: string | undefined): void {
  if (token) {
    const digestOf = (text = ""): Buffer => Buffer.from(sha256(text));
    if (timingSafeEqual(digestOf(/^Bearer +(.*)$/i.exec(req.header("authorization") ?? "")?.[1]), digestOf(token)))
      return;
    throw new CosmError("unauthenticated", "The token is missing or wrong", "Send: Authorization: Bearer TOKEN");
  }
  if (req.header("origin") === undefined && LOOPBACK.test(req.header("host") ?? "")) return;
  const hint = "Call it from a program, at localhost, or give the receptor a token.";
  throw new CosmError(
    "forbidden",
    "Without a token, this takes no request from a web page or under another name",
    hint,
  );
}

function guarded({ token }: Place, routes: Hono): Hono {
  const tooLarge = (): never => {
    throw new CosmError("too_large", "The request is over a megabyte", "Send a name or an address, and not the data.");
  };
  return new Hono()
    .use((http, next) => {
      checkCaller(http, token);
      return next();
    })
    .use(bodyLimit({ maxSize: MOST_BYTES, onError: tooLarge }))
    .route("/", routes)
    .all("*", ({ req }) => {
      const known = routes.routes.map(({ method, path }) => `${method} ${path}`).join(", ");
      throw new CosmError("not_found", `No route ${req.method} ${req.path}`, `It has ${known}.`);
    })
    .onError((error, http) => http.json(errorOf(error), STATUSES[asCosmError(error).code] ?? 500));
}

export async function openPort(id: string, place: Place, routes: Hono): Promise<{ url: string; close(): void }> {
  const { port, host = "127.0.0.1", token } = place;
  if (!token && !LOOPBACK.test(host))
    throw new CosmError("invalid", `${id} would take tasks from anyone who can reach ${host}`, "Give it a token.");
  // By default the library would replace the Request and Response of the whole program.
  const server = createServer(getRequestListener(guarded(place, routes).fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, host), "listening").catch((error) => {
    const message = `${id} cannot listen on port ${port} of ${host}: ${systemCode(error)}`;
    throw new CosmError("in_use", message, "Give it another port.");
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
