// The parts of a set-up. Each knows how to put itself into a file and how to take itself out.
import { isDeepStrictEqual } from "node:util";
import type { JSONPath } from "jsonc-parser";
import { parse, stringify, TomlError } from "smol-toml";
import { isFields } from "../hooks/tools.ts";
import { withBlock, withBlockReplaced, withoutBlock } from "./blocks.ts";
import { JsonText } from "./json-text.ts";
import { settingsError } from "./settings-files.ts";

export interface Part {
  kind: "server" | "hooks" | "instructions" | "skills";
  path: string;
  /** `program` is the words that run cosm. What is there already, and right, stays as it is written. */
  add(text: string, program: readonly string[]): string;
  remove(text: string): string;
  /** The words that start the server, as the file has them. None where the user has given its name to something else. */
  server?(text: string): string[] | undefined;
}

/** Hooks and servers are found again by that name. */
export const namesCosm = (word = ""): boolean => /cosm(\.\w+|@\S+)?$/.test(word);

/** The words that run cosm, without the flags that the user has put after them. */
export const programIn = (server: readonly string[]): string[] =>
  server.slice(0, server.findIndex((word, at) => namesCosm(word) && /^(mcp$|-)/.test(server[at + 1] ?? "")) + 1);

function wordsOf(server: unknown): string[] | undefined {
  if (server === undefined) return undefined;
  if (!isFields(server) || typeof server.command !== "string" || !Array.isArray(server.args)) return [];
  const words = [server.command, ...server.args.map(String)];
  return words.includes("mcp") && programIn(words).length > 0 ? words : [];
}

/** The server as it must be to run `program`. Undefined if it is so already, or is the user's. */
function wanted(server: unknown, program: readonly string[]): { command: string; args: string[] } | undefined {
  const words = wordsOf(server);
  if (words && (words.length === 0 || isDeepStrictEqual(programIn(words), program))) return undefined;
  const [command = "", ...args] = [...program, ...(words?.slice(programIn(words).length) ?? ["mcp"])];
  return { command, args };
}

function inJson(path: string, text: string, change: (json: JsonText) => void): string {
  const json = new JsonText(path, text);
  const before = json.text;
  change(json);
  return json.text === before ? text : json.text;
}

export function jsonServer(path: string): Part {
  const key = ["mcpServers", "cosm"];
  const serverIn = (json: JsonText): unknown =>
    json.keys(["mcpServers"]).includes("cosm") ? json.get(key) : undefined;
  return {
    kind: "server",
    path,
    server: (text) => wordsOf(serverIn(new JsonText(path, text))),
    add: (text, program) =>
      inJson(path, text, (json) => {
        const server = wanted(serverIn(json), program);
        if (server && serverIn(json) === undefined) json.set(key, server);
        else for (const [name, value] of Object.entries(server ?? {})) json.set([...key, name], value);
      }),
    remove: (text) => inJson(path, text, (json) => wordsOf(serverIn(json))?.length && json.remove(key)),
  };
}

/** Each of cosm's tables, up to its last line that is no comment. */
const TOML_TABLE =
  /^[ \t]*\[[ \t]*mcp_servers[ \t]*\.[ \t]*(["']?)cosm\1[ \t]*(\.[^\]\r\n]+)?\].*((\r?\n[ \t]*(#.*)?)*\r?\n[ \t]*[^[#\s].*)*/m;

const TOML_STRING = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;

/** A table with one value replaced, if that is a string or a list of them with no comment inside. */
function withValue(table: string, key: string, value: string | string[]): string {
  const pattern = String.raw`(?<=^[ \t]*${key}[ \t]*=[ \t]*)(${TOML_STRING}|\[(${TOML_STRING}|[\s,])*\])`;
  return table.replace(new RegExp(pattern, "m"), () => stringify({ value }).trim().replace("value = ", ""));
}

export function tomlServer(path: string): Part {
  const split = (text: string): { own: unknown; rest: unknown } => {
    try {
      const { mcp_servers: servers, ...rest } = parse(text, { integersAsBigInt: "asNeeded" });
      const { cosm: own, ...others } = isFields(servers) ? servers : {};
      return { own, rest: [rest, others] };
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const problem = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
      throw settingsError(path, `has a syntax error at line ${error.line}: ${problem}`);
    }
  };
  /** The library cannot keep comments, so the text is cut by lines and then read back. */
  const checked = (text: string, changed: string, own: unknown): string => {
    const { rest } = split(text);
    try {
      const found = split(changed);
      if (isDeepStrictEqual(found.rest, rest) && isDeepStrictEqual(wordsOf(found.own), wordsOf(own))) return changed;
    } catch {
      // The fault is in the changed text, whose lines the user has never seen.
    }
    throw settingsError(
      path,
      "writes mcp_servers in a form that cosm cannot edit; give each server a [mcp_servers.NAME] table, with no comment inside its args",
    );
  };
  const remove = (text: string): string => {
    if (!wordsOf(split(text).own)?.length) return text;
    let left = text;
    for (let found = TOML_TABLE.exec(left); found; found = TOML_TABLE.exec(left))
      left = withoutBlock(left, found.index, found.index + found[0].length);
    return checked(text, left, undefined);
  };
  return {
    kind: "server",
    path,
    server: (text) => wordsOf(split(text).own),
    remove,
    add: (text, program) => {
      const { own } = split(text);
      const cosm = wanted(own, program);
      if (!cosm) return text;
      const changed =
        own === undefined
          ? withBlock(text, stringify({ mcp_servers: { cosm } }).trim())
          : text.replace(TOML_TABLE, (table) =>
              withValue(withValue(table, "command", cosm.command), "args", cosm.args),
            );
      return checked(text, changed, cosm);
    },
  };
}

export interface HookTable {
  /** By event: the tools that it is for, or "" where it has none. */
  events: Record<string, string>;
  command(program: readonly string[]): string;
  /** Whether a command runs cosm's hook, whatever program an earlier set-up was given. */
  runsHook(command: string): boolean;
  /** Whether such a command is as a set-up writes it. One that the user has added to is theirs. */
  isPlain(command: string): boolean;
  timeout: number;
  /** Cursor's: handlers are not grouped, and the file has a version. */
  isFlat?: boolean;
}

export function jsonHooks(path: string, { events, command, runsHook, isPlain, timeout, isFlat }: HookTable): Part {
  const handlersIn = (json: JsonText, event: string): { at: JSONPath; command: string; matcher: unknown }[] =>
    json.items(["hooks", event]).flatMap((entry, index) => {
      if (!isFields(entry)) return [];
      const isGroup = json.keys(["hooks", event, index]).includes("hooks") && Array.isArray(entry.hooks);
      const handlers = isFlat ? [entry] : isGroup ? json.items(["hooks", event, index, "hooks"]) : [];
      return handlers.flatMap((handler, inner) => {
        if (!isFields(handler) || typeof handler.command !== "string" || !runsHook(handler.command)) return [];
        const at = ["hooks", event, index, ...(handlers.length > 1 ? ["hooks", inner] : [])];
        return [{ at, command: handler.command, matcher: entry.matcher ?? "" }];
      });
    });
  const removeFrom = (json: JsonText, event: string): void => {
    const next = (): JSONPath | undefined => handlersIn(json, event).find((one) => isPlain(one.command))?.at;
    for (let at = next(); at; at = next()) json.remove(at);
  };
  // Gemini CLI keeps switches beside the events.
  const eventsIn = (json: JsonText): string[] =>
    json.keys(["hooks"]).filter((key) => Array.isArray(json.get(["hooks", key])));
  return {
    kind: "hooks",
    path,
    add: (text, program) =>
      inJson(path, text, (json) => {
        if (isFlat && json.get(["version"]) === undefined) json.set(["version"], 1);
        for (const event of eventsIn(json)) if (!Object.hasOwn(events, event)) removeFrom(json, event);
        for (const [event, matcher] of Object.entries(events)) {
          const [one, ...more] = handlersIn(json, event);
          if (one?.command === command(program) && one.matcher === matcher && more.length === 0) continue;
          removeFrom(json, event);
          if (handlersIn(json, event).length > 0) continue;
          const handler = { command: command(program), timeout };
          const body = isFlat ? handler : { hooks: [{ type: "command", ...handler }] };
          json.append(["hooks", event], { ...(matcher && { matcher }), ...body });
        }
      }),
    remove: (text) =>
      inJson(path, text, (json) => {
        const own = eventsIn(json).filter((event) => handlersIn(json, event).length > 0);
        for (const event of own) removeFrom(json, event);
        if (isFlat && own.length > 0 && json.keys([]).join() === "version") json.remove(["version"]);
      }),
  };
}

const BEGIN = "<!-- cosm:begin -->";
const END = "<!-- cosm:end -->";
/** Marks in one of these are the user's example. */
const CODE_FENCE = /^(`{3,}|~{3,})[\s\S]*?^\1/gm;

export function section(path: string, content: string): Part {
  const block = `${BEGIN}\n${content}\n${END}`;
  const spanIn = (text: string): [start: number, end: number] | undefined => {
    const prose = text.replace(CODE_FENCE, (code) => " ".repeat(code.length));
    const marks = [...prose.matchAll(new RegExp(`^(${BEGIN}|${END})`, "gm"))];
    const [begin, end] = marks;
    if (marks.length === 2 && begin?.[0] === BEGIN && end?.[0] === END) return [begin.index, end.index + END.length];
    if (marks.length > 0) throw settingsError(path, `must have one ${BEGIN} and then one ${END}, or neither`);
    return undefined;
  };
  return {
    kind: "instructions",
    path,
    add: (text) => {
      const span = spanIn(text);
      return span ? withBlockReplaced(text, ...span, block) : withBlock(text, block);
    },
    remove: (text) => {
      const span = spanIn(text);
      return span ? withoutBlock(text, ...span) : text;
    },
  };
}

const OWNED = "<!-- Written by cosm setup. Delete this line to keep your own changes. -->";

export function skill(path: string, content: string): Part {
  return {
    kind: "skills",
    path,
    add: (text) =>
      text === "" || text.includes(OWNED) ? withBlockReplaced(text, 0, text.length, `${content}\n\n${OWNED}\n`) : text,
    remove: (text) => (text.includes(OWNED) ? "" : text),
  };
}
