// One request, from its arrival to its line in the logs. Every route is served through here.
import { randomUUID } from "node:crypto";
import type { Context } from "hono";
import type { Logger } from "pino";
import type { Level } from "../model/access.ts";
import { CosmError } from "../model/errors.ts";
import { withLinks } from "../universe/links/linked.ts";
import { withLinkedMolecules } from "../universe/molecules/linked.ts";
import type { AuditLog } from "./audit.ts";
import { errorResponse, noUniverseError, publicError } from "./failures.ts";
import type { Gate, Pass } from "./gate.ts";
import { guardedUniverse } from "./guarded-universe.ts";
import type { LentHub } from "./hub.ts";
import type { Limits } from "./limits.ts";
import { districtOf, neighbourhoodOf } from "./links.ts";
import type { Metrics } from "./metrics.ts";
import { limitBody, nodeOf } from "./request.ts";
import type { Call, Hosted, Route, UniverseCall } from "./route.ts";
import type { Wait, Waits } from "./waits.ts";

export interface Services {
  gate: Gate;
  lendHub(): LentHub;
  waits: Waits;
  limits: Limits;
  log: Logger;
  audit?: AuditLog;
  metrics?: Metrics;
  /** Throws to refuse a request for its Host or Origin. */
  checkSource(http: Context): void;
  /** The client's address is the last one in X-Forwarded-For. */
  isBehindProxy?: boolean;
}

const MOST_NAME_CHARACTERS = 210;
const MOST_FACT_CHARACTERS = 4000;
const DENIALS = ["unauthenticated", "forbidden", "protected"];

export class Exchange {
  private readonly services: Services;
  private readonly http: Context;
  private readonly route: Route;
  private readonly id = randomUUID();
  private readonly began = performance.now();
  private readonly address: string;
  private facts: Parameters<Call["note"]>[0] = {};
  private pass?: Pass;
  private hub?: LentHub;
  private hosted?: Hosted;
  private wait?: Wait;
  private refusal?: { code: string; fault: unknown };
  private isHidden = false;
  private isClosed = false;

  constructor(services: Services, http: Context, route: Route) {
    this.services = services;
    this.http = http;
    this.route = route;
    const { headers, socket } = nodeOf(http).incoming;
    const forwarded = services.isBehindProxy && headers["x-forwarded-for"]?.toString().split(",").at(-1)?.trim();
    this.address = (forwarded || socket.remoteAddress || "").slice(0, MOST_NAME_CHARACTERS);
  }

  /** `over` resolves once the handler has returned and the answer has been sent or given up. */
  serve(): { answer: Promise<Response>; over: Promise<void> } {
    const { outgoing } = nodeOf(this.http);
    outgoing.setHeader("x-request-id", this.id);
    const closed = new Promise<void>((resolve) => {
      outgoing.once("close", () => {
        this.isClosed = true;
        this.wait?.end();
        resolve();
      });
    });
    const answer = this.answer();
    return { answer, over: Promise.allSettled([answer, closed]).then(() => this.hub?.release()) };
  }

  private async answer(): Promise<Response> {
    try {
      const response = await this.handle();
      const { code = response.status < 400 ? "ok" : "refused", fault } = this.refusal ?? {};
      await this.record(response.status, code, fault);
      return response;
    } catch (thrown) {
      const isAbandoned = thrown === nodeOf(this.http).incoming.errored;
      const cause = isAbandoned ? new CosmError("usage", "The request was cut short", "Send it again.") : thrown;
      const error = publicError(cause, this.id);
      const response = errorResponse(error);
      await this.record(response.status, error.code, error === cause ? undefined : cause);
      return response;
    }
  }

  private async handle(): Promise<Response> {
    const { http, route, services } = this;
    services.checkSource(http);
    if (route.access === "public") return route.handle({ http });
    const call = await this.authenticate();
    if (route.access === "server-admin" && !call.caller.isAdmin)
      throw new CosmError("forbidden", "This needs a server admin's token", "Ask whoever runs the server.");
    switch (route.access) {
      case "token":
      case "server-admin":
        await this.limitBody();
        return route.handle(call);
      default: {
        const inUniverse = await this.enter(call);
        inUniverse.require(route.access);
        await this.limitBody();
        return route.handle(inUniverse);
      }
    }
  }

  private async authenticate(): Promise<Call> {
    const { http, services } = this;
    const pass = await services.gate.identify(nodeOf(http).incoming.headers.authorization, this.address);
    this.pass = pass;
    services.gate.admit(pass);
    this.hub = services.lendHub();
    return {
      http,
      hub: this.hub,
      caller: pass.caller,
      interrupted: () => this.interrupted(pass),
      refused: (thrown) => {
        const error = publicError(thrown, this.id);
        this.refusal = { code: error.code, fault: error === thrown ? undefined : thrown };
        return error;
      },
      note: (facts) => void Object.assign(this.facts, facts),
    };
  }

  private async enter(call: Call): Promise<UniverseCall> {
    const name = this.http.req.param("universe") ?? "";
    // The catalog is not asked about a universe that may not be read, so not even the time taken tells of it.
    this.isHidden = !call.caller.may(name, "read");
    this.hosted = this.isHidden ? undefined : await call.hub.find(name);
    if (!this.hosted) throw noUniverseError(name);
    const require = (level: Level): void => {
      if (call.caller.may(name, level)) return;
      const hint = `Ask an admin to do it, or for a token with ${level} access.`;
      throw new CosmError("forbidden", `This needs ${level} access to ${name}`, hint, { level });
    };
    const { links } = call.hub;
    const own = this.hosted.universe;
    const universe = links
      ? {
          ...withLinks(own, this.hosted, neighbourhoodOf(call, links)),
          ...withLinkedMolecules(this.hosted, districtOf(call, links)),
        }
      : own;
    const unguarded = { ...call, ...this.hosted, universe, require };
    return { ...unguarded, universe: guardedUniverse(unguarded) };
  }

  private limitBody(): Promise<void> {
    const { jsonBytes, bodyBytes } = this.services.limits;
    const isJson = this.route.input || nodeOf(this.http).incoming.headers["content-type"]?.includes("json");
    return limitBody(this.http, isJson ? Math.min(jsonBytes, bodyBytes) : bodyBytes);
  }

  private interrupted(pass: Pass): AbortSignal {
    this.wait ??= this.services.waits.begin(pass.token.id, async () => {
      await this.services.gate.confirm(pass);
      const { hosted } = this;
      if (hosted && (await this.hub?.find(hosted.name))?.store !== hosted.store) throw noUniverseError(hosted.name);
    });
    if (this.isClosed) this.wait.end();
    return this.wait.signal;
  }

  private async record(status: number, outcome: string, fault?: unknown): Promise<void> {
    const { http, route, pass, services } = this;
    const ms = performance.now() - this.began;
    const pattern = `${route.method.toUpperCase()} ${route.path}`;
    const {
      action = pattern,
      agent,
      universe = http.req.param("universe"),
      readOnly = route.method === "get",
      ...facts
    } = this.facts;
    const entry = {
      request_id: this.id,
      address: this.address,
      token: pass?.token.id,
      label: pass?.token.name,
      agent: agent?.slice(0, MOST_NAME_CHARACTERS),
      universe: universe?.slice(0, MOST_NAME_CHARACTERS),
      action: action.slice(0, MOST_NAME_CHARACTERS),
      outcome,
      facts: JSON.stringify(facts).length <= MOST_FACT_CHARACTERS ? facts : { too_long: true },
    };
    services.metrics?.count(pattern, outcome, ms);
    const isRoutine = route.access === "public" && outcome === "ok";
    const level = fault ? (status === 500 ? "error" : "warn") : isRoutine ? "debug" : "info";
    services.log[level]({ ...entry, status, ms: Math.round(ms * 10) / 10, err: fault }, "request");

    // What costs a stranger nothing to send is left out, or anyone could fill the disk.
    const isDenied = this.isHidden || (DENIALS.includes(outcome) && (pass || (status === 401 && this.hasToken())));
    if (!isDenied && (readOnly || !pass || outcome === "rate_limited")) return;
    services.audit?.add(entry);
    const isGrave = outcome === "ok" && (route.access === "server-admin" || route.access === "admin");
    if (isGrave) await services.audit?.flush().catch((err) => services.log.error({ err }, "audit log not written"));
  }

  private hasToken(): boolean {
    return /^Bearer +\S+$/i.test(nodeOf(this.http).incoming.headers.authorization ?? "");
  }
}
