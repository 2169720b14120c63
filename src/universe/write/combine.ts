// Two lines of work made into one: merge, carry renames, check contracts.
import { type BrokenContract, brokenContracts, carryRenames, type MergeSide } from "../../merge/contracts.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import type { MergeConflict } from "../../model/shapes.ts";
import { plural } from "../../model/text.ts";
import type { StoredRevision } from "../../store/revisions.ts";
import { lastToChange, type RecordedRename, renamesIn } from "../history/changes.ts";
import type { FileConflict } from "../requests.ts";
import type { Snapshot } from "../snapshot.ts";
import { mergeTrees } from "./merge-trees.ts";

export interface Author {
  agent: string;
  intent: string;
}

export interface Side {
  tree: string;
  label: string;
  /** What it has recorded since the base. */
  revisions: readonly StoredRevision[];
  /** For work that is in no revision yet. */
  author?: Author;
  renames?: readonly RecordedRename[];
}

export interface Sides {
  base: string;
  ours: Side;
  theirs: Side;
}

/** Enough to check the contracts between two sides again, against a later tree. */
export type Contracts = Record<"ours" | "theirs", { tree: string; paths: string[] }>;

export interface Combination {
  tree: string;
  conflicts: FileConflict[];
  /** Undefined when a side has changed nothing. */
  contracts?: Contracts;
}

export async function combine(snapshot: Snapshot, { base, ours, theirs }: Sides): Promise<Combination> {
  const labels = { ours: ours.label, theirs: theirs.label };
  const [ourRenames, theirRenames] = [await renamesOf(snapshot, ours), await renamesOf(snapshot, theirs)];
  const merged = await mergeTrees(snapshot, { base, ours: ours.tree, theirs: theirs.tree }, labels, [
    ...ourRenames,
    ...theirRenames,
  ]);
  if (ours.tree === base || theirs.tree === base) return merged;
  const changed = async ({ tree }: Side): Promise<Contracts["ours"]> => ({
    tree,
    paths: (await snapshot.trees.diff(base, tree)).map(({ path }) => path),
  });
  const contracts = { ours: await changed(ours), theirs: await changed(theirs) };
  let { tree } = merged;
  for (const [recorded, user] of [
    [ourRenames, contracts.theirs],
    [theirRenames, contracts.ours],
  ] as const) {
    const renames = recorded.filter(({ refactored }) => refactored);
    if (renames.length === 0) continue;
    const texts = await carryRenames(await mergeSide(snapshot, user), await snapshot.view(tree), renames);
    tree = await snapshot.withTexts(tree, texts);
  }
  return { tree, conflicts: merged.conflicts, contracts };
}

async function renamesOf({ db }: Snapshot, { renames, revisions }: Side): Promise<readonly RecordedRename[]> {
  return renames ?? renamesIn(db, revisions);
}

async function mergeSide(snapshot: Snapshot, { tree, paths }: Contracts["ours"]): Promise<MergeSide> {
  return { view: await snapshot.view(tree), paths };
}

export async function brokenIn(
  snapshot: Snapshot,
  tree: string,
  contracts: Contracts | undefined,
): Promise<BrokenContract[]> {
  if (!contracts) return [];
  const [ours, theirs] = [await mergeSide(snapshot, contracts.ours), await mergeSide(snapshot, contracts.theirs)];
  return brokenContracts({ ours, theirs, merged: await snapshot.view(tree) });
}

/** Combines two sides, or refuses with `conflict` or, unless `force` is set, `contract`. */
export async function combineOrRefuse(
  snapshot: Snapshot,
  sides: Sides,
  wayThrough: string,
  force = false,
): Promise<string> {
  const { tree, conflicts, contracts } = await combine(snapshot, sides);
  if (conflicts.length > 0)
    throw await conflictError(
      snapshot,
      sides,
      conflicts.flatMap((file) => file.conflicts),
      wayThrough,
    );
  if (!force) await assertUnbroken(snapshot, sides, await brokenIn(snapshot, tree, contracts), wayThrough);
  return tree;
}

async function authorOf({ db }: Snapshot, side: Side, place: Place): Promise<Author | undefined> {
  const author = side.author ?? (await lastToChange(db, side.revisions, place));
  return author && { agent: author.agent, intent: author.intent };
}

const credit = (side: Side, author: Author | undefined): string =>
  author ? `${author.agent} (${JSON.stringify(author.intent.split("\n", 1)[0])})` : side.label;

const andMore = (count: number, noun: string): string => (count > 1 ? `; ${plural(count - 1, `more ${noun}`)}` : "");

export async function conflictError(
  snapshot: Snapshot,
  sides: Sides,
  conflicts: MergeConflict[],
  hint: string,
): Promise<CosmError> {
  const { path = "", address = "", reason = "" } = conflicts[0] ?? {};
  const place = { path, name: address.slice(path.length + 1) };
  const [ours, theirs] = [await authorOf(snapshot, sides.ours, place), await authorOf(snapshot, sides.theirs, place)];
  const between = `${credit(sides.ours, ours)} and ${credit(sides.theirs, theirs)}`;
  const message = `Conflict in ${address} between ${between}: ${reason}${andMore(conflicts.length, "conflict")}`;
  return new CosmError("conflict", message, hint, { conflicts, ours, theirs });
}

export async function assertUnbroken(
  snapshot: Snapshot,
  sides: Sides,
  broken: BrokenContract[],
  hint: string,
): Promise<void> {
  const [first] = broken;
  if (!first) return;
  const [user, breaker] = first.side === "ours" ? [sides.ours, sides.theirs] : [sides.theirs, sides.ours];
  const use = credit(user, await authorOf(snapshot, user, first.user));
  const change = credit(breaker, await authorOf(snapshot, breaker, first.target));
  const message = `${first.reason.replace(/\.$/, "")}. The two changes are by ${use} and ${change}${andMore(broken.length, "use")}`;
  const uses = broken.map(({ user: from, line, target, reason }) => ({
    user: addressOf(from),
    line,
    target: addressOf(target),
    reason,
  }));
  throw new CosmError("contract", message, hint, { uses });
}
