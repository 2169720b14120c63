// Who may act on what another made.
import { CosmError } from "../model/errors.ts";
import { guardsTrunk } from "../model/settings.ts";
import { readMeta } from "../store/rows.ts";
import type { UniverseCall } from "./route.ts";

/** The key in `meta` of the agent whose token pushed the universe. */
export const PUSHER = "pushed.by";

function requireAdmin(
  { caller, name }: UniverseCall,
  toDo: string,
  hint = "Ask one to do it, or for such a token.",
): void {
  if (caller.may(name, "admin")) return;
  throw new CosmError("forbidden", `Only an admin of ${name} may ${toDo}`, hint, { level: "admin" });
}

/** For what is `agent`'s, if it is anyone's. */
export function requireOwn(call: UniverseCall, agent: string | undefined, toDo: string): void {
  if (agent && !call.caller.mayActAs(agent)) requireAdmin(call, `${toDo}, which is ${agent}'s`);
}

/**
 * An admin, or whoever pushed the universe: their git repository is the one that the trunk follows. That would be a
 * way round a protected trunk, where only an admin's may.
 */
export async function isOwner({ caller, name, store, universe }: UniverseCall): Promise<boolean> {
  if (caller.may(name, "admin")) return true;
  if (!caller.may(name, "write") || (await store.read(readMeta)).get(PUSHER) !== caller.agent()) return false;
  return !guardsTrunk((await universe.info()).settings);
}

export async function requireOwner(call: UniverseCall, toDo: string, hint?: string): Promise<void> {
  if (!(await isOwner(call))) requireAdmin(call, toDo, hint);
}
