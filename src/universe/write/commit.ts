// Recording edits that were made to files by any means.
import { groupBy } from "../../model/collections.ts";
import type { CosmError } from "../../model/errors.ts";
import { compare, type Difference, type FileDifference, isBySymbol, type SymbolDifference } from "../difference.ts";
import type { Target } from "../identity.ts";
import { activeLeases, covers, leasedError } from "../leases/table.ts";
import type { Position } from "../position.ts";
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
  const isOverNewerWork = request.at?.since !== undefined && request.at.since !== position.revision.hash;
  const newer = isOverNewerWork
    ? await (await import("./newer-work.ts")).checkAgainstNewerWork(position, request, difference)
    : undefined;
  const warnings = [...held.values()].map(({ message, details }) => ({
    code: "left_out",
    address: (details.lease as { address: string }).address,
    message: `Left unrecorded: ${message}`,
  }));
  return {
    tree,
    disk: disk.tree,
    isByHand: true,
    warnings: [...warnings, ...(newer?.warnings ?? [])],
    unsettled: newer?.unsettled,
  };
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
