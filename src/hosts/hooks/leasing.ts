// The leases that hooks take for an agent, which last its turn.
import { leafOf } from "../../model/code.ts";
import { unique } from "../../model/collections.ts";
import type { Lease } from "../../model/shapes.ts";
import { clipped, someOf } from "../../model/text.ts";
import type { Standpoint } from "../../universe/requests.ts";
import type { Desk } from "./desk.ts";
import type { Touched } from "./touched.ts";

const TURN_SECONDS = 600;

async function turnSeconds({ workspace }: Desk): Promise<number> {
  return Math.min(TURN_SECONDS, (await workspace.universe.info()).settings["limits.lease_seconds"]);
}

async function extendToTurn(desk: Desk, leases: readonly Lease[]): Promise<void> {
  if (leases.length === 0) return;
  const ttlSeconds = await turnSeconds(desk);
  const ending = leases.filter(({ expires_at }) => Date.parse(expires_at) - Date.now() < ttlSeconds * 900);
  const targets = ending.map(({ address }) => address);
  if (targets.length > 0) await desk.workspace.universe.renewLeases({ agent: desk.agent, targets, ttlSeconds });
}

const covers = (outer: string, inner: string): boolean =>
  inner === outer || inner.startsWith(outer + (outer.includes("#") ? "." : "#"));
const overlaps = (left: string, right: string): boolean => covers(left, right) || covers(right, left);

/** A parent that hands work to a sub-agent is not in its way. It has the lease back when the sub-agent stops. */
async function borrow({ workspace, loans }: Desk, leases: readonly Lease[]): Promise<void> {
  for (const { address, agent_id: agent, intent } of leases) {
    loans.put(address, { address, intent });
    await workspace.universe.releaseLeases({ agent, targets: [address] });
  }
}

/** Leases all that is touched, or throws the refusal. Gives what the agent should know of others' work near by. */
export async function leaseTouched(desk: Desk, at: Standpoint, touched: readonly Touched[]): Promise<string[]> {
  const { agent, parent, lineage, workspace } = desk;
  const { universe } = workspace;
  const wanted = unique(touched.flatMap(({ targets }) => targets));
  const around = touched.flatMap((one) => one.around);
  const leases = (await universe.listLeases()).filter(
    ({ address }) => around.includes(address) || wanted.some((target) => overlaps(address, target)),
  );
  const own = leases.filter(({ agent_id }) => agent_id === agent);
  const others = leases.filter(({ agent_id }) => agent_id !== agent && agent_id !== parent);
  const ttlSeconds = await turnSeconds(desk);
  const intent = clipped(lineage.prompt?.trim().split(/[\r\n]/)[0] || "Editing it", 100);
  // Asking for just what stands in the way gets the refusal that names it, and leaves the parent's leases alone.
  const contested = others.flatMap(({ address }) =>
    around.includes(address) ? [address] : wanted.filter((target) => overlaps(address, target)),
  );
  if (contested.length > 0) await universe.acquireLeases({ agent, at, targets: contested, ttlSeconds, intent });
  await borrow(
    desk,
    leases.filter(({ agent_id }) => agent_id === parent),
  );

  await extendToTurn(desk, own);
  for (const address of wanted) desk.claims.put(address, true);
  const targets = wanted.filter((target) => !own.some(({ address }) => covers(address, target)));
  if (targets.length === 0) return [];
  const grant = await universe.acquireLeases({ agent, at, targets, ttlSeconds, intent });
  const unlanded = "overlaps" in grant ? grant.overlaps.filter(({ state }) => state === "unlanded") : [];
  const changes = unlanded.map(({ address, agent_id, branch }) => `${address} (${agent_id}, on ${branch})`);
  return changes.length > 0 ? [`Also changed on another branch, and not landed yet: ${someOf(unique(changes))}`] : [];
}

/** Before a sub-agent writes through cosm itself: gives it those of its parent's leases that `request` names. */
export async function takeOverNamed(desk: Desk, request: string): Promise<void> {
  const { workspace, agent, parent } = desk;
  const words = new Set(request.split(/[^\p{L}\p{N}_$]+/u));
  const isNamed = (address: string): boolean =>
    address.includes("#") ? words.has(leafOf(address.split("#").at(-1) ?? "")) : request.includes(address);
  const leases = (await workspace.universe.listLeases()).filter(
    (one) => one.agent_id === parent && isNamed(one.address),
  );
  await borrow(desk, leases);
  for (const lease of leases) await leaseIfFree(desk, agent, lease);
}

/** The symbol may be gone, or another agent may have got there first. Neither is a fault of this hook. */
async function leaseIfFree(
  desk: Desk,
  agent: string,
  { address, intent }: Pick<Lease, "address" | "intent">,
): Promise<void> {
  const request = { agent, at: await desk.workspace.standpoint(), ttlSeconds: await turnSeconds(desk), intent };
  await desk.workspace.universe.acquireLeases({ ...request, targets: [address] }).catch(() => {});
}

export async function renewAll(desk: Desk): Promise<void> {
  const { workspace, agent, parent, claims } = desk;
  // Renewing is a write, which a lease that was taken a moment ago can do without.
  const isFresh = ({ expires_at }: Lease): boolean =>
    Math.abs(Date.parse(expires_at) - Date.now() - TURN_SECONDS * 1000) < 5000;
  const leases = (await workspace.universe.listLeases()).filter((lease) => !isFresh(lease));
  const holders = new Set(leases.map(({ agent_id }) => agent_id));
  // A parent that waits for its sub-agent runs no hook of its own.
  if (parent !== undefined && holders.has(parent)) await workspace.universe.renewLeases({ agent: parent, targets: [] });
  if (!holders.has(agent)) return;
  const renewed = await workspace.universe.renewLeases({ agent, targets: [] });
  // Asking again for what it has edited, by MCP or its shell, gives that lease their shorter term.
  await extendToTurn(
    desk,
    renewed.filter(({ address }) => claims.get(address)),
  );
}

export async function releaseAll(desk: Desk, isParentAtWork: boolean): Promise<void> {
  const { workspace, agent, parent, loans } = desk;
  await workspace.universe.releaseLeases({ agent, targets: [] });
  if (parent !== undefined && isParentAtWork) for (const loan of loans.all()) await leaseIfFree(desk, parent, loan);
  loans.clear();
  desk.claims.clear();
}
