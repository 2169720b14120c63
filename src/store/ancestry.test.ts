import fc from "fast-check";
import { expect, test } from "vitest";
import { emptyStore } from "../testing/database.ts";
import { ancestors, divergence } from "./ancestry.ts";
import { type StoredRevision, storeRevision } from "./revisions.ts";
import type { Db } from "./schema.ts";
import { EMPTY_TREE } from "./trees.ts";

/** Each revision's parents, as steps back. Some have none, and the longest histories span several pages of a query. */
const histories = fc.array(fc.uniqueArray(fc.integer({ min: 1, max: 6 }), { maxLength: 3 }), {
  minLength: 1,
  maxLength: 40,
  size: "max",
});

async function storeHistory(db: Db, history: number[][]) {
  await db.deleteFrom("revisions").execute();
  const revisions: StoredRevision[] = [];
  const reach = new Map<string, Set<string>>();
  for (const [at, steps] of history.entries()) {
    const parents = steps.flatMap((step) => revisions[at - step]?.hash ?? []);
    const body = { tree: EMPTY_TREE, parents, agent: "alice", intent: `Number ${at}`, time: "", lineage: {} };
    const revision = await storeRevision(db, { ...body, operation: "edit", identities: EMPTY_TREE, undoes: [] });
    revisions.push(revision);
    reach.set(revision.hash, new Set([revision.hash, ...parents.flatMap((parent) => [...(reach.get(parent) ?? [])])]));
  }
  const leadsTo = (from: StoredRevision, to: StoredRevision) => reach.get(from.hash)?.has(to.hash);
  return { newestFirst: revisions.reverse(), leadsTo };
}

test("ancestors and divergence agree with comparing whole sets", async () => {
  const { store } = await emptyStore();
  const property = fc.asyncProperty(histories, fc.nat(5), fc.nat(5), (history, left, right) =>
    store.write(async (db) => {
      const { newestFirst, leadsTo } = await storeHistory(db, history);
      const [ours, theirs] = [left, right].map((at) => newestFirst[at % history.length]);
      const common = newestFirst.filter((one) => leadsTo(ours, one) && leadsTo(theirs, one));
      expect(await divergence(db, ours, theirs)).toEqual({
        onlyOurs: newestFirst.filter((one) => leadsTo(ours, one) && !leadsTo(theirs, one)),
        onlyTheirs: newestFirst.filter((one) => leadsTo(theirs, one) && !leadsTo(ours, one)),
        bases: common.filter((one) => !common.some((other) => other !== one && leadsTo(other, one))),
      });
      const walked: StoredRevision[] = [];
      for await (const revision of ancestors(db, ours)) walked.push(revision);
      expect(walked).toEqual(newestFirst.filter((one) => leadsTo(ours, one)));
    }),
  );
  await fc.assert(property, { seed: 3, numRuns: 100 });
});
