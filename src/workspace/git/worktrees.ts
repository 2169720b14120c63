// The other checkouts of a repository. Call these with no workspace's lock held, since they take the others'.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type GitCheckout, linkedWorktrees } from "../../git/checkout/refs.ts";
import { CosmError } from "../../model/errors.ts";
import type { Universe } from "../../universe/universe.ts";
import { checkoutOf, locationAt, STATE_FILE } from "../location.ts";
import { Workspace } from "../workspace.ts";
import { tidyBranches } from "./branches.ts";

interface Place {
  universe: Universe;
  universeFile: string;
}

/** A copy of a universe lists the original's checkouts. */
async function checkoutsOf({ universe, universeFile }: Place): Promise<(GitCheckout & { branch: string })[]> {
  return (await universe.workspaces()).flatMap(({ path, branch }) => {
    const location = existsSync(path) ? locationAt(path) : undefined;
    const checkout = location?.universeFile === universeFile && checkoutOf(location);
    return checkout ? [{ ...checkout, branch }] : [];
  });
}

async function followIn(top: string, startsFromGit = false): Promise<void> {
  // Whoever is asking does not work there.
  const workspace = await Workspace.open(top, "");
  try {
    await workspace.current(async () => {}, { startsFromGit });
  } finally {
    await workspace.close();
  }
}

/** Brings the trunk and these branches to where git has them, though no cosm command has run where they are checked out. */
export async function catchUpWithGit(place: Place, branches: string[] = [], startsFromGit = false): Promise<void> {
  const checkouts = await checkoutsOf(place);
  const [any] = checkouts;
  if (!any) return;
  const wanted = [(await place.universe.info()).trunk, ...branches];
  for (const { top } of checkouts.filter(({ branch }) => wanted.includes(branch))) await followIn(top, startsFromGit);
  const known = new Set((await place.universe.branches()).map(({ branch }) => branch));
  await tidyBranches(
    place.universe,
    any,
    branches.filter((branch) => !known.has(branch)),
  );
}

/** Makes the workspaces those that git has: worktrees in which cosm has never run are added, and removed ones forgotten. */
export async function noticeWorktrees({ universe, location }: Workspace): Promise<void> {
  const checkout = checkoutOf(location);
  if (!checkout) return;
  await tidyBranches(universe, checkout);
  const paths = new Set((await universe.workspaces()).map(({ path }) => path));
  for (const { id, top, isLocked } of linkedWorktrees(checkout)) {
    const hasState = existsSync(join(checkout.commonDir, "worktrees", id, "cosm", STATE_FILE));
    if (paths.has(top) || !existsSync(join(top, ".git")) || (isLocked && !hasState)) continue;
    await followIn(top).catch((error) => {
      // Whoever works there is told by their own next command.
      if (!(error instanceof CosmError)) throw error;
    });
  }
}
