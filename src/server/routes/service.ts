// What the people who run a server, and their tools, ask of it.
import * as z from "zod";
import { once } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import type { Depot } from "../../store/depot.ts";
import { Fresh } from "../fresh.ts";
import type { Metrics } from "../metrics.ts";
import { openApiDocument } from "../openapi.ts";
import type { Route } from "../route.ts";
import { until } from "../waits.ts";

const HEALTH_TIMEOUT_MS = 3000;

export function healthRoute(depot: Depot): Route {
  // Anyone may ask, so the database is asked at most once a second.
  const probe = new Fresh(() => depot.read((catalog) => catalog.selectFrom("tokens").select("id").limit(1).execute()));
  return {
    method: "get",
    path: "/healthz",
    summary: "Whether the server can reach its database.",
    access: "public",
    output: z.object({ ok: z.literal(true) }),
    async handle({ http }): Promise<Response> {
      await until(AbortSignal.timeout(HEALTH_TIMEOUT_MS), () => probe.get("")).catch((cause) => {
        throw Object.assign(new CosmError("unreachable", "The database does not answer", "See the log."), { cause });
      });
      return http.json({ ok: true });
    },
  };
}

export function metricsRoute({ registry }: Metrics): Route {
  return {
    method: "get",
    path: "/metrics",
    summary: "Prometheus metrics. They name no universe, agent or token, so a token without grants is enough.",
    access: "token",
    produces: "text/plain",
    handle: async ({ http }) => http.body(await registry.metrics(), 200, { "content-type": registry.contentType }),
  };
}

export function openApiRoute(routes: readonly Route[]): Route {
  const document = once(() => JSON.stringify(openApiDocument(routes)));
  return {
    method: "get",
    path: "/openapi.json",
    summary: "This API's description.",
    access: "public",
    isUnlisted: true,
    handle: ({ http }) => http.body(document(), 200, { "content-type": "application/json" }),
  };
}
