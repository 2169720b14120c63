import * as z from "zod";
import { agentAskedFor, readJson } from "../request.ts";
import type { Route, UniverseCall } from "../route.ts";
import { runServed, type ServedOperation } from "../served-operations.ts";

const headers = z.object({
  "Cosm-Agent": z.string().optional().describe("Who acts, percent-encoded. By default the token's own name."),
  "Idempotency-Key": z.string().optional().describe("The same write with the same key is applied once"),
});

export function operationRoute(served: ServedOperation): Route {
  const { name, description, input, output } = served.operation;
  return {
    method: "post",
    path: `/api/universes/{universe}/operations/${name}`,
    summary: description,
    access: served.level,
    input,
    output,
    headers,
    async handle(call: UniverseCall): Promise<Response> {
      const { http } = call;
      const request = { agent: agentAskedFor(http), idempotencyKey: http.req.header("idempotency-key") };
      return http.json((await runServed(call, served, { ...request, input: await readJson(http) })) as object);
    },
  };
}
