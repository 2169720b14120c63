// topocosm: many universes, for anyone with a token.
import type { Logger } from "pino";
import type { Depot } from "../store/depot.ts";
import { listen, type Place } from "./app.ts";
import { AuditLog, FLUSH_MS } from "./audit.ts";
import { callerOf, sessionOf } from "./caller.ts";
import { Gate } from "./gate.ts";
import { Universes } from "./hub.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";
import { type LogOptions, newLog } from "./log.ts";
import { Metrics } from "./metrics.ts";
import type { Route } from "./route.ts";
import { auditRoute, deletionRoutes, tokenRoutes } from "./routes/administration.ts";
import { eventRoutes } from "./routes/events.ts";
import { mcpRoutes } from "./routes/mcp.ts";
import { operationRoute } from "./routes/operations.ts";
import { dashboardRoutes } from "./routes/pages.ts";
import { seamRoutes } from "./routes/seam.ts";
import { healthRoute, metricsRoute, openApiRoute } from "./routes/service.ts";
import { sessionRoutes } from "./routes/session.ts";
import { transferRoutes } from "./routes/transfer.ts";
import { servedOperations } from "./served-operations.ts";
import { checkOrigin } from "./sources.ts";
import { findToken, settleAdminToken, stateOf } from "./tokens.ts";
import { Waits } from "./waits.ts";

export interface ServerOptions extends Place {
  /** It stays open when the server stops. */
  depot: Depot;
  log: LogOptions;
  adminToken?: string;
  limits?: Partial<Limits>;
  isBehindProxy?: boolean;
}

export interface RunningServer {
  url: string;
  /** Set only by the first start on a depot, and only if no admin token was given. It cannot be had again. */
  newAdminToken?: string;
  routes: readonly Route[];
  universes: Universes;
  stop(): Promise<void>;
}

const SWEEP_MS = 600_000;
const LEAST_SECRET_CHARACTERS = 20;

/** Runs a chore now and at intervals, never twice at once. Gives the function that stops it. */
function repeat(log: Logger, name: string, everyMs: number, chore: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  const run = (): void => {
    running ??= chore()
      .catch((err) => log.error({ err }, `${name} failed`))
      .finally(() => {
        running = undefined;
      });
  };
  const timer = setInterval(run, everyMs).unref();
  run();
  return async () => {
    clearInterval(timer);
    await running;
  };
}

async function setUpAdmin(
  { depot, adminToken }: ServerOptions,
  log: Logger,
  audit: AuditLog,
): Promise<string | undefined> {
  const { token, isNew, secret } = await settleAdminToken(depot, adminToken);
  if (token && (stateOf(token) !== "active" || !token.admin))
    log.warn("TOPOCOSM_ADMIN_TOKEN was revoked or replaced, or is no admin's. Give it a new value.");
  if (secret.length < LEAST_SECRET_CHARACTERS) log.warn("TOPOCOSM_ADMIN_TOKEN is short enough to be guessed");
  if (!isNew) return undefined;
  const facts = { id: token?.id, name: token?.name, admin: true };
  audit.add({ request_id: "", address: "", action: "token.create", outcome: "ok", facts });
  return adminToken === undefined ? secret : undefined;
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { depot, isBehindProxy } = options;
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const log = newLog(options.log);
  const [universes, audit, metrics] = [new Universes(depot, limits), new AuditLog(depot), new Metrics()];
  const waits = new Waits(limits.waitsPerToken);
  metrics.gauge("topocosm_open_universes", "Universes and uploads that are held open", () => universes.open.size);
  metrics.gauge("topocosm_waits", "Event streams and requests that are waiting", () => waits.size);
  metrics.gauge("topocosm_audit_dropped", "Audit entries lost while the database was away", () => audit.dropped);

  // The port is taken before the admin token is made, so that a start which fails does not use up its one showing.
  let beReady = (): void => {};
  const ready = new Promise<void>((resolve) => {
    beReady = resolve;
  });
  const gate = new Gate(async (hash) => {
    await ready;
    const token = await findToken(depot, hash);
    return token && { hash, token, caller: callerOf(sessionOf(token)) };
  }, limits);

  const api = [
    healthRoute(depot),
    metricsRoute(metrics),
    ...sessionRoutes,
    ...servedOperations.map(operationRoute),
    ...eventRoutes,
    ...seamRoutes,
    ...transferRoutes,
    ...mcpRoutes,
    ...deletionRoutes(universes),
    ...tokenRoutes(depot, gate),
    auditRoute(audit),
  ];
  const routes = [...api, openApiRoute(api), ...dashboardRoutes];
  const services = { gate, waits, limits, log, audit, metrics, isBehindProxy, checkSource: checkOrigin };
  const listening = await listen(routes, { ...services, lendHub: () => universes.lend() }, options);
  const newAdminToken = await setUpAdmin(options, log, audit)
    .finally(beReady)
    .catch(async (error) => {
      await listening.stop();
      throw error;
    });
  const chores = [
    repeat(log, "writing the audit log", FLUSH_MS, () => audit.flush()),
    repeat(log, "sweeping", SWEEP_MS, () => universes.sweep().then(() => audit.prune(limits.auditDays))),
  ];
  log.info({ url: listening.url, dialect: depot.dialect }, "listening");
  return {
    url: listening.url,
    newAdminToken,
    routes,
    universes,
    async stop(): Promise<void> {
      await listening.stop();
      await Promise.all(chores.map((stop) => stop()));
      await audit.flush().catch((err) => log.error({ err }, "writing the audit log failed"));
      await universes.open.closeAll();
      log.info("stopped");
    },
  };
}
