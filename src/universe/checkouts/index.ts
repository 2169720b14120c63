import type { Shelved } from "../../model/git-shapes.ts";
import type { Revision } from "../../model/shapes.ts";
import { readRevision } from "../../store/revisions.ts";
import { logOperation } from "../operation-log.ts";
import { headOf } from "../refs.ts";
import type { Transactions } from "../transactions.ts";
import type { Acting } from "../universe.ts";
import { allTracked, findTracked, pendingUpTo, shelfRows, type TrackedBranch } from "./tracked.ts";

export type GitBranch = TrackedBranch & { gitHash?: string };

/**
 * `gitHash` is set for a commit that was pushed here.
 * `merged` is the git commit that a sync or a landing brought in, if what it brought was one.
 */
export type PendingRevision = Revision & { tree: string; treeBefore?: string; gitHash?: string; merged?: string };

export interface CheckoutRequests {
  gitBranches(): Promise<GitBranch[]>;
  /** Makes a branch stand for git's `ref` without moving it. With `renames` it takes that name too. */
  trackBranch(input: TrackedBranch & { renames?: boolean }): Promise<void>;
  /** What a branch has beyond its commit, oldest first. */
  pendingRevisions(input: { branch: string }): Promise<PendingRevision[]>;
  /** Oldest first. */
  shelved(): Promise<Shelved[]>;
  dropShelved(input: Acting & { revisions: Pick<Shelved, "revision" | "branch">[] }): Promise<void>;
  /** Forgets a workspace whose folder git has removed. Its branch stays. */
  forgetWorkspace(input: { name: string }): Promise<void>;
}

export function checkoutRequests(run: Transactions): CheckoutRequests {
  const tracking = (): Promise<typeof import("./tracking.ts")> => import("./tracking.ts");
  return {
    gitBranches: () =>
      run.store.read(async (db) => {
        const branches: GitBranch[] = [];
        for (const row of await allTracked(db))
          branches.push({ ...row, gitHash: row.mirror ? (await readRevision(db, row.mirror)).gitHash : undefined });
        return branches;
      }),
    trackBranch: ({ branch, ref, mirror, renames = false }) =>
      run.write(async (snapshot) => (await tracking()).track(snapshot, { branch, ref, mirror }, renames)),
    pendingRevisions: ({ branch }) =>
      run.store.read(async (db) => {
        const row = await findTracked(db, branch);
        const line = row ? await pendingUpTo(db, await headOf(db, branch), [row.mirror]) : [];
        const described = line.length > 0 ? await (await import("../history/log.ts")).describeRevisions(db, line) : [];
        const pending: PendingRevision[] = [];
        for (const [at, revision] of described.entries()) {
          const [parent, other] = revision.parents;
          const merged = other === undefined ? undefined : (await readRevision(db, other)).gitHash;
          const treeBefore = parent && (line[at - 1] ?? (await readRevision(db, parent))).tree;
          pending.push({ ...revision, tree: line[at]?.tree ?? "", treeBefore, gitHash: line[at]?.gitHash, merged });
        }
        return pending;
      }),
    shelved: () =>
      run.store.read(async (db) =>
        (await shelfRows(db)).map(({ revision: { hash, agent, intent, time }, ...rest }) => ({
          revision: hash,
          agent_id: agent,
          intent,
          time,
          ...rest,
        })),
      ),
    dropShelved: ({ revisions, ...acting }) =>
      run.store.write(async (db) => {
        const hashes = revisions.map(({ revision }) => revision);
        await (await tracking()).dropShelved(db, hashes);
        // The log's moves keep them from `gc` for as long as any operation's.
        const moves = revisions.map(({ revision, branch }) => ({ branch, from: revision, to: null }));
        await logOperation(db, { ...acting, operation: "git shelf", description: "Drop shelved revisions" }, { moves });
      }),
    forgetWorkspace: ({ name }) =>
      run.store.write(async (db) => void (await db.deleteFrom("workspaces").where("name", "=", name).execute())),
  };
}
