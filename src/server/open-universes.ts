// The stores that a server holds open.
import type { Depot } from "../store/depot.ts";
import type { Store } from "../store/store.ts";
import { universeOver } from "../universe/local.ts";
import type { Universe } from "../universe/universe.ts";

export class OpenStore {
  readonly store: Promise<Store>;
  users = 0;
  private opened?: Promise<Universe>;

  constructor(store: Promise<Store>) {
    this.store = store;
  }

  /** Not before it is asked for, since a store that is being uploaded is no universe yet. */
  universe(): Promise<Universe> {
    this.opened ??= this.store.then(universeOver).catch((error) => {
      this.opened = undefined;
      throw error;
    });
    return this.opened;
  }

  async close(): Promise<void> {
    const universe = await this.opened?.catch(() => undefined);
    await (universe ?? (await this.store.catch(() => undefined)))?.close();
  }
}

/** Keeps the stores that were used last. One that a request is using is never closed to make room. */
export class OpenUniverses {
  private readonly open = new Map<string, OpenStore>();
  private readonly depot: Depot;
  private readonly most: number;

  constructor(depot: Depot, most: number) {
    this.depot = depot;
    this.most = most;
  }

  get size(): number {
    return this.open.size;
  }

  /** Give it back with `release`. */
  take(id: string, isNew = false): OpenStore {
    let one = this.open.get(id);
    if (!one) {
      one = new OpenStore(isNew ? this.depot.createStore(id) : this.depot.openStore(id));
      one.store.catch(() => this.open.delete(id));
    }
    this.open.delete(id);
    this.open.set(id, one);
    one.users++;
    return one;
  }

  async release(taken: readonly OpenStore[]): Promise<void> {
    for (const one of taken) one.users--;
    for (const [id, { users }] of this.open) {
      if (this.open.size <= this.most) break;
      if (users === 0) await this.close(id);
    }
  }

  async close(id: string): Promise<void> {
    const one = this.open.get(id);
    this.open.delete(id);
    await one?.close();
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.open.keys()].map((id) => this.close(id)));
  }
}
