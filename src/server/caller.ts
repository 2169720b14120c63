import { LEVELS, matchesPattern, type Session } from "../model/access.ts";
import { CosmError } from "../model/errors.ts";
import { agentName } from "../operations/agent-name.ts";
import type { Caller } from "./route.ts";
import type { Token } from "./tokens.ts";

export function sessionOf({ name, agents, admin, grants, expires_at }: Token): Session {
  const names = admin ? ["*"] : [name, `${name}/*`, ...agents];
  return { label: name, agent: name, agents: names, admin, grants, expires_at, local: false };
}

/** Not even an admin's token is a verifier's unless it was made as one: agents are often run with an admin's. */
export function isVerifier({ session, may }: Caller, universe: string): boolean {
  const isGranted = session.grants.some((grant) => grant.verifier && matchesPattern(grant.universe, universe));
  return isGranted && may(universe, "write");
}

export function callerOf(session: Session): Caller {
  const mayActAs = (agent: string): boolean => session.agents.some((pattern) => matchesPattern(pattern, agent));
  return {
    label: session.label,
    isAdmin: session.admin,
    session,
    may: (universe, level) =>
      session.admin ||
      session.grants.some(
        (grant) => LEVELS.indexOf(grant.level) >= LEVELS.indexOf(level) && matchesPattern(grant.universe, universe),
      ),
    mayActAs,
    agent(asked): string {
      if (asked === undefined) return session.agent;
      const name = agentName(asked);
      if (mayActAs(name)) return name;
      const hint = `Use a name that it has: ${session.agents.join(", ")}`;
      throw new CosmError("forbidden", `This token may not act as ${name}`, hint, { agents: session.agents });
    },
  };
}
