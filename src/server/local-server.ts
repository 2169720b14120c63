// cosm serve: the dashboard over one universe, for the person at this machine.
import type { Session } from "../model/access.ts";
import { CosmError } from "../model/errors.ts";
import { sha256 } from "../model/hash.ts";
import { listen } from "./app.ts";
import { callerOf } from "./caller.ts";
import { Gate, type Pass } from "./gate.ts";
import type { LentHub } from "./hub.ts";
import { DEFAULT_LIMITS } from "./limits.ts";
import { type LogOptions, newLog } from "./log.ts";
import type { Hosted, Route } from "./route.ts";
import { dashboardRoutes } from "./routes/dashboard.ts";
import { eventRoutes } from "./routes/events.ts";
import { operationRoute } from "./routes/operations.ts";
import { sessionRoutes } from "./routes/session.ts";
import { servedOperations } from "./served-operations.ts";
import { checkLoopback } from "./sources.ts";
import { newSecret } from "./tokens.ts";
import { Waits } from "./waits.ts";

export interface LocalServer {
  /** The page to open. Its fragment holds the secret, which a browser sends to no server by itself. */
  url: string;
  routes: readonly Route[];
  stop(): Promise<void>;
}

/** Besides these, it runs only what reads. */
const REVIEWING = ["proposal.comment", "proposal.approve", "proposal.request-changes"];

function hubOf(hosted: Hosted): LentHub {
  const refuse = async (): Promise<never> => {
    throw new CosmError("forbidden", "cosm serve has one universe only", "For more, run: topocosm serve");
  };
  return {
    names: async () => [hosted.name],
    find: async (name) => (name === hosted.name ? hosted : undefined),
    stage: refuse,
    staged: refuse,
    publish: refuse,
    discard: refuse,
    remove: refuse,
    release: async () => {},
  };
}

function passOf(secret: string, agent: string, universe: string): Pass {
  const rights = { agents: [agent], grants: [{ universe, level: "write" as const }], admin: false, expires_at: null };
  const session: Session = { ...rights, label: agent, agent, local: true };
  const token = { ...rights, id: "local", name: agent, created_at: "", created_by: agent, revoked_at: null };
  return { hash: sha256(secret), token, caller: callerOf(session) };
}

/** Other users of the machine can reach loopback too, so it takes only a secret that is made for this run. */
export async function startLocalServer(
  hosted: Hosted,
  { agent, port = 0, log }: { agent: string; port?: number; log: LogOptions },
): Promise<LocalServer> {
  const secret = newSecret();
  const pass = passOf(secret, agent, hosted.name);
  const limits = { ...DEFAULT_LIMITS, shutdownSeconds: 2 };
  const open = servedOperations.filter(({ operation }) => operation.readOnly || REVIEWING.includes(operation.name));
  const routes = [...sessionRoutes, ...open.map(operationRoute), ...eventRoutes, ...dashboardRoutes];
  const services = {
    gate: new Gate(async (hash) => (hash === pass.hash ? pass : undefined), limits),
    lendHub: () => hubOf(hosted),
    waits: new Waits(limits.waitsPerToken),
    limits,
    log: newLog(log),
    checkSource: checkLoopback,
  };
  const { url, stop } = await listen(routes, services, { host: "127.0.0.1", port });
  return { url: `${url}/#token=${secret}`, routes, stop };
}
