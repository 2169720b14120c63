// A real topocosm in the test's process, on a free port.
import { randomUUID } from "node:crypto";
import { type RequestOptions, request } from "node:http";
import { onTestFinished } from "vitest";
import type * as z from "zod";
import type { InputOf, OperationName, OutputOf } from "../index.ts";
import type { Level } from "../model/access.ts";
import { once } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { type ServerOptions, startServer } from "../server/server.ts";
import type { newTokenSchema, Token } from "../server/tokens.ts";
import { openDepot } from "../store/open-depot.ts";
import { universeOver } from "../universe/local.ts";
import type { Universe } from "../universe/universe.ts";
import { project } from "./project.ts";
import { type Files, SHOP, scratch } from "./repository.ts";

export const ADMIN_TOKEN = "an-admin-token-for-tests";

/** For `expect.poll`, on a machine that may be busy. */
export const PATIENT = { timeout: 30_000, interval: 100 };

/** Access to these universes, or to the one that `seed` makes by default. */
export const grant = (level: Level, ...universes: string[]) =>
  (universes.length > 0 ? universes : ["shop"]).map((universe) => ({ universe, level }));

/** Requests to the server at `url`, with a token or without. */
export function clientOf(url: string, token?: string) {
  const fetchFrom = (path: string, init: RequestInit & { headers?: Record<string, string> } = {}) =>
    fetch(url + path, { ...init, headers: { ...(token && { authorization: `Bearer ${token}` }), ...init.headers } });
  /** Gives the JSON answer, or throws the server's error. */
  async function send<Answer = unknown>(method: string, path: string, body?: unknown, headers = {}) {
    const response = await fetchFrom(path, { method, headers, body: JSON.stringify(body) });
    const answer = (await response.json()) as Answer & { error: CosmError };
    if (response.ok) return answer as Answer;
    throw new CosmError(answer.error.code, answer.error.message, answer.error.hint, answer.error.details);
  }
  return {
    fetch: fetchFrom,
    send,
    run: <Name extends OperationName>(
      universe: string,
      name: Name,
      input = {} as InputOf<Name>,
      { agent, key }: { agent?: string; key?: string } = {},
    ) =>
      send<OutputOf<Name>>("POST", `/api/universes/${encodeURIComponent(universe)}/operations/${name}`, input, {
        ...(agent && { "cosm-agent": encodeURIComponent(agent) }),
        ...(key && { "idempotency-key": key }),
      }),
  };
}

/** Sends headers that `fetch` will not, and no body, whatever they say of one. */
export function rawStatus(url: string, options: RequestOptions) {
  return new Promise<number | undefined>((resolve, reject) => {
    const sent = request(url, options, ({ statusCode }) => {
      resolve(statusCode);
      sent.destroy();
    });
    sent.on("error", reject).flushHeaders();
  });
}

async function record(universe: Universe, name: string, given: Files) {
  const texts = Object.entries(typeof given === "string" ? project(given) : given);
  const hashes = await universe.storeContents({
    files: texts.map(([path, text]) => ({ path, bytes: Buffer.from(text) })),
  });
  const files = texts.map(([path], at) => ({ path, kind: "file" as const, hash: hashes[at] }));
  await universe.create({ agent: "founder", requestId: randomUUID(), name, trunk: "main", files });
}

/** It stops when the test ends. Give a second server the first one's `depot`, or its `data` folder, to share it. */
export async function testServer(
  { data, ...options }: Partial<ServerOptions> & { data?: string } = {},
  atEnd: (stop: () => Promise<void>) => void = onTestFinished,
) {
  const folder = data ?? scratch();
  const depot = options.depot ?? (await openDepot({ data: folder }));
  const logged: Record<string, unknown>[] = [];
  const log = { level: "debug" as const, to: { write: (line: string) => void logged.push(JSON.parse(line)) } };
  const server = await startServer({ host: "127.0.0.1", port: 0, adminToken: ADMIN_TOKEN, log, ...options, depot });
  const hub = server.universes.lend();
  const stop = once(async () => {
    await server.stop();
    if (!options.depot) await depot.close();
  });
  atEnd(stop);
  const admin = clientOf(server.url, server.newAdminToken ?? options.adminToken ?? ADMIN_TOKEN);
  return {
    ...server,
    stop,
    data: folder,
    depot,
    hub,
    logged,
    admin,
    /** Makes a token, and gives it with a client that uses it. Its secret is `token`. */
    async token(wanted: z.input<typeof newTokenSchema>) {
      const made = await admin.send<Token & { token: string }>("POST", "/api/tokens", wanted);
      return { ...made, ...clientOf(server.url, made.token) };
    },
    /** Makes a universe of `files`, and gives it as the server holds it. */
    async seed(name = "shop", files: Files = SHOP) {
      const id = await hub.stage("admin");
      await record(await universeOver(await hub.staged(id, "admin")), name, files);
      return hub.publish(id, name);
    },
  };
}

export type TestServer = Awaited<ReturnType<typeof testServer>>;
