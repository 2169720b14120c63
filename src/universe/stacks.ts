import { CosmError } from "../model/errors.ts";
import type { Warning } from "../model/shapes.ts";
import type { Store } from "../store/store.ts";
import { findTracked } from "./checkouts/tracked.ts";
import { allBranches } from "./refs.ts";
import type { WriteRequest } from "./requests.ts";
import { write } from "./write/write.ts";

/**
 * Merges `branch` into those stacked on it, and so on upwards. Each is a write of its own: after a crash or a
 * conflict a branch is merely behind, which `stack` shows and `sync` mends.
 */
export async function followUpwards(
  store: Store,
  { agent, requestId }: WriteRequest,
  branch: string,
): Promise<Warning[]> {
  const rows = await store.read(allBranches);
  const warnings: Warning[] = [];
  const follow = async (lower: string): Promise<void> => {
    for (const { name } of rows.filter(({ parent }) => parent === lower)) {
      // With nothing resolved a conflict is an error, since no workspace is here to take markers.
      const action = { type: "sync" as const, from: lower, resolved: [] };
      try {
        await write(store, {
          agent,
          requestId: `${requestId} ${name}`,
          operation: "sync",
          at: { branch: name },
          action,
        });
        await follow(name);
      } catch (error) {
        if (!(error instanceof CosmError)) throw error;
        warnings.push({
          code: "behind",
          message: `${name} could not follow ${lower}; run cosm sync there. ${error.message}`,
        });
      }
    }
  };
  // Those on a branch of git's, like those on the trunk, take in its work only when they ask.
  const isStacked = rows.find(({ name }) => name === branch)?.parent;
  if (isStacked && !(await store.read((db) => findTracked(db, branch)))) await follow(branch);
  return warnings;
}
