import { addressOf, type Place } from "../model/code.ts";
import type { Change, Overlap } from "../model/shapes.ts";
import { readRevision } from "../store/revisions.ts";
import { EMPTY_TREE } from "../store/trees.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import { describeBranch } from "./branches.ts";
import { divergenceOf } from "./checkouts/fork-point.ts";
import { describeChanges } from "./describe-changes.ts";
import { compare } from "./difference.ts";
import { changesIn, renamesIn, unlandedChanges } from "./history/changes.ts";
import { fileId } from "./identity.ts";
import { activeLeases, overlapping } from "./leases/table.ts";
import { Code, type Position } from "./position.ts";
import { findRevision, headOf, readBranch } from "./refs.ts";
import type { StatusAnswer } from "./universe.ts";
import { stateOf } from "./verification/states.ts";

export async function status(position: Position, agent: string, now: number): Promise<StatusAnswer> {
  const { snapshot, recorded, disk, branch, revision } = position;
  const { db } = snapshot;
  const changes = await describeChanges(await compare(recorded, disk.tree));
  const { onlyOurs, onlyTheirs } = await divergenceOf(db, branch, revision, await headOf(db, snapshot.trunk));
  const unrecorded = changes.map(({ path, address = path, symbol_id = fileId(path) }) => ({
    symbol_id,
    path,
    name: address.slice(path.length + 1),
  }));
  // Two agents in one source file are no news unless they are in one symbol.
  const mine = [...(await changesIn(db, onlyOurs)), ...unrecorded].filter(
    ({ path, name }) => name !== "" || !sourceReaderOf(path),
  );
  const touched = new Map<string, Place>(mine.map(({ symbol_id, path, name }) => [symbol_id, { path, name }]));

  const others = (await activeLeases(db, now)).filter((lease) => lease.agent !== agent);
  const leases = new Set([
    ...others.filter(({ id }) => touched.has(id)),
    ...(await overlapping(disk, others, [...touched.values()])),
  ]);
  const landed = new Map<string, Overlap>();
  for (const row of touched.size > 0 ? await changesIn(db, onlyTheirs) : []) {
    const by = touched.has(row.symbol_id) && onlyTheirs.find(({ sequence }) => sequence === row.sequence);
    if (by)
      landed.set(row.symbol_id, {
        address: addressOf(row),
        state: "landed",
        agent_id: by.agent,
        branch: snapshot.trunk,
        intent: by.intent,
      });
  }
  const overlaps: Overlap[] = [
    ...[...leases].map(
      (lease): Overlap => ({ address: addressOf(lease), state: "leased", agent_id: lease.agent, intent: lease.intent }),
    ),
    ...(await unlandedChanges(db, [...touched.keys()], branch, onlyOurs)),
    ...landed.values(),
  ];
  const described = await describeBranch(snapshot, await readBranch(db, branch));
  return {
    changes,
    overlaps,
    touched: [...touched].map(([id, { path }]) => ({ id, path })),
    branch: described,
    ...(await stateOf(db, disk.tree, disk.tree === recorded.tree ? "applied" : "generated")),
  };
}

export async function diff(
  { snapshot, recorded, disk, branch }: Position,
  input: { from?: string; to?: string; revision?: string; targets?: string[]; withPatches?: boolean },
): Promise<Change[]> {
  const { db } = snapshot;
  const codeAt = async (spec: string): Promise<Code> => Code.of(snapshot, await findRevision(db, spec, branch));
  const revision = input.revision === undefined ? undefined : await findRevision(db, input.revision, branch);
  let before = input.from === undefined ? recorded : await codeAt(input.from);
  if (revision) {
    const [parent] = revision.parents;
    before = Code.of(snapshot, parent ? await readRevision(db, parent) : { tree: EMPTY_TREE, identities: EMPTY_TREE });
  }
  const { tree } = revision ?? (input.to === undefined ? disk : await codeAt(input.to));
  const renames = revision ? await renamesIn(db, [revision]) : [];
  const difference = await compare(before, tree, { renames });
  if (input.targets?.length) {
    const selection = await (await import("./write/selection.ts")).selectionOf(difference, input.targets);
    const changes = await describeChanges(
      { ...difference, symbols: difference.symbols.filter(selection.symbol) },
      input.withPatches,
    );
    const chosen = new Set(difference.files.filter(selection.file).map(({ path }) => path));
    return changes.filter(({ address, path }) => address !== undefined || chosen.has(path));
  }
  return describeChanges(difference, input.withPatches);
}
