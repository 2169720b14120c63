// What `gc` and `fsck` need to know of evidence and the queue.
import { gateRunSchema } from "../../model/gates.ts";
import type { Problem } from "../../model/shapes.ts";
import { brief } from "../../model/text.ts";
import { forLists } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { findEvidence } from "./evidence.ts";

/** Evidence lasts as long as its tree does. That for a tree which was never recorded lasts until the horizon. */
export async function sweepVerification(db: Db, liveTrees: ReadonlySet<string>, horizon: number): Promise<void> {
  const time = new Date(horizon).toISOString();
  const old = await db.selectFrom("evidence").select("tree").where("time", "<", time).execute();
  const dead = old.map(({ tree }) => tree).filter((tree) => !liveTrees.has(tree));
  await forLists(dead, (some) => db.deleteFrom("evidence").where("tree", "in", some).execute());
  // A waiter that has yet to read how its entry ended has an hour to do so, whatever the horizon.
  const ended = new Date(Math.min(horizon, Date.now() - 3_600_000)).toISOString();
  await db.deleteFrom("landing_queue").where("ended_at", "<", ended).execute();
}

export async function evidenceProblems(db: Db): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { tree } of await db.selectFrom("evidence").select("tree").execute()) {
    const evidence = await findEvidence(db, tree).catch((error) =>
      error instanceof SyntaxError ? undefined : Promise.reject(error),
    );
    if (gateRunSchema.safeParse(evidence).success) continue;
    problems.push({
      kind: "database",
      message: `The evidence for tree ${brief(tree)} is malformed`,
      repairable: false,
    });
  }
  return problems;
}
