import type { Universe } from "../universe/universe.ts";

const RECENT = 16;
const MOST = 64;

/**
 * Adds a revision to those that a workspace has been at. When there are too many, every other one but the newest and
 * the oldest goes, so that a backup of any age has one that is not much older than itself.
 */
export function extendTrail(trail: string[], revision: string): string[] {
  if (trail[0] === revision) return trail;
  const all = [revision, ...trail];
  return all.length <= MOST ? all : all.filter((_, at) => at < RECENT || at % 2 === 0);
}

/** The trail of a workspace that had followed its branch to `revision`, for one that starts there. */
export async function trailTo(universe: Universe, agent: string, revision: string): Promise<string[]> {
  const trail = [revision];
  for (const one of await universe.log({ agent, at: { revision }, limit: MOST - 1 }))
    if (one.revision === trail.at(-1)) trail.push(...one.parents.slice(0, 1));
  return trail;
}
