// The names that a client knows its agents by, and those that they have under its token.
import type { Caller } from "../../route.ts";

/** A name that a hook or the MCP server drew, such as `claude-1a2b3c4d` or its sub-agent's `claude-1a2b3c4d/5e6f70`. */
const isDrawn = (agent: string): boolean => /^[\w.-]+-[0-9a-f]{6,8}(\/|$)/.test(agent);

/** A drawn name goes under the token's own. An admin's may use any name, and acts as it would on its own machine. */
export function tokenName(caller: Caller, name: string, unnamed?: string): string {
  if (caller.isAdmin) return name;
  if (name === unnamed) return caller.agent();
  return isDrawn(name) && !caller.mayActAs(name) ? `${caller.agent()}/${name}` : name;
}

/** Undoes that in an answer, so that an agent knows its own leases and revisions. */
export function withShortNames(caller: Caller, answer: unknown): unknown {
  if (caller.isAdmin || typeof answer !== "object" || answer === null || answer instanceof Uint8Array) return answer;
  if (Array.isArray(answer)) return answer.map((item) => withShortNames(caller, item));
  return Object.fromEntries(
    Object.entries(answer).map(([key, value]) => {
      if (key !== "agent_id" || typeof value !== "string") return [key, withShortNames(caller, value)];
      const short = value.slice(caller.agent().length + 1);
      return [key, tokenName(caller, short) === value ? short : value];
    }),
  );
}
