// Recording edits that were made to files by any means.
import { addressOf } from "../../model/code.ts";
import { groupBy } from "../../model/collections.ts";
import type { CosmError } from "../../model/errors.ts";
import { revisionsSince } from "../../store/ancestry.ts";
import { compare, type Difference, type FileDifference, isBySymbol, type SymbolDifference } from "../difference.ts";
import type { Target } from "../identity.ts";
import { activeLeases, covers, leasedError } from "../leases/table.ts";
import type { Position } from "../position.ts";
import { findRevision } from "../refs.ts";
import type { WriteRequest } from "../requests.ts";
import { claimsOfFile, claimsOfSymbol } from "./claims.ts";
import { assertNoRevert } from "./old-buffers.ts";
import type { Proposal } from "./proposal.ts";
import { applySelection, type Selection, selectionOf } from "./selection.ts";

export async function proposeCommit(
  position: Position,
  request: WriteRequest,
  targets: readonly string[],
  now: number,
): Promise<Proposal> {
  const { snapshot, recorded, disk, branch } = position;
  const all = await compare(recorded, disk.tree);
  const chosen = await selectionOf(all, targets);
  const isTrunk = branch === snapshot.trunk;
  const held = isTrunk ? await heldByOthers(all, chosen, request.agent, now) : new Map<unknown, CosmError>();
  const tree = await applySelection(all, {
    symbol: (change) => chosen.symbol(change) && !held.has(change),
    file: (file) => chosen.file(file) && !held.has(file),
  });
  const [refusal] = held.values();
  if (refusal && tree === recorded.tree) throw refusal;

  const difference = tree === disk.tree ? all : await compare(recorded, tree);
  if (!request.options?.revert) await assertNoRevert(snapshot.db, request.agent, difference);
  if (isTrunk && !request.options?.force) await assertFitsNewerWork(position, request, difference);
  const warnings = [...new Map([...held.values()].map((error) => [error.message, error])).values()].map(
    ({ message, details }) => ({
      code: "left_out",
      address: (details.lease as { address: string }).address,
      message: `Left unrecorded: ${message}`,
    }),
  );
  return { tree, disk: disk.tree, isByHand: true, warnings };
}

async function heldByOthers(
  all: Difference,
  chosen: Selection,
  agent: string,
  now: number,
): Promise<Map<SymbolDifference | FileDifference, CosmError>> {
  const { snapshot } = all.before;
  const leases = (await activeLeases(snapshot.db, now)).filter((lease) => lease.agent !== agent);
  const held = new Map<SymbolDifference | FileDifference, CosmError>();
  if (leases.length === 0) return held;
  const check = (change: SymbolDifference | FileDifference, claims: Target[]): void => {
    for (const claim of claims) {
      const lease = leases.find((one) => covers(one, claim));
      if (lease) held.set(change, leasedError(snapshot.name, lease));
    }
  };
  for (const change of all.symbols.filter(chosen.symbol)) check(change, await claimsOfSymbol(all, change));
  const byPath = groupBy(all.symbols, ({ place }) => place.path);
  for (const file of all.files.filter(chosen.file)) {
    check(file, claimsOfFile(file, byPath.get(file.path) ?? []));
    // A file that is gone, or can no longer be parsed, cannot be taken in part.
    const inFile =
      isBySymbol(file) && file.after ? [] : all.symbols.filter(({ before }) => before?.document.path === file.path);
    const refusal = inFile.map((change) => held.get(change)).find(Boolean);
    if (refusal) for (const change of [file, ...inFile]) held.set(change, refusal);
  }
  return held;
}

/**
 * A workspace on the trunk takes in others' revisions around its unrecorded work, so by now no merge is left in which
 * to notice that they broke it. The contracts are checked against the revision at which that work began.
 */
async function assertFitsNewerWork(
  { snapshot, revision, branch }: Position,
  request: WriteRequest,
  difference: Difference,
): Promise<void> {
  const since = request.at?.since && (await findRevision(snapshot.db, request.at.since, branch));
  if (!since || since.tree === revision.tree) return;
  const revisions = (await revisionsSince(snapshot.db, since, revision)).filter(({ agent }) => agent !== request.agent);
  if (revisions.length === 0) return;
  const { assertUnbroken, brokenIn } = await import("./combine.ts");
  const { trees } = snapshot;
  const work = await trees.update(
    since.tree,
    difference.files.map(({ path, after }) => [path, after]),
  );
  const broken = await brokenIn(snapshot, difference.after.tree, {
    ours: { tree: revision.tree, paths: (await trees.diff(since.tree, revision.tree)).map(({ path }) => path) },
    theirs: { tree: work, paths: difference.files.map(({ path }) => path) },
  });
  const written = new Set(difference.symbols.map(({ place }) => addressOf(place)));
  const sides = {
    base: since.tree,
    ours: { tree: revision.tree, label: branch, revisions },
    theirs: {
      tree: work,
      label: request.agent,
      revisions: [],
      author: { agent: request.agent, intent: request.intent ?? "" },
    },
  };
  const own = broken.filter(({ side, user }) => side === "theirs" && written.has(addressOf(user)));
  await assertUnbroken(snapshot, sides, own, "Nothing was recorded. Update the use and commit again, or add --force.");
}
