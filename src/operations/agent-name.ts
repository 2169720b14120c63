import { CosmError } from "../model/errors.ts";
import { userName } from "../model/user-name.ts";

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
