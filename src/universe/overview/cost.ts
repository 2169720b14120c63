// What the recorded work cost, by its revisions' own word.
import { compareText, groupBy } from "../../model/collections.ts";
import type { Lineage } from "../../model/shapes.ts";
import type { Db } from "../../store/schema.ts";
import type { Cost, Spend } from "./answers.ts";

const DAY_MS = 86_400_000;

interface Work extends Pick<Lineage, "tokens" | "cost_usd"> {
  agent_id: string;
  model: string | null;
  day: string;
}

/** Every branch counts, since work that never lands was paid for too. */
async function workSince(db: Db, firstDay: string): Promise<Work[]> {
  const rows = await db
    .selectFrom("revisions")
    // A revision that is made again on another parent keeps these four, and was paid for once.
    .select(["agent_id", "time", "intent", "lineage"])
    .distinct()
    .where("time", ">=", firstDay)
    // A commit that was made of revisions repeats their costs.
    .where("hash", "not in", db.selectFrom("absorptions").select("mirror"))
    // A merge is no work of its own, unless it says so.
    .where((row) => row("parents", "not like", "%,%").or("lineage", "!=", "{}"))
    .execute();
  return rows.map(({ agent_id, time, lineage }) => {
    const { model, tokens, cost_usd }: Lineage = JSON.parse(lineage);
    return { agent_id, model: model ?? null, tokens, cost_usd, day: time.slice(0, 10) };
  });
}

function spendOf(work: readonly Work[]): Spend {
  const total = (field: "tokens" | "cost_usd"): number | null => {
    const known = work.flatMap((one) => one[field] ?? []);
    return known.length === 0 ? null : Number(known.reduce((sum, value) => sum + value).toFixed(9));
  };
  const unpriced = work.filter(({ cost_usd }) => cost_usd === undefined).length;
  return { revisions: work.length, unpriced, tokens: total("tokens"), cost_usd: total("cost_usd") };
}

/** Dearest first, and those of unknown cost last. */
function spendBy<Key extends object>(work: readonly Work[], keyOf: (one: Work) => Key): (Key & Spend)[] {
  return [...groupBy(work, (one) => JSON.stringify(keyOf(one)))]
    .sort(([left], [right]) => compareText(left, right))
    .map(([key, group]): Key & Spend => ({ ...JSON.parse(key), ...spendOf(group) }))
    .sort((left, right) => (right.cost_usd ?? -1) - (left.cost_usd ?? -1) || right.revisions - left.revisions);
}

export async function cost(db: Db, days: number | undefined, now: number): Promise<Cost> {
  const since = days === undefined ? 0 : Math.max(0, now - (days - 1) * DAY_MS);
  const work = await workSince(db, new Date(since).toISOString().slice(0, 10));
  return {
    total: spendOf(work),
    agents: spendBy(work, ({ agent_id }) => ({ agent_id })),
    models: spendBy(work, ({ model }) => ({ model })),
    pairs: spendBy(work, ({ agent_id, model }) => ({ agent_id, model })),
    days: spendBy(work, ({ day, model }) => ({ day, model })).sort((left, right) => compareText(left.day, right.day)),
  };
}
