import type * as z from "zod";
import { type Grant, LEVELS } from "../../model/access.ts";
import { CosmError } from "../../model/errors.ts";
import type { AuditEntry } from "../../server/audit.ts";
import type { deletedSchema } from "../../server/routes/administration.ts";
import type { universesSchema } from "../../server/routes/session.ts";
import { stateOf, type Token } from "../../server/tokens.ts";
import type { Outcome } from "../command.ts";
import { columns, tamed } from "../terminal.ts";
import { askServer, URL_FLAG } from "./ask-server.ts";
import type { Given, ServerCommand } from "./command.ts";

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

function secondsOf(text: unknown): number {
  const [, count, unit = ""] = /^([1-9]\d{0,6})([smhd])$/.exec(String(text)) ?? [];
  if (count) return Number(count) * (UNIT_SECONDS[unit] ?? 1);
  throw new CosmError(
    "usage",
    `${text} is not a length of time`,
    "Give a number and s, m, h or d, such as 12h or 30d.",
  );
}

function shown<Value>(value: Value, lines: (value: Value) => string[], whenNone = ""): Outcome {
  return { value, text: () => `${lines(tamed(value)).join("\n") || whenNone}\n` };
}

const table = (heading: string[], rows: string[][]): string[] => (rows.length > 0 ? columns([heading, ...rows]) : []);
const minuteOf = (time: string): string => `${time.slice(0, 16)}Z`;
const segment = (value: unknown): string => encodeURIComponent(String(value));

function accessOf({ admin, grants }: Token): string {
  const shown = grants.filter(({ verifier }) => verifier || !admin);
  const powers = shown.map(({ level, universe, verifier }) => `${verifier ? "verify" : level} ${universe}`);
  return [...(admin ? ["server admin"] : []), ...powers].join(", ") || "none";
}

async function createToken(given: Given): Promise<Outcome> {
  const grants = LEVELS.flatMap((level) =>
    ((given[level] ?? []) as string[]).map((universe): Grant => ({ universe, level })),
  );
  for (const universe of (given.verify ?? []) as string[]) grants.push({ universe, level: "write", verifier: true });
  const { name, as: agents, serverAdmin: admin, rate, expires } = given;
  const expiry = expires === undefined ? {} : { expires_in: expires === "never" ? null : secondsOf(expires) };
  const wanted = { name, agents, grants, admin, rate, ...expiry };
  const made = await askServer<Token & { token: string }>(given, "POST", "/api/tokens", wanted);
  const life = made.expires_at ? `expires ${minuteOf(made.expires_at)}` : "never expires";
  // Standard output has the secret alone, for `$(…)`.
  if (!given.json) process.stderr.write(`${made.id} for ${made.name} (${accessOf(made)}) ${life}. It is shown once:\n`);
  const warnings =
    admin || grants.length > 0 ? [] : ["It may read no universe. To allow that, give --read or --write."];
  return { ...shown(made, ({ token }) => [token]), warnings };
}

async function listTokens(given: Given): Promise<Outcome> {
  const { tokens } = await askServer<{ tokens: Token[] }>(given, "GET", "/api/tokens");
  const rowOf = (token: Token): string[] => [
    token.id,
    [token.name, ...token.agents].join(", "),
    stateOf(token),
    token.expires_at ? minuteOf(token.expires_at) : "never",
    accessOf(token),
  ];
  const listed = { tokens: tokens.filter((token) => given.all || stateOf(token) === "active") };
  return shown(listed, (one) => table(["ID", "ACTS AS", "STATE", "EXPIRES", "ACCESS"], one.tokens.map(rowOf)));
}

async function listUniverses(given: Given): Promise<Outcome> {
  if (!given.deleted) {
    const live = await askServer<z.infer<typeof universesSchema>>(given, "GET", "/api/universes");
    return shown(
      live,
      (one) => one.universes.map(({ name }) => name),
      "No universes yet. Make one: cosm push URL/NAME",
    );
  }
  type Deleted = z.infer<typeof deletedSchema>;
  const deleted = await askServer<{ universes: Deleted[] }>(given, "GET", "/api/deleted-universes");
  const rowOf = ({ id, name, kept_until }: Deleted): string[] => [id, name, minuteOf(kept_until)];
  return shown(deleted, (one) => table(["ID", "NAME", "KEPT UNTIL"], one.universes.map(rowOf)), "None is deleted.");
}

async function readAudit(given: Given): Promise<Outcome> {
  const since = given.since && new Date(Date.now() - secondsOf(given.since) * 1000).toISOString();
  const { token, agent, universe, outcome, before, limit } = given;
  const asked = Object.entries({ token, agent, universe, outcome, before, limit, since });
  const query = asked.flatMap(([key, value]) => (value === undefined ? [] : `${key}=${segment(value)}`)).join("&");
  const log = await askServer<{ entries: AuditEntry[] }>(given, "GET", `/api/audit?${query}`);
  const rowOf = (one: AuditEntry): string[] =>
    [one.id, one.time, one.address, one.token, one.agent ?? one.label, one.universe, one.action, one.outcome].map(
      (cell) => String(cell || "-").replace(/\s/g, " "),
    );
  const heading = ["ID", "TIME", "FROM", "TOKEN", "AGENT", "UNIVERSE", "ACTION", "OUTCOME"];
  return shown(log, ({ entries }) => table(heading, entries.map(rowOf)), "No entries.");
}

const TOKEN = { name: "token", summary: "Make, list and revoke tokens" };
const UNIVERSE = { name: "universe", summary: "List, delete and restore universes" };

export const administrationCommands: ServerCommand[] = [
  {
    group: TOKEN,
    usage: "create <name>",
    summary: "Make a token that acts as NAME, or as its sub-agents NAME/…",
    flags: [
      URL_FLAG,
      { flags: "--read <universe>", help: "a universe to read, or a pattern such as 'acme/*'", type: "list" },
      { flags: "--write <universe>", help: "one to read and change", type: "list" },
      { flags: "--admin <universe>", help: "one to configure, break leases in and delete, too", type: "list" },
      { flags: "--verify <universe>", help: "one to change, give evidence for and run the queue of", type: "list" },
      { flags: "--server-admin", help: "may do anything under any name, and manage tokens" },
      { flags: "--as <agent>", help: "another name that it may use, or a pattern such as 'ci-*'", type: "list" },
      { flags: "--expires <time>", help: "such as 12h or 30d, or never (default: 90d)" },
      { flags: "--rate <n>", help: "requests a second, instead of the server's limit", type: "number" },
    ],
    examples: ["topocosm token create alice --write 'acme/*'", "topocosm token create ci --read shop --expires 30d"],
    run: createToken,
  },
  {
    group: TOKEN,
    usage: "list",
    summary: "List the tokens that work",
    flags: [URL_FLAG, { flags: "--all", help: "the expired and revoked ones too" }],
    examples: ["topocosm token list"],
    run: listTokens,
  },
  {
    group: TOKEN,
    usage: "revoke <id>",
    summary: "End a token, on every server within a second",
    flags: [URL_FLAG],
    examples: ["topocosm token revoke tok_3f9a1c27b640"],
    run: async (given) =>
      shown(await askServer<Token>(given, "DELETE", `/api/tokens/${segment(given.id)}`), ({ id, name }) => [
        `Revoked ${id} of ${name}`,
      ]),
  },
  {
    group: UNIVERSE,
    usage: "list",
    summary: "List the universes",
    flags: [URL_FLAG, { flags: "--deleted", help: "the deleted ones that can still be restored, instead" }],
    examples: ["topocosm universe list"],
    run: listUniverses,
  },
  {
    group: UNIVERSE,
    usage: "delete <name>",
    summary: "Delete a universe, which can be restored for some days",
    flags: [URL_FLAG, { flags: "--confirm <name>", help: "its name again", required: true }],
    examples: ["topocosm universe delete acme/old --confirm acme/old"],
    async run(given): Promise<Outcome> {
      const path = `/api/universes/${segment(given.name)}?confirm=${segment(given.confirm)}`;
      return shown(await askServer<{ name: string }>(given, "DELETE", path), ({ name }) => [
        `Deleted ${name}. To get it back, see: topocosm universe list --deleted`,
      ]);
    },
  },
  {
    group: UNIVERSE,
    usage: "restore <id>",
    summary: "Bring a deleted universe back",
    flags: [URL_FLAG, { flags: "--name <name>", help: "under this name instead of its old one" }],
    examples: ["topocosm universe restore u5be1c07a9d3f42e86b10"],
    async run(given): Promise<Outcome> {
      const path = `/api/deleted-universes/${segment(given.id)}/restore`;
      const restored = await askServer<{ name: string }>(given, "POST", path, { name: given.name });
      return shown(restored, ({ name }) => [`Restored ${name}`]);
    },
  },
  {
    usage: "audit",
    summary: "Show who changed what, and who was refused, newest first",
    flags: [
      URL_FLAG,
      { flags: "--universe <name>", help: "only in this universe" },
      { flags: "--agent <name>", help: "only by this agent" },
      { flags: "--token <id>", help: "only with this token" },
      { flags: "--outcome <code>", help: "only ok, or only this error, such as forbidden" },
      { flags: "--since <time>", help: "only this recent, such as 2h or 7d" },
      { flags: "--before <id>", help: "only entries older than this one", type: "number" },
      { flags: "--limit <n>", help: "the most entries (default: 100)", type: "number" },
    ],
    examples: ["topocosm audit --outcome forbidden --since 7d"],
    run: readAudit,
  },
];
