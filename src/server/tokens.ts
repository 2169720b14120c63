// Tokens in the catalog. A secret is 256 random bits, so a fast hash of it is safe to store.
import { randomBytes } from "node:crypto";
import * as z from "zod";
import { grantSchema } from "../model/access.ts";
import { CosmError } from "../model/errors.ts";
import { sha256 } from "../model/hash.ts";
import type { Catalog, Depot } from "../store/depot.ts";
import type { CatalogTables } from "../store/tables/catalog.ts";
import { timeIn } from "./limits.ts";

const LONGEST_SECONDS = 100 * 365 * 86_400;
const NAME = "[^\\x00-\\x20\\x7f-\\x9f*]{1,100}";

export const newTokenSchema = z.strictObject({
  name: z
    .string()
    .regex(new RegExp(`^${NAME}$`), "must be up to 100 characters, with no space or *")
    .describe("Who it is for. It acts as this agent, or as its sub-agents NAME/…"),
  agents: z
    .array(z.string().regex(new RegExp(`^(${NAME}\\*?|\\*)$`), "must be a name, or the start of one and then *"))
    .max(100)
    .default([])
    .describe("More names that it may use, or patterns such as ci-*"),
  grants: z.array(grantSchema).max(1000).default([]),
  admin: z.boolean().default(false).describe("May do anything under any name, and manage tokens"),
  rate: z.number().int().positive().optional().describe("Requests a second, instead of the server's limit"),
  expires_in: z
    .number()
    .int()
    .positive()
    .max(LONGEST_SECONDS)
    .nullable()
    .default(90 * 86_400)
    .describe("Seconds from now, or null for never"),
});
export type NewToken = z.output<typeof newTokenSchema>;

export const tokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  agents: z.array(z.string()),
  grants: z.array(grantSchema),
  admin: z.boolean(),
  rate: z.number().optional(),
  created_at: z.string(),
  created_by: z.string(),
  expires_at: z.string().nullable(),
  revoked_at: z.string().nullable(),
});
export type Token = z.infer<typeof tokenSchema>;

/** No token's name has a space, so this marks the admin tokens that a server made as it started. */
const AT_START = "server start";

export const newSecret = (): string => `cosm_${randomBytes(32).toString("base64url")}`;

export function stateOf({ revoked_at, expires_at }: Token): "active" | "revoked" | "expired" {
  if (revoked_at !== null) return "revoked";
  return expires_at !== null && Date.parse(expires_at) <= Date.now() ? "expired" : "active";
}

function tokenOf({ hash: _hash, powers, ...row }: CatalogTables["tokens"]): Token {
  return { ...row, ...JSON.parse(powers) };
}

async function insert(catalog: Catalog, secret: string, wanted: NewToken, by: string): Promise<Token> {
  const { name, expires_in: seconds, ...powers } = wanted;
  const row = {
    id: `tok_${randomBytes(6).toString("hex")}`,
    hash: sha256(secret),
    name,
    powers: JSON.stringify(powers),
    created_at: timeIn(0),
    created_by: by,
    expires_at: seconds === null ? null : timeIn(seconds * 1000),
    revoked_at: null,
  };
  await catalog.insertInto("tokens").values(row).execute();
  return tokenOf(row);
}

export async function createToken(depot: Depot, wanted: NewToken, by: string): Promise<Token & { token: string }> {
  const token = newSecret();
  return { ...(await depot.write((catalog) => insert(catalog, token, wanted, by))), token };
}

async function findIn(catalog: Catalog, column: "id" | "hash", value: string): Promise<Token | undefined> {
  const row = await catalog.selectFrom("tokens").selectAll().where(column, "=", value).executeTakeFirst();
  return row && tokenOf(row);
}

export const findToken = (depot: Depot, hash: string): Promise<Token | undefined> =>
  depot.read((catalog) => findIn(catalog, "hash", hash));

export async function listTokens(depot: Depot): Promise<Token[]> {
  const rows = await depot.read((catalog) =>
    catalog.selectFrom("tokens").selectAll().orderBy("created_at").orderBy("id").execute(),
  );
  return rows.map(tokenOf);
}

/** The row stays, so that the audit log's ids keep their meaning. */
export function revokeToken(depot: Depot, id: string): Promise<Token> {
  return depot.write(async (catalog) => {
    const token = /^\w+$/.test(id) ? await findIn(catalog, "id", id) : undefined;
    // What was given is not repeated, since it may be the secret itself.
    if (!token) throw new CosmError("not_found", "No token has that id", "Give an id from: topocosm token list");
    const revoked_at = token.revoked_at ?? timeIn(0);
    await catalog.updateTable("tokens").set({ revoked_at }).where("id", "=", id).execute();
    return { ...token, revoked_at };
  });
}

/**
 * Makes `given` the start-up admin token, or makes one up if there has never been a token. A new one revokes the one
 * before, and a revoked one stays so: a server that restarts with old settings brings no old secret back.
 */
export function settleAdminToken(
  depot: Depot,
  given: string | undefined,
): Promise<{ token?: Token; isNew: boolean; secret: string }> {
  const secret = given ?? newSecret();
  return depot.write(async (catalog) => {
    const token = await findIn(catalog, "hash", sha256(secret));
    const isSetUp = given === undefined && (await catalog.selectFrom("tokens").select("id").limit(1).execute()).length;
    if (token || isSetUp) return { token, isNew: false, secret };
    await catalog
      .updateTable("tokens")
      .set({ revoked_at: timeIn(0) })
      .where("created_by", "=", AT_START)
      .where("revoked_at", "is", null)
      .execute();
    const wanted = { name: "admin", agents: [], grants: [], admin: true, expires_in: null };
    return { token: await insert(catalog, secret, wanted, AT_START), isNew: true, secret };
  });
}
