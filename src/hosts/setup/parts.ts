// The parts of a set-up. Each knows how to put itself into a file and how to take itself out.
import { isDeepStrictEqual } from "node:util";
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
  /** The words that start the server, as the file has them. */
  server?(text: string): string[] | undefined;
}

function wordsOf(server: unknown): string[] | undefined {
  if (!isFields(server) || typeof server.command !== "string" || !Array.isArray(server.args)) return undefined;
  return server.args.includes("mcp") ? [server.command, ...server.args.map(String)] : undefined;
}

export const programIn = (server: readonly string[]): string[] => server.slice(0, server.indexOf("mcp", 1));

const runs = (server: string[] | undefined, program: readonly string[]): boolean =>
  server !== undefined && isDeepStrictEqual(programIn(server), program);

function inJson(path: string, text: string, change: (json: JsonText) => void): string {
  const json = new JsonText(path, text);
  const before = json.text;
  change(json);
  return json.text === before ? text : json.text;
}

export function jsonServer(path: string): Part {
  const key = ["mcpServers", "cosm"];
  return {
    kind: "server",
    path,
    server: (text) => wordsOf(new JsonText(path, text).get(key)),
    add: (text, program) =>
      inJson(path, text, (json) => {
        if (!json.keys(["mcpServers"]).includes("cosm"))
          json.set(key, { command: program[0], args: [...program.slice(1), "mcp"] });
        if (runs(wordsOf(json.get(key)), program)) return;
        json.set([...key, "command"], program[0]);
        json.set([...key, "args"], [...program.slice(1), "mcp"]);
      }),
    remove: (text) => inJson(path, text, (json) => json.remove(key)),
  };
}

/** Each of cosm's tables, up to its last line that is no comment. */
const TOML_TABLE =
  /^[ \t]*\[[ \t]*mcp_servers[ \t]*\.[ \t]*(["']?)cosm\1[ \t]*(\.[^\]\r\n]+)?\].*((\r?\n[ \t]*(#.*)?)*\r?\n[ \t]*[^[#\s].*)*/m;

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
  const checked = (text: string, changed: string, hasOwn: boolean): string => {
    const { rest } = split(text);
    try {
      const found = split(changed);
      if (isDeepStrictEqual(found.rest, rest) && (found.own !== undefined) === hasOwn) return changed;
    } catch {
      // The fault is in the changed text, whose lines the user has never seen.
    }
    throw settingsError(
      path,
      "writes mcp_servers in a form that cosm cannot edit; give each server a [mcp_servers.NAME] table",
    );
  };
  const remove = (text: string): string => {
    if (split(text).own === undefined) return text;
    let left = text;
    for (let found = TOML_TABLE.exec(left); found; found = TOML_TABLE.exec(left))
      left = withoutBlock(left, found.index, found.index + found[0].length);
    return checked(text, left, false);
  };
  return {
    kind: "server",
    path,
    server: (text) => wordsOf(split(text).own),
    remove,
    add: (text, program) => {
      const { own } = split(text);
      if (runs(wordsOf(own), program)) return text;
      const cosm = { ...(isFields(own) && own), command: program[0], args: [...program.slice(1), "mcp"] };
      return checked(text, withBlock(remove(text), stringify({ mcp_servers: { cosm } }).trim()), true);
    },
  };
}

export interface HookTable {
  /** By event: the tools that it is for, or "" where it has none. */
  events: Record<string, string>;
  command(program: readonly string[]): string;
  /** Whether a command is cosm's, whatever program an earlier set-up was given. */
  isOwn(command: string): boolean;
  timeout: number;
  /** Cursor's: handlers are not grouped, and the file has a version. */
  isFlat?: boolean;
}

export function jsonHooks(path: string, { events, command, isOwn, timeout, isFlat }: HookTable): Part {
  const handlersIn = (
    json: JsonText,
    event: string,
  ): { at: (string | number)[]; command: string; matcher: unknown }[] =>
    json.items(["hooks", event]).flatMap((entry, index) => {
      if (!isFields(entry)) return [];
      const handlers = isFlat ? [entry] : Array.isArray(entry.hooks) ? entry.hooks : [];
      return handlers.flatMap((handler, inner) => {
        if (!isFields(handler) || typeof handler.command !== "string" || !isOwn(handler.command)) return [];
        const at = ["hooks", event, index, ...(handlers.length > 1 ? ["hooks", inner] : [])];
        return [{ at, command: handler.command, matcher: entry.matcher ?? "" }];
      });
    });
  const removeFrom = (json: JsonText, event: string): void => {
    for (let [one] = handlersIn(json, event); one; [one] = handlersIn(json, event)) json.remove(one.at);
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

export function section(path: string, content: string): Part {
  const block = `${BEGIN}\n${content}\n${END}`;
  const spanIn = (text: string): [start: number, end: number] | undefined => {
    const marks = [...text.matchAll(new RegExp(`^(${BEGIN}|${END})`, "gm"))];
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
