// A server of one page, for the person at this machine: the guards that the dashboard, Prism and Genesis share.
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
import { checkLoopback } from "./sources.ts";
import { newSecret } from "./tokens.ts";
import { Waits } from "./waits.ts";

export interface PageServer {
  /** The page to open. Its fragment holds the secret, which a browser sends to no server by itself. */
  url: string;
  routes: readonly Route[];
  stop(): Promise<void>;
}

export interface PageServerOptions {
  agent: string;
  /** By default, any that is free. */
  port?: number;
  log: LogOptions;
}

function hubOf(hosted: Hosted | undefined): LentHub {
  const refuse = async (): Promise<never> => {
    throw new CosmError("forbidden", "cosm serve has one universe only", "For more, run: topocosm serve");
  };
  return {
    names: async () => (hosted ? [hosted.name] : []),
    find: async (name) => (name === hosted?.name ? hosted : undefined),
    stage: refuse,
    staged: refuse,
    publish: refuse,
    discard: refuse,
    remove: refuse,
    release: async () => {},
  };
}

function passOf(secret: string, agent: string, hosted: Hosted | undefined): Pass {
  const grants = hosted ? [{ universe: hosted.name, level: "write" as const }] : [];
  const rights = { agents: [agent], grants, admin: false, expires_at: null };
  const session: Session = { ...rights, label: agent, agent, local: true };
  const token = { ...rights, id: "local", name: agent, created_at: "", created_by: agent, revoked_at: null };
  return { hash: sha256(secret), token, caller: callerOf(session) };
}

/**
 * Other users of the machine can reach loopback too, so it takes only a secret that is made for this run. A route that
 * needs no universe asks for that with `access: "token"`.
 */
export async function startPageServer(
  routes: readonly Route[],
  { agent, port = 0, log }: PageServerOptions,
  hosted?: Hosted,
): Promise<PageServer> {
  const secret = newSecret();
  const pass = passOf(secret, agent, hosted);
  const limits = { ...DEFAULT_LIMITS, shutdownSeconds: 2 };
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
