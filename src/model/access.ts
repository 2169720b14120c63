// What a server and its clients agree on: the names of universes, and what a token may do.
import * as z from "zod";
import { CosmError } from "./errors.ts";

/** Each includes those before it. */
export const LEVELS = ["read", "write", "admin"] as const;
export type Level = (typeof LEVELS)[number];

/** The dashboard shows a universe at `/NAME`, so a name cannot start with a word that the server answers to. */
const RESERVED = /^(api|assets|favicon\.\w+|healthz|index\.html|login|mcp|metrics|openapi\.json|robots\.txt)(\/|$)/i;
export const UNIVERSE_NAME = /^[A-Za-z0-9][A-Za-z0-9._-]{0,99}(\/[A-Za-z0-9][A-Za-z0-9._-]{0,99})?$/;

export function assertUniverseName(name: string): void {
  if (UNIVERSE_NAME.test(name) && !RESERVED.test(name)) return;
  throw new CosmError(
    "usage",
    `${JSON.stringify(name.slice(0, 210))} cannot be a universe's name`,
    RESERVED.test(name)
      ? "The server keeps that word for itself. Choose another."
      : "Use NAME or OWNER/NAME, each of up to 100 letters, digits and . _ -, and starting with a letter or digit.",
  );
}

/** A pattern is a name, or the start of one and then `*`. */
export function matchesPattern(pattern: string, name: string): boolean {
  return pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}

export const grantSchema = z.strictObject({
  universe: z
    .string()
    .regex(/^([A-Za-z0-9][A-Za-z0-9._/-]{0,200}\*?|\*)$/, "must be a name, or the start of one and then *")
    .describe("A universe's name, or a pattern such as acme/*"),
  level: z.enum(LEVELS),
  verifier: z.boolean().optional().describe("Its runs of the gates count as evidence. No level includes this."),
});
export type Grant = z.infer<typeof grantSchema>;

export const sessionSchema = z.object({
  label: z.string().describe("The token's name"),
  agent: z.string().describe("Who acts when a request names nobody"),
  agents: z
    .array(z.string())
    .describe("The names that it may use; a final * stands for any text. Put `agent/` before any other name."),
  admin: z.boolean().describe("May do anything in any universe, and manage tokens"),
  grants: z.array(grantSchema),
  expires_at: z.string().nullable(),
  local: z.boolean().describe("The server is `cosm serve`, over one workspace's universe"),
});
export type Session = z.infer<typeof sessionSchema>;
