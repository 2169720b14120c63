import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { CosmError } from "../../model/errors.ts";
import type { Place } from "../../server/app.ts";
import { DEFAULT_LIMITS, type Limits } from "../../server/limits.ts";
import type { LogOptions } from "../../server/log.ts";
import type { DepotPlace } from "../../store/depot.ts";
import type { Flag, Outcome } from "../command.ts";
import { printOutcome } from "../report.ts";
import { stopSignal } from "../stop-signal.ts";
import type { Given, ServerCommand } from "./command.ts";
import { databaseAt } from "./database-url.ts";

const DEFAULT_PORT = 7420;
const DEFAULT_DATA = "topocosm-data";
const MOST_UNWRITTEN = 16_000_000;
const CLOSING_SECONDS = 4;

const LIMIT_HELP: Record<keyof Limits, string> = {
  bodyBytes: "the largest request",
  jsonBytes: "the largest request in JSON",
  requestsPerSecond: "for each token",
  failedLoginsPerMinute: "for each address",
  waitsPerToken: "event streams and waiting requests",
  openUniverses: "how many are held open",
  auditDays: "how long the audit log is kept",
  deletedDays: "how long a deleted universe can be restored",
  uploadHours: "how long a push may take",
  shutdownSeconds: "how long requests get to finish",
};

const wordsIn = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** Each can be set in the environment too: `--tls-key` as TOPOCOSM_TLS_KEY. */
function setting(flags: string, help: string, more: Partial<Flag> = {}): Flag {
  const env = `TOPOCOSM_${flags.slice(2).replace(/ .*/, "").replaceAll("-", "_").toUpperCase()}`;
  return { flags, help, env, ...more };
}

const usageError = (message: string): CosmError => new CosmError("usage", message, "See: topocosm serve --help");

function limitsOf(given: Given): Partial<Limits> {
  const set = Object.keys(LIMIT_HELP).filter((name) => typeof given[name] === "number");
  const wrong = set.find(
    (name) =>
      !(Number(given[name]) >= 1 && Number(given[name]) <= (/(Days|Hours|Seconds)$/.test(name) ? 100_000 : 1e12)),
  );
  if (wrong) throw usageError(`--${wordsIn(wrong)} is below 1, or too large`);
  return Object.fromEntries(set.map((name) => [name, given[name]]));
}

function depotPlaceOf({ data, database }: Given): DepotPlace {
  if (data && database) throw usageError("Give --data or --database, not both");
  return database ? databaseAt(String(database)) : { data: resolve(String(data || DEFAULT_DATA)) };
}

function placeOf({ host, port, tlsCert, tlsKey }: Given): Place {
  if (!tlsCert !== !tlsKey) throw usageError("--tls-cert and --tls-key go together");
  const tls = tlsCert ? { cert: readFileSync(String(tlsCert)), key: readFileSync(String(tlsKey)) } : undefined;
  return { host: String(host || "127.0.0.1"), port: typeof port === "number" ? port : DEFAULT_PORT, tls };
}

async function logOf({ logLevel }: Given): Promise<LogOptions> {
  const { LOG_LEVELS } = await import("../../server/log.ts");
  const level = LOG_LEVELS.find((one) => one === (logLevel || "info"));
  if (!level) throw usageError(`--log-level is one of ${LOG_LEVELS.join(", ")}`);
  // When whatever reads the log falls behind, lines are dropped rather than kept until memory runs out.
  const write = (line: string): unknown => process.stderr.writableLength < MOST_UNWRITTEN && process.stderr.write(line);
  return { level, to: { write } };
}

function adminTokenGiven(): string | undefined {
  const token = process.env.TOPOCOSM_ADMIN_TOKEN?.trim() || undefined;
  if (token === undefined || /^[!-~]+$/.test(token)) return token;
  const hint = "Make one with: openssl rand -hex 32";
  throw new CosmError("usage", "TOPOCOSM_ADMIN_TOKEN must be ASCII without spaces, since it goes in a header", hint);
}

function greeting(url: string, storage: DepotPlace, token: string | undefined): Outcome {
  const where = "data" in storage ? storage.data : "PostgreSQL";
  const secret = token ? `\nThe admin token is shown only this once. Keep it safe:\n\n  ${token}\n\n` : "";
  const isExposed = !/^(https:|http:\/\/(127\.|localhost:|\[::1\]))/.test(url);
  return {
    value: { url, admin_token: token },
    text: () => `topocosm is at ${url}, with its data in ${where}\n${secret}`,
    warnings: isExposed
      ? ["Without TLS, tokens and code cross the network in the clear. Put a proxy with TLS in front."]
      : [],
  };
}

async function serve(given: Given): Promise<Outcome> {
  const storage = depotPlaceOf(given);
  const options = {
    ...placeOf(given),
    limits: limitsOf(given),
    log: await logOf(given),
    adminToken: adminTokenGiven(),
    isBehindProxy: given.behindProxy === true,
  };
  const depot = await (await import("../../store/open-depot.ts")).openDepot(storage);
  try {
    // The default folder may well be inside a project, whose next commit would take it in.
    if (!given.data && "data" in storage) writeFileSync(join(storage.data, ".gitignore"), "*\n");
    const server = await (await import("../../server/server.ts")).startServer({ ...options, depot });
    const stopped = once(stopSignal(), "abort");
    printOutcome(greeting(server.url, storage, server.newAdminToken), given.json === true);
    await stopped;
    // A database that hangs must not keep the process. Whatever was acknowledged is durable by then.
    const { shutdownSeconds } = { ...DEFAULT_LIMITS, ...options.limits };
    setTimeout(() => process.exit(1), (shutdownSeconds + CLOSING_SECONDS) * 1000).unref();
    await server.stop();
  } finally {
    await depot.close();
  }
  return { text: () => "" };
}

export const serveCommand: ServerCommand = {
  usage: "serve",
  summary: "Run the server until it is stopped",
  flags: [
    setting("--data <dir>", `keep everything in SQLite files here (default: ${DEFAULT_DATA})`),
    setting("--database <url>", "keep everything in PostgreSQL, which any number of servers can share"),
    setting("--host <address>", "where to listen (default: 127.0.0.1)"),
    setting("--port <n>", `0 for any that is free (default: ${DEFAULT_PORT})`, { type: "number" }),
    setting("--tls-cert <file>", "serve HTTPS with this PEM certificate"),
    setting("--tls-key <file>", "its key"),
    { flags: "--behind-proxy", help: "take a client's address from the end of X-Forwarded-For" },
    setting("--log-level <level>", "debug, info (default), warn, error or silent"),
    ...Object.entries(LIMIT_HELP).map(([name, help]) =>
      setting(`--${wordsIn(name)} <n>`, `${help} (default: ${DEFAULT_LIMITS[name as keyof Limits]})`, {
        type: "number",
        group: "Limits:",
      }),
    ),
  ],
  examples: ["topocosm serve --data ~/topocosm", "topocosm serve --database postgres://cosm@db/cosm --host 0.0.0.0"],
  run: serve,
};
