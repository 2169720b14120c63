// Who an MCP call or a shell command is from. Each gives the name that the same agent's hooks act under.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import type { Lineage } from "../model/shapes.ts";
import { findLocation, joinableLocation } from "../workspace/location.ts";
import { HOST_NAMES, type HostName, SESSION_VARIABLES, sessionAgent, subAgent } from "./names.ts";
import { notesFolder } from "./notes.ts";
import { sameProcess } from "./processes.ts";
import { type Call, hostProcess, OWN_SURROUNDINGS, Roster, runsHost, type Seat, type Surroundings } from "./roster.ts";

/** Who makes a request, and what the host has said of the run that it belongs to. */
export interface Identity {
  agent: string;
  lineage?: Lineage;
}

/** What an MCP server knows of one call. */
export interface McpCall {
  /** The name that the client gave when it connected. */
  client?: string;
  tool: string;
  input: Record<string, unknown>;
  /** The request's `_meta`. */
  meta?: Record<string, unknown>;
}

/** A hook's note of a call is trusted for this long, which is time for a person to approve the call. */
const ANNOUNCED_MS = 10 * 60_000;

const textIn = (value: unknown): string | undefined => (typeof value === "string" && value !== "" ? value : undefined);

/** The id of an MCP call in a host that gives it none. */
export const mcpCallId = (tool: string, input: object): string =>
  JSON.stringify([tool, Object.entries(input).sort(([left], [right]) => (left < right ? -1 : 1))]);

function rosterAt(cwd: string): Roster | undefined {
  const location = existsSync(cwd) ? (findLocation(cwd) ?? joinableLocation(cwd)) : undefined;
  return location && new Roster(notesFolder(location));
}

function identityOf(roster: Roster | undefined, agent: string, stated?: Lineage): Identity {
  return { agent, lineage: roster?.turns.get(agent) ?? stated };
}

/** The latest of the calls that hooks have announced under one of these ids. */
function announced(roster: Roster, seats: readonly Seat[], ids: readonly (string | undefined)[]): Call | undefined {
  const calls = seats.flatMap((seat) => ids.flatMap((id) => (id && roster.calls(seat).get(id)) || []));
  return calls.sort((left, right) => right.time - left.time)[0];
}

/** The seats of the nearest process above that has any. It may have been through several sessions. */
function seatsAbove(seats: readonly Seat[], here: Surroundings, host: HostName): Seat[] {
  for (const one of here.ancestors()) {
    const own = seats.filter(({ process }) => sameProcess(process, one));
    if (own.length > 0 || runsHost(one, host)) return own;
  }
  return [];
}

function codexCall({ meta = {} }: McpCall): { agent: string; lineage: Lineage } | undefined {
  const turn = (meta["x-codex-turn-metadata"] ?? {}) as Record<string, unknown>;
  const thread = textIn(meta.threadId ?? turn.thread_id);
  const session = textIn(meta.sessionId ?? turn.session_id) ?? thread;
  if (session === undefined) return undefined;
  return {
    agent: subAgent(sessionAgent("codex", session), thread === session ? undefined : thread),
    lineage: { model: textIn(turn.model), run_id: textIn(turn.turn_id) },
  };
}

/** For an MCP server that was started in `cwd`: tells who each call is from. `named` is a name that the user gave. */
export function mcpIdentities(
  cwd: string,
  named?: string,
  here = OWN_SURROUNDINGS,
): (call: McpCall) => Promise<Identity> {
  const own = randomBytes(4).toString("hex");
  let roster: Roster | undefined;
  return async (call) => {
    const { client = "mcp", meta = {} } = call;
    // Variables and ancestors are inherited, so they count only where the client says that it is the host.
    const host = HOST_NAMES.find((name) => client.toLowerCase().startsWith(name));
    if (!host) return { agent: named ?? `${client.replace(/[^\w.-]+/g, "-").slice(0, 40)}-${own}` };
    roster ??= rosterAt(cwd);
    const all = roster?.seats(host) ?? [];
    const stated = host === "codex" ? codexCall(call) : undefined;
    if (named !== undefined) return identityOf(roster, named, stated?.lineage);

    const above = seatsAbove(all, here, host);
    const id = textIn(meta["claudecode/toolUseId"] ?? meta.callId);
    const candidates = id === undefined && above.length > 0 ? above : all;
    const heard = roster && announced(roster, candidates, [id ?? mcpCallId(call.tool, call.input)]);
    if (heard && Date.now() - heard.time < ANNOUNCED_MS) return identityOf(roster, heard.agent);
    if (!stated && above[0]) return identityOf(roster, above[0].agent);

    // No hook has run. The seat is then left for the shell to find.
    const process = hostProcess(host, here);
    const session = textIn(host === "claude" ? here.env[SESSION_VARIABLES.claude] : meta.sessionId);
    const wanted = { host, session: session ?? (process ? JSON.stringify(process) : own), process, isHooked: false };
    const seated = roster?.sit(wanted).agent ?? sessionAgent(host, wanted.session);
    return identityOf(roster, stated?.agent ?? seated, stated?.lineage);
  };
}

/** A host that was started from another's shell has the variables of both. The nearer one ran the command. */
function hostOfShell(here: Surroundings): HostName | undefined {
  const hosts = (["codex", "gemini", "claude", "cursor"] as const).filter((host) => here.env[SESSION_VARIABLES[host]]);
  for (const one of hosts.length > 1 ? here.ancestors() : []) {
    const host = hosts.find((name) => runsHost(one, name));
    if (host) return host;
  }
  return hosts[0];
}

/** A host quotes a command again to hand it to a shell, which changes all but its words. */
export const wordsIn = (command: string): string => command.replace(/[^\p{L}\p{N}]+/gu, "");

/** Sub-agents that share a session's variables are told apart by the command that the shell above was given. */
function callerAmong(calls: readonly Call[], seat: Seat, here: Surroundings): string {
  const commands = calls.filter(({ command }) => command !== undefined).sort((left, right) => right.time - left.time);
  if (commands.every(({ agent }) => agent === seat.agent)) return seat.agent;
  const open = commands.filter(({ isOver }) => !isOver);
  const lines: string[] = [];
  for (const one of here.ancestors()) {
    if (sameProcess(one, seat.process)) break;
    lines.push(wordsIn(one.command));
  }
  const lengthOf = ({ command = "" }: Call): number => wordsIn(command).length;
  const [match] = [...open, ...commands]
    .filter((call) => lengthOf(call) > 0 && lines.some((line) => line.includes(wordsIn(call.command ?? ""))))
    .sort((left, right) => lengthOf(right) - lengthOf(left));
  return (match ?? open.find(({ command }) => command?.includes("cosm")) ?? open[0] ?? seat).agent;
}

function shellAgent(roster: Roster, host: HostName, here: Surroundings): string | undefined {
  const { env } = here;
  const seats = roster.seats(host);
  if (host === "gemini") {
    const process = hostProcess(host, here);
    if (process) return seatsAbove(seats, here, host)[0]?.agent ?? sessionAgent(host, JSON.stringify(process));
    // Where processes cannot be seen, it is whoever is in the middle of a command, if only one is.
    const calls = seats.flatMap((seat) => (seat.process ? [] : roster.calls(seat).all()));
    const running = calls.filter(({ command, isOver, time }) => command && !isOver && Date.now() - time < ANNOUNCED_MS);
    return running.every(({ agent }) => agent === running[0]?.agent) ? running[0]?.agent : undefined;
  }
  const id = env[SESSION_VARIABLES[host]] ?? "";
  if (host === "cursor") return sessionAgent(host, id);
  if (host === "codex") {
    const session = env.CODEX_SESSION_ID || id;
    const ofSession = seats.filter((seat) => seat.session === session);
    const heard = announced(roster, ofSession, [env.CODEX_TOOL_CALL_ID]);
    return heard?.agent ?? subAgent(sessionAgent(host, session), id === session ? undefined : id);
  }
  const stated = Number(env.CLAUDE_PID);
  const inProcess = stated ? seats.filter(({ process }) => process?.pid === stated) : seatsAbove(seats, here, host);
  // With no hooks, the MCP server keeps the session that it was started in, though the user clears it.
  const seat =
    inProcess.find(({ session }) => session === id) ??
    inProcess.find(({ isHooked, process }) => !isHooked && sameProcess(process, hostProcess(host, here))) ??
    seats.find(({ session, process }) => session === id && !process);
  return seat ? callerAmong(roster.calls(seat).all(), seat, here) : sessionAgent(host, id);
}

/**
 * Who runs a command in `cwd`, if a host's shell does. Until an agent has come to that workspace through a hook or
 * MCP, nothing there knows agents by these names, and commands stay the user's.
 */
export function shellIdentity(cwd: string, named?: string, here = OWN_SURROUNDINGS): Identity | undefined {
  const host = hostOfShell(here);
  const roster = host && rosterAt(cwd);
  if (!host || !roster || !existsSync(roster.folder)) return undefined;
  const agent = shellAgent(roster, host, here);
  // A name that the user gave has its own turn, if the hooks act under it too.
  const lineage = (named && roster.turns.get(named)) || (agent && roster.turns.get(agent)) || undefined;
  const acting = named ?? agent;
  return acting === undefined ? undefined : { agent: acting, lineage };
}
