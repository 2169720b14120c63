import { asCosmError } from "../model/errors.ts";
import type { Lease } from "../model/shapes.ts";
import type { Grant, Query } from "../universe/requests.ts";
import type { Universe } from "../universe/universe.ts";

/** How long others wait for an editor that was killed, or a laptop that went to sleep. */
const TTL_SECONDS = 60;
const RENEWALS_PER_TTL = 3;

/**
 * The leases that were taken in this editor. The person may hold others under the same name, from a shell or another
 * window, and those are neither renewed nor freed here. They are known by token, which outlives a rename.
 */
export class OwnLeases {
  private readonly universe: Universe;
  private readonly agent: string;
  private readonly taken = new Map<number, Lease>();
  private renewEveryMs = Number.POSITIVE_INFINITY;
  private renewAt = Number.POSITIVE_INFINITY;

  constructor(universe: Universe, agent: string) {
    this.universe = universe;
    this.agent = agent;
  }

  get isEmpty(): boolean {
    return this.taken.size === 0;
  }

  /** How long `keep` may go uncalled. */
  get patienceMs(): number {
    return this.isEmpty ? Number.POSITIVE_INFINITY : this.renewAt - Date.now();
  }

  async take(query: Query, address: string, intent: string): Promise<Grant> {
    const { settings } = await this.universe.info();
    const ttlSeconds = Math.min(TTL_SECONDS, settings["limits.lease_seconds"]);
    const grant = await this.universe.acquireLeases({ ...query, targets: [address], ttlSeconds, intent });
    if (!("leases" in grant)) throw new Error("A request that does not wait was queued");
    this.renewEveryMs = (1000 * ttlSeconds) / RENEWALS_PER_TTL;
    if (this.isEmpty) this.renewAt = Date.now() + this.renewEveryMs;
    for (const lease of grant.leases) this.taken.set(lease.token, lease);
    return grant;
  }

  async release(query: Query, address: string): Promise<Lease[]> {
    const released = await this.universe.releaseLeases({ ...query, targets: [address] });
    for (const [token, { symbol_id }] of this.taken)
      if (released.some((lease) => lease.symbol_id === symbol_id)) this.taken.delete(token);
    return released;
  }

  /** Renews them when that is due. Gives every active lease, and those of this editor's that have ended elsewhere. */
  async keep(): Promise<{ active: Lease[]; lost: Lease[] }> {
    const active = await this.universe.listLeases();
    for (const lease of active) if (this.taken.has(lease.token)) this.taken.set(lease.token, lease);
    const gone = [...this.taken.values()].filter(({ token }) => !active.some((lease) => lease.token === token));
    const renewed = Date.now() >= this.renewAt ? await this.renew(active) : [];
    for (const { token } of gone) this.taken.delete(token);
    const isTakenAgain = ({ symbol_id }: Lease): boolean =>
      active.some((lease) => lease.symbol_id === symbol_id && lease.agent_id === this.agent);
    return {
      active: active.map((lease) => renewed.find(({ token }) => token === lease.token) ?? lease),
      lost: gone.filter((lease) => !isTakenAgain(lease)),
    };
  }

  async releaseAll(): Promise<void> {
    const targets = this.isEmpty ? [] : this.addressesAmong(await this.universe.listLeases());
    // No targets would mean all of the person's leases.
    if (targets.length > 0) await this.universe.releaseLeases({ agent: this.agent, targets });
    this.taken.clear();
  }

  private async renew(active: readonly Lease[]): Promise<Lease[]> {
    const targets = this.addressesAmong(active);
    try {
      const renewed = targets.length === 0 ? [] : await this.universe.renewLeases({ agent: this.agent, targets });
      this.renewAt = Date.now() + this.renewEveryMs;
      return renewed;
    } catch (error) {
      // One has ended since it was listed. The next call reports it, and renews the rest.
      if (["not_found", "leased"].includes(asCosmError(error).code)) return [];
      throw error;
    }
  }

  private addressesAmong(active: readonly Lease[]): string[] {
    return active.filter(({ token }) => this.taken.has(token)).map(({ address }) => address);
  }
}
