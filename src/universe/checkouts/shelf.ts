// The revisions that git took off the disk before any commit had them.
import { CosmError } from "../../model/errors.ts";
import { brief, someOf } from "../../model/text.ts";
import { indexUpdate } from "../indexing.ts";
import type { Position } from "../position.ts";
import { headOf } from "../refs.ts";
import type { Snapshot } from "../snapshot.ts";
import { emptyStep, type Step } from "../write/step.ts";
import { shelfRows, type Work, workOf } from "./tracked.ts";

export async function shelvedWorks(snapshot: Snapshot): Promise<Work[]> {
  const works: Work[] = [];
  for (const { revision, paths } of await shelfRows(snapshot.db))
    works.push(await workOf(snapshot, revision, new Set(paths)));
  return works;
}

/** Makes a shelved revision again on the position's branch, as its author's. */
export async function unshelveStep({ snapshot, branch }: Position, hash: string): Promise<Step> {
  const work = (await shelvedWorks(snapshot)).find(({ revision }) => revision.hash === hash);
  if (!work) throw new CosmError("not_found", `${brief(hash)} is not shelved`, "List those that are: cosm git shelf");
  const head = await headOf(snapshot.db, branch);
  const replay = new (await import("./replay.ts")).Replay(snapshot, branch, head);
  const moves = work.changes.map((change) => ({ change }));
  const paths = (await replay.add(work.revision, moves)).conflicting.map(({ change }) => change.path);
  if (paths.length > 0) {
    const hint = `Nothing was changed. Unshelve any earlier revision first, or redo it by hand from: cosm diff --rev ${brief(hash)}`;
    throw new CosmError("conflict", `${brief(hash)} conflicts with ${branch} in ${someOf(paths)}`, hint, { paths });
  }
  const [replayed] = replay.steps;
  const step = emptyStep(branch, head, `Unshelve ${brief(hash)}: ${work.revision.intent}`);
  const shelves = [{ revision: hash, branch, paths: [] }];
  return {
    ...step,
    moveTo: replay.head === head ? undefined : replay.head.hash,
    claims: replayed?.step.claims ?? [],
    receipt: replayed?.step.receipt ?? step.receipt,
    following: {
      replays: replay.steps,
      branches: [],
      index: branch === snapshot.trunk ? await indexUpdate(snapshot, replay.head.tree) : undefined,
      tracking: { branches: [], absorptions: [], shelves, superseded: [] },
    },
  };
}
