// Telling the other servers that a universe has new events.
import { setTimeout as sleep } from "node:timers/promises";
import pg, { type ClientConfig } from "pg";

const CHANNEL = "cosm_events";
const RECONNECT_MS = 500;
/** News within this time of the last goes out together, so that a busy universe does not flood the others. */
const GATHER_MS = 40;

export interface News {
  /** Calls `wake` when another server may have written to `schema`, until the function that it gives is called. */
  follow(schema: string, wake: () => void): () => void;
  tell(schema: string): void;
  close(): Promise<void>;
}

/**
 * NOTIFY is sent after the commit, because inside one it makes every universe's commits wait for each other. The price
 * is that a server which dies between the two tells nobody, and the news waits for the listeners' own timer.
 */
export class NotifiedNews implements News {
  private readonly config: ClientConfig;
  private readonly followers = new Set<{ schema: string; wake: () => void }>();
  private readonly untold = new Set<string>();
  private client?: pg.Client;
  private isListening = false;
  private isClosed = false;
  private reconnecting?: NodeJS.Timeout;
  private isTelling = false;

  constructor(config: ClientConfig) {
    this.config = config;
    void this.connect();
  }

  follow(schema: string, wake: () => void): () => void {
    const follower = { schema, wake };
    this.followers.add(follower);
    return () => this.followers.delete(follower);
  }

  tell(schema: string): void {
    this.untold.add(schema);
    void this.flush();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.reconnecting);
    await this.client?.end();
  }

  private async flush(): Promise<void> {
    if (this.isTelling) return;
    this.isTelling = true;
    while (this.isListening && !this.isClosed && this.untold.size > 0) {
      const schemas = [...this.untold];
      this.untold.clear();
      const text = `select pg_notify('${CHANNEL}', name) from unnest($1::text[]) as name`;
      await this.client?.query({ name: "tell", text, values: [schemas] }).catch(() => {
        for (const schema of schemas) this.untold.add(schema);
      });
      await sleep(GATHER_MS, undefined, { ref: false });
    }
    this.isTelling = false;
  }

  private async connect(): Promise<void> {
    const client = new pg.Client(this.config);
    this.client = client;
    const lose = (): void => {
      if (this.client !== client) return;
      [this.client, this.isListening] = [undefined, false];
      client.end().catch(() => {});
      if (!this.isClosed) this.reconnecting = setTimeout(() => this.connect(), RECONNECT_MS).unref();
    };
    client.on("error", lose).on("end", lose);
    try {
      await client.connect();
      const { rows } = await client.query<{ own: number }>("select pg_backend_pid() as own");
      client.on("notification", ({ processId, payload }) => {
        if (processId !== rows[0]?.own) for (const { schema, wake } of this.followers) if (schema === payload) wake();
      });
      await client.query(`listen ${CHANNEL}`);
    } catch {
      return lose();
    }
    this.isListening = true;
    // Anything may have happened while nobody listened.
    for (const { wake } of this.followers) wake();
    await this.flush();
  }
}
