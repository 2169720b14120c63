// Whether trees are verified. Writes and short queries load this, so it stays small.
import { unique } from "../../model/collections.ts";
import type { ChangeState } from "../../model/shapes.ts";
import { compiledOnce, forLists, padded, readMeta } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";

export const EVIDENCE_COUNTER = "evidence";

const rowsOf = compiledOnce((db, trees: string[]) =>
  db.selectFrom("evidence").select(["tree", "state", "flags"]).where("tree", "in", trees),
);

/** A transaction has read `meta` already, so a universe in which no gate has run pays for no query. */
export async function hasEvidence(db: Db): Promise<boolean> {
  return (await readMeta(db)).has(`counter.${EVIDENCE_COUNTER}`);
}

/** Looks `trees` up at once. `otherwise` is the state of one that is not verified. */
export async function statesOf(
  db: Db,
  trees: readonly string[],
  otherwise: "generated" | "applied" = "applied",
): Promise<(tree: string) => ChangeState> {
  const rows = (await hasEvidence(db)) ? await forLists(unique(trees), (some) => rowsOf(db, padded(some))) : [];
  const byTree = new Map(rows.map((row) => [row.tree, row]));
  return (tree) => {
    const { state, flags = "[]" } = byTree.get(tree) ?? {};
    return { state: state === "verified" ? state : otherwise, ...(flags !== "[]" && { flags: JSON.parse(flags) }) };
  };
}

export async function stateOf(db: Db, tree: string, otherwise?: "generated" | "applied"): Promise<ChangeState> {
  return (await statesOf(db, [tree], otherwise))(tree);
}
