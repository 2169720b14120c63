import { userInfo } from "node:os";
import { CosmError } from "../model/errors.ts";

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have a number and no name.
    return process.env.USER || "user";
  }
}

/** Who acts: the name given, else COSM_AGENT, else the user's. */
export function agentName(given?: string): string {
  const name = (given ?? (process.env.COSM_AGENT || userName())).trim();
  if (/^\P{Cc}{1,200}$/u.test(name)) return name;
  throw new CosmError(
    "usage",
    `${JSON.stringify(name)} cannot be an agent's name`,
    "Give one line of up to 200 characters: --agent alice",
  );
}
