// Reading what a request carries.
import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import type * as z from "zod";
import { CosmError } from "../model/errors.ts";
import { plural } from "../model/text.ts";
import { parseInput } from "../operations/operation.ts";

export const nodeOf = (http: Context): HttpBindings => http.env;

/** A declared length is judged before a byte is read. A body without one is read until it passes the limit. */
export async function limitBody(http: Context, maxSize: number): Promise<void> {
  const { headers } = nodeOf(http).incoming;
  const refuse = (): never => {
    const message = `The request is over this server's limit of ${plural(maxSize, "byte")}`;
    throw new CosmError("too_large", message, "Send less at once.", { limit_bytes: maxSize });
  };
  if (Number(headers["content-length"]) > maxSize) refuse();
  if (headers["transfer-encoding"]) await bodyLimit({ maxSize, onError: refuse })(http, async () => {});
}

/** An empty body is `{}`. */
export async function readJson(http: Context): Promise<unknown> {
  const text = await http.req.text();
  try {
    return text === "" ? {} : JSON.parse(text);
  } catch {
    throw new CosmError("usage", "The request's body is not JSON", "Send one JSON object. See /openapi.json.");
  }
}

export function checked<Schema extends z.ZodType>(input: Schema, given: unknown): z.output<Schema> {
  return parseInput({ name: "", input }, given, "See /openapi.json for what this route takes.");
}

/** The name in `Cosm-Agent`. A header holds only ASCII safely, so it is percent-encoded. */
export function agentAskedFor(http: Context): string | undefined {
  const header = http.req.header("cosm-agent");
  try {
    return header ? decodeURIComponent(header) : undefined;
  } catch {
    throw new CosmError("usage", "Cosm-Agent is not percent-encoded UTF-8", "Write a % in a name as %25.");
  }
}
