// Telling the MCP server and the shell which agent is about to use them.
import { CosmError } from "../../model/errors.ts";
import { mcpCallId, wordsIn } from "../identity.ts";
import type { Call, Roster, Seat } from "../roster.ts";
import type { HookEvent, Tool } from "./event.ts";

/** A command that has not ended by then was probably declined. */
const RUNNING_MS = 120_000;
const MOST_KEPT = 40;

type Announced = Extract<Tool, { type: "shell" | "mcp" }>;

/** The text of a call that changes or leases code through cosm itself. */
export function requestIn(tool: Announced): string | undefined {
  const verbs = "(lease|edit|apply|rename|move|remove|add|commit)";
  if (tool.type === "mcp") return new RegExp(`^${verbs}$`).test(tool.name) ? JSON.stringify(tool.input) : undefined;
  return new RegExp(`\\bcosm\\b.*\\s${verbs}\\s`).test(tool.command) ? tool.command : undefined;
}

export function announce(roster: Roster, seat: Seat, agent: string, event: HookEvent, tool: Announced): void {
  const notes = roster.calls(seat);
  const id = tool.type === "mcp" && !event.hasOwnId ? mcpCallId(tool.name, tool.input) : event.callId;
  const command = tool.type === "shell" ? tool.command : undefined;
  const call = { id, agent, command, time: Date.now(), isOver: event.moment === "after" };
  notes.put(id, call);
  if (call.isOver) return;
  const all = notes.all().sort((left, right) => right.time - left.time);
  for (const old of all.slice(MOST_KEPT)) notes.delete(old.id);
  if (event.host !== "claude" || !command || !/\bcosm\b/.test(command)) return;
  // Its sub-agents' shells have the same variables, so the command is all that tells them apart.
  const isTwin = (other: Call): boolean =>
    other.agent !== agent &&
    !other.isOver &&
    call.time - other.time < RUNNING_MS &&
    wordsIn(other.command ?? "") === wordsIn(command);
  const twin = all.find(isTwin);
  if (!twin) return;
  notes.delete(id);
  const message = `${twin.agent} is running this very command, and cosm could not tell which of you is which`;
  throw new CosmError("conflict", message, `Run it again with: --agent ${agent}`, { twin: twin.agent });
}
