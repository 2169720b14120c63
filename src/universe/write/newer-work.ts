// A workspace takes in others' revisions around its unrecorded work. By the time that is recorded, no merge is left in
// which to notice that the two break each other, so the contracts are checked from the revision at which it began.
import { addressOf } from "../../model/code.ts";
import type { Warning } from "../../model/shapes.ts";
import { revisionsSince } from "../../store/ancestry.ts";
import type { Difference } from "../difference.ts";
import { type Position, placeOf } from "../position.ts";
import { findRevision } from "../refs.ts";
import type { WriteRequest } from "../requests.ts";
import { brokenUseWarning } from "./checks.ts";
import { assertUnbroken, brokenIn, type Contracts } from "./combine.ts";

/** Refuses on the trunk. On a private branch it warns, and gives the contracts for the landing to check. */
export async function checkAgainstNewerWork(
  { snapshot, revision, branch }: Position,
  { agent, intent = "", at, options }: WriteRequest,
  { files, symbols, after }: Difference,
): Promise<{ warnings: Warning[]; unsettled: Contracts } | undefined> {
  const { db, trees } = snapshot;
  const since = await findRevision(db, at?.since ?? "HEAD", branch);
  const revisions = (await revisionsSince(db, since, revision)).filter(
    (one) => one.agent !== agent && one.operation !== "sync",
  );
  if (revisions.length === 0 || options?.force) return undefined;
  const work = await trees.update(
    since.tree,
    files.map(({ path, after: entry }) => [path, entry]),
  );
  const contracts = {
    ours: { tree: work, paths: files.map(({ path }) => path) },
    theirs: { tree: revision.tree, paths: (await trees.diff(since.tree, revision.tree)).map(({ path }) => path) },
  };
  const written = new Set(
    symbols.flatMap(({ place, before }) => [addressOf(place), ...(before ? [addressOf(placeOf(before))] : [])]),
  );
  const broken = (await brokenIn(snapshot, after.tree, contracts)).filter(({ side, user, target }) =>
    side === "ours" ? user.name === "" || written.has(addressOf(user)) : written.has(addressOf(target)),
  );
  if (broken.length === 0) return undefined;
  if (branch !== snapshot.trunk) return { warnings: broken.map(brokenUseWarning), unsettled: contracts };
  const sides = {
    base: since.tree,
    ours: { tree: work, label: agent, revisions: [], author: { agent, intent } },
    theirs: { tree: revision.tree, label: branch, revisions },
  };
  await assertUnbroken(
    snapshot,
    sides,
    broken,
    "Nothing was recorded. Update the use and commit again, or add --force.",
  );
  return undefined;
}
