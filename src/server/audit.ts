// The audit log. Entries are written in batches, since a durable write for each would double the cost of a lease.
// The price is that a crash loses the last second's entries.
import * as z from "zod";
import { chunksOf } from "../model/collections.ts";
import type { Depot } from "../store/depot.ts";
import { DAY_MS, timeIn } from "./limits.ts";

export const auditEntrySchema = z.object({
  id: z.number(),
  time: z.string(),
  request_id: z.string(),
  address: z.string(),
  token: z.string().optional().describe("The token's id"),
  label: z.string().optional().describe("The token's name"),
  agent: z.string().optional(),
  universe: z.string().optional(),
  action: z.string(),
  outcome: z.string().describe("ok, or the error's code"),
  facts: z.record(z.string(), z.unknown()),
});
export type AuditEntry = z.infer<typeof auditEntrySchema>;
export type NewEntry = Omit<AuditEntry, "id" | "time">;

export const auditQuerySchema = z.object({
  token: z.string().optional().describe("A token's id"),
  agent: z.string().optional(),
  universe: z.string().optional(),
  outcome: z.string().optional().describe("ok, or an error's code such as forbidden"),
  since: z.iso.datetime().optional(),
  before: z.coerce.number().int().positive().optional().describe("An entry's id, to page back from"),
  limit: z.coerce.number().int().min(1).max(10_000).default(100),
});

export const FLUSH_MS = 1000;
/** While the database is away, entries wait in memory up to this many. */
const MOST_WAITING = 100_000;
const ROWS_PER_INSERT = 500;
const SEARCHED = ["token", "agent", "universe", "outcome"] as const;

/** Strangers choose some of this text, and one NUL would make PostgreSQL refuse the whole batch. */
const storable = (text = ""): string => text.replaceAll("\0", "");

export class AuditLog {
  private readonly depot: Depot;
  private waiting: Omit<AuditEntry, "id">[] = [];
  private writing: Promise<void> = Promise.resolve();
  dropped = 0;

  constructor(depot: Depot) {
    this.depot = depot;
  }

  add(entry: NewEntry): void {
    if (this.waiting.length < MOST_WAITING) this.waiting.push({ time: timeIn(0), ...entry });
    else this.dropped++;
  }

  /** Resolves when all that was added before the call is durable. */
  flush(): Promise<void> {
    const write = (): Promise<void> => this.writeWaiting();
    this.writing = this.writing.then(write, write);
    return this.writing;
  }

  /** Newest first. */
  async read(query: z.output<typeof auditQuerySchema>): Promise<AuditEntry[]> {
    await this.flush();
    const rows = await this.depot.read((catalog) => {
      let found = catalog.selectFrom("audit").select(["id", "entry"]).orderBy("id", "desc").limit(query.limit);
      for (const column of SEARCHED) if (query[column]) found = found.where(column, "=", storable(query[column]));
      if (query.since) found = found.where("time", ">=", new Date(query.since).toISOString());
      return (query.before ? found.where("id", "<", query.before) : found).execute();
    });
    return rows.map(({ id, entry }) => ({ id, ...JSON.parse(entry) }));
  }

  async prune(keepDays: number): Promise<void> {
    const oldest = timeIn(-keepDays * DAY_MS);
    await this.depot.write((catalog) => catalog.deleteFrom("audit").where("time", "<", oldest).execute());
  }

  private async writeWaiting(): Promise<void> {
    const batch = [...this.waiting];
    if (batch.length === 0) return;
    await this.depot.write(async (catalog) => {
      const newest = await catalog.selectFrom("audit").select("id").orderBy("id", "desc").limit(1).executeTakeFirst();
      const rows = batch.map((entry, at) => ({
        id: (newest?.id ?? 0) + at + 1,
        time: entry.time,
        token: entry.token ?? "",
        agent: storable(entry.agent),
        universe: storable(entry.universe),
        outcome: entry.outcome,
        entry: JSON.stringify(entry),
      }));
      for (const some of chunksOf(rows, ROWS_PER_INSERT)) await catalog.insertInto("audit").values(some).execute();
    });
    this.waiting = this.waiting.slice(batch.length);
  }
}
