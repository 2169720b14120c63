// Tokens, the audit log, and deleting universes.
import * as z from "zod";
import { UNIVERSE_NAME } from "../../model/access.ts";
import { CosmError } from "../../model/errors.ts";
import type { Depot } from "../../store/depot.ts";
import { type AuditLog, auditEntrySchema, auditQuerySchema } from "../audit.ts";
import type { Gate } from "../gate.ts";
import type { Universes } from "../hub.ts";
import { checked, readJson } from "../request.ts";
import type { Route } from "../route.ts";
import { createToken, listTokens, newTokenSchema, revokeToken, tokenSchema } from "../tokens.ts";

export function tokenRoutes(depot: Depot, gate: Gate): Route[] {
  return [
    {
      method: "post",
      path: "/api/tokens",
      summary: "Make a token. Its secret is in this answer and nowhere else.",
      access: "server-admin",
      input: newTokenSchema,
      output: tokenSchema.extend({ token: z.string() }),
      async handle({ http, caller, note }): Promise<Response> {
        note({ action: "token.create" });
        const wanted = checked(newTokenSchema, await readJson(http));
        const made = await createToken(depot, wanted, caller.label);
        note({ id: made.id, ...wanted });
        return http.json(made);
      },
    },
    {
      method: "get",
      path: "/api/tokens",
      summary: "Every token that was made, oldest first, without its secret.",
      access: "server-admin",
      output: z.object({ tokens: z.array(tokenSchema) }),
      handle: async ({ http }) => http.json({ tokens: await listTokens(depot) }),
    },
    {
      method: "delete",
      path: "/api/tokens/{id}",
      summary: "Revoke a token: at once on this server, and within a second on the others.",
      access: "server-admin",
      output: tokenSchema,
      async handle({ http, note }): Promise<Response> {
        note({ action: "token.revoke" });
        const token = await revokeToken(depot, http.req.param("id") ?? "");
        gate.noticeRevocation();
        note({ id: token.id, name: token.name });
        return http.json(token);
      },
    },
  ];
}

export function auditRoute(audit: AuditLog): Route {
  return {
    method: "get",
    path: "/api/audit",
    summary: "The audit log, newest first.",
    access: "server-admin",
    query: auditQuerySchema,
    output: z.object({ entries: z.array(auditEntrySchema) }),
    handle: async ({ http }) => http.json({ entries: await audit.read(checked(auditQuerySchema, http.req.query())) }),
  };
}

export const deletedSchema = z.object({ id: z.string(), name: z.string(), kept_until: z.string() });
const confirming = z.object({ confirm: z.string().describe("The universe's name again") });
const restoring = z.strictObject({
  name: z.string().regex(UNIVERSE_NAME).optional().describe("By default its old one"),
});

export function deletionRoutes(universes: Universes): Route[] {
  return [
    {
      method: "delete",
      path: "/api/universes/{universe}",
      summary: "Delete a universe. A server admin can restore it for some days.",
      access: "admin",
      query: confirming,
      output: z.object({ name: z.string() }),
      async handle({ http, hub, name, note }): Promise<Response> {
        note({ action: "universe.delete" });
        if (checked(confirming, http.req.query()).confirm !== name)
          throw new CosmError("usage", `What confirms the deletion is not ${name}`, "Give the name again, exactly.");
        await hub.remove(name);
        return http.json({ name });
      },
    },
    {
      method: "get",
      path: "/api/deleted-universes",
      summary: "The deleted universes that can still be restored.",
      access: "server-admin",
      output: z.object({ universes: z.array(deletedSchema) }),
      handle: async ({ http }) => http.json({ universes: await universes.deleted() }),
    },
    {
      method: "post",
      path: "/api/deleted-universes/{id}/restore",
      summary: "Bring a deleted universe back.",
      access: "server-admin",
      input: restoring,
      output: z.object({ name: z.string() }),
      async handle({ http, note }): Promise<Response> {
        note({ action: "universe.restore" });
        const name = await universes.restore(http.req.param("id") ?? "", checked(restoring, await readJson(http)).name);
        note({ universe: name });
        return http.json({ name });
      },
    },
  ];
}
