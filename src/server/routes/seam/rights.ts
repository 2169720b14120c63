// Who may act on what another made.
import { CosmError } from "../../../model/errors.ts";
import { readMeta } from "../../../store/rows.ts";
import type { UniverseCall } from "../../route.ts";

/** The key in `meta` of the agent whose token pushed the universe. */
export const PUSHER = "pushed.by";

export function requireAdmin({ caller, name }: UniverseCall, toDo: string): void {
  if (caller.may(name, "admin")) return;
  throw new CosmError("forbidden", `Only an admin of ${name} may ${toDo}`, "Ask one to do it, or for such a token.");
}

/** For what is `agent`'s, if it is anyone's. */
export function requireOwn(call: UniverseCall, agent: string | undefined, toDo: string): void {
  if (agent && !call.caller.mayActAs(agent)) requireAdmin(call, `${toDo}, which is ${agent}'s`);
}

/** An admin, or whoever pushed the universe. Their git repository is the one that the trunk follows. */
export async function isOwner({ caller, name, store }: UniverseCall): Promise<boolean> {
  if (caller.may(name, "admin")) return true;
  return caller.may(name, "write") && (await store.read(readMeta)).get(PUSHER) === caller.agent();
}

export async function requireOwner(call: UniverseCall, toDo: string): Promise<void> {
  if (!(await isOwner(call))) requireAdmin(call, toDo);
}
