// Refusing what a page of another site makes a browser send.
import type { Context } from "hono";
import { CosmError } from "../model/errors.ts";
import { nodeOf } from "./request.ts";

/** A proxy may have rewritten Host, so the browser's own word that the page is ours counts too. */
export function checkOrigin(http: Context): void {
  const { origin, host, "sec-fetch-site": site } = nodeOf(http).incoming.headers;
  if (origin === undefined || site === "same-origin" || origin.replace(/^https?:\/\//, "") === host) return;
  const hint = "Use the server's own pages. A proxy in front of it should pass the Host header on.";
  throw new CosmError("forbidden", "The request comes from a page of another site", hint);
}

/** Another site's name can be made to resolve to this machine, and its pages would then count as ours. */
export function checkLoopback(http: Context): void {
  // The port is not compared, since a tunnel may forward another.
  if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(nodeOf(http).incoming.headers.host ?? ""))
    throw new CosmError("forbidden", "This server answers only to localhost", "Open the address that it printed.");
  checkOrigin(http);
}
