// Puts a table of routes on a port.
import { createServer, type RequestListener, type Server } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { groupBy } from "../model/collections.ts";
import { CosmError, systemCode } from "../model/errors.ts";
import { Exchange, type Services } from "./exchange.ts";
import { errorResponse } from "./failures.ts";
import type { Route } from "./route.ts";

export interface Place {
  host: string;
  /** 0 for any that is free. */
  port: number;
  tls?: { cert: Buffer; key: Buffer };
}

export interface Listening {
  url: string;
  port: number;
  /** Ends streams and waits, lets the other requests finish, and closes the port. */
  stop(): Promise<void>;
}

const SECURITY_HEADERS = new Map([
  [
    "content-security-policy",
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; " +
      "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  ],
  ["x-content-type-options", "nosniff"],
  ["x-frame-options", "DENY"],
  ["referrer-policy", "no-referrer"],
  ["cross-origin-opener-policy", "same-origin"],
  ["cross-origin-resource-policy", "same-origin"],
  ["cache-control", "no-store"],
]);

/** Longer than proxies keep an idle connection, so that they never send a request down one that is closing. */
const KEEP_ALIVE_MS = 95_000;
const HEADERS_MS = 30_000;
const WHOLE_REQUEST_MS = 600_000;
const BACKLOG = 4096;

/** What matches no route is answered by one all the same, so that it is checked, logged and counted. */
function refusing(path: string, handle: (call: { http: Context }) => Response): Route {
  return { method: "get", path, summary: "", access: "public", handle };
}

function hintFor(path: string): string {
  if (/^\/api\/universes\/[^/]+\/operations\//.test(path))
    return "/openapi.json lists the operations. One that needs working files is run in a clone.";
  const hasOwner = /^\/api\/universes\/[^/]+\/[^/]+\/(operations\/|events$|mcp$)/.test(path);
  return hasOwner ? "Write the slash of OWNER/NAME as %2F, and see that no proxy decodes it." : "See /openapi.json.";
}

const NO_ROUTE = refusing("(no route)", ({ http: { req } }) => {
  throw new CosmError("not_found", `No route ${req.path.slice(0, 300)}`, hintFor(req.path));
});

function wrongMethod(routes: readonly Route[]): Route {
  const allow = routes.map(({ method }) => method.toUpperCase()).join(", ");
  return refusing("(wrong method)", () =>
    errorResponse(new CosmError("usage", `This route takes only ${allow}`, "See /openapi.json."), 405, { allow }),
  );
}

function appOf(routes: readonly Route[], serve: (http: Context, route: Route) => Promise<Response>): Hono {
  const app = new Hono();
  const mount = (some: Route[]): void => {
    for (const [path, here] of groupBy(some, (route) => route.path.replace(/\{(\w+)\}/g, ":$1"))) {
      app.all(path, (http) => {
        const method = http.req.method === "HEAD" ? "get" : http.req.method.toLowerCase();
        return serve(http, here.find((one) => one.method === method) ?? wrongMethod(here));
      });
    }
  };
  // The dashboard's pages are at `/NAME` and `/OWNER/NAME`, and must not answer for a slip in an API's path.
  const isPage = ({ path }: Route): boolean => /^\/[{:*]/.test(path);
  mount(routes.filter((route) => !isPage(route)));
  app.all("/api/*", (http) => serve(http, NO_ROUTE));
  mount(routes.filter(isPage));
  return app.all("*", (http) => serve(http, NO_ROUTE));
}

function listenError(error: unknown, { host, port }: Place): CosmError {
  const code = systemCode(error);
  if (code === "EADDRINUSE")
    return new CosmError("in_use", `Port ${port} on ${host} is taken`, "Choose another with --port, or 0 for any.");
  if (code === "EACCES")
    return new CosmError("io", `This user may not listen on port ${port}`, "Choose one above 1023.");
  return new CosmError("usage", `Cannot listen on ${host}: ${code}`, "Give --host an address of this machine.");
}

function serverOf({ tls }: Place, listener: RequestListener): Server {
  const timeouts = { keepAliveTimeout: KEEP_ALIVE_MS, headersTimeout: HEADERS_MS, requestTimeout: WHOLE_REQUEST_MS };
  if (!tls) return createServer(timeouts, listener);
  try {
    return createSecureServer({ ...timeouts, ...tls }, listener);
  } catch (error) {
    const hint = "Give --tls-cert a PEM certificate, and --tls-key its key without a passphrase.";
    throw new CosmError("usage", `The TLS certificate or key cannot be used: ${systemCode(error)}`, hint);
  }
}

export async function listen(routes: readonly Route[], services: Services, place: Place): Promise<Listening> {
  if (!Number.isInteger(place.port) || place.port < 0 || place.port > 65_535)
    throw new CosmError("usage", `${place.port} is not a port`, "Give --port a number up to 65535, or 0 for any.");
  const inFlight = new Set<Promise<void>>();
  let isStopping = false;
  const app = appOf(routes, (http, route) => {
    const { answer, over } = new Exchange(services, http, route).serve();
    const ended: Promise<void> = over
      .catch((err) => services.log.error({ err }, "universe not closed"))
      .then(() => void inFlight.delete(ended));
    inFlight.add(ended);
    return answer;
  });
  const answer = getRequestListener(app.fetch);
  const server = serverOf(place, (incoming, outgoing) => {
    outgoing.setHeaders(SECURITY_HEADERS);
    if (place.tls) outgoing.setHeader("strict-transport-security", "max-age=31536000");
    if (isStopping) outgoing.setHeader("connection", "close");
    void answer(incoming, outgoing);
  });
  await new Promise<void>((resolve, reject) => {
    server.once("error", (error) => reject(listenError(error, place)));
    server.listen({ host: place.host, port: place.port, backlog: BACKLOG }, resolve);
  });
  server.on("error", (err) => services.log.error({ err }, "connection not accepted"));
  services.metrics?.gauge("topocosm_requests_in_flight", "Requests being served, streams too", () => inFlight.size);

  const { port } = server.address() as AddressInfo;
  const drain = async (): Promise<void> => {
    while (inFlight.size > 0) await Promise.all(inFlight);
  };
  return {
    url: `${place.tls ? "https" : "http"}://${place.host.includes(":") ? `[${place.host}]` : place.host}:${port}`,
    port,
    async stop(): Promise<void> {
      isStopping = true;
      server.close();
      services.waits.stop();
      await Promise.race([drain(), sleep(services.limits.shutdownSeconds * 1000, undefined, { ref: false })]);
      server.closeAllConnections();
    },
  };
}
