import { moveSymbol, type Refactoring, renameSymbol } from "../../merge/refactor/index.ts";
import { addressOf } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import { useOptimiser } from "../../model/optimiser.ts";
import { assertSafePath } from "../../model/safe-path.ts";
import { shellWord } from "../../model/text.ts";
import { type Code, type Position, placeOf } from "../position.ts";
import type { Action } from "../requests.ts";
import type { Proposal } from "./proposal.ts";

/** Refactors the recorded files and those on disk apart, so that unrecorded uses follow and stay unrecorded. */
export async function proposeRefactoring(
  { snapshot, recorded, disk }: Position,
  action: Extract<Action, { type: "rename" | "move" }>,
): Promise<Proposal> {
  useOptimiser();
  const located = await disk.locate(action.symbol);
  const from = placeOf(located);
  if (!(await recorded.at(from))) {
    const hint = `Record it first: cosm commit ${shellWord(addressOf(from))} -m INTENT`;
    throw new CosmError("unrecorded", `${from.name} is not recorded yet`, hint);
  }
  const isDone = action.type === "rename" ? action.name === located.symbol.name : action.path === from.path;
  if (isDone) return { tree: recorded.tree, results: [from], intent: "" };
  if (action.type === "move") assertSafePath(action.path);
  const refactor = async (code: Code): Promise<Refactoring> =>
    action.type === "rename"
      ? renameSymbol(await code.view(), from, action.name)
      : moveSymbol(await code.view(), from, action.path);
  const done = await refactor(recorded);
  const onDisk = disk.tree === recorded.tree ? done : await refactor(disk);
  for (const path of done.texts.keys()) await assertNotOpaque(recorded, disk, path);

  const tree = await snapshot.withTexts(recorded.tree, done.texts);
  return {
    tree,
    disk: await snapshot.withTexts(disk.tree, onDisk.texts),
    intent: `${action.type === "rename" ? "Rename" : "Move"} ${from.name} to ${action.type === "rename" ? action.name : action.path}`,
    renames: done.relocated.map((rename) => ({ ...rename, refactored: true })),
    replaces: [await recorded.identities.targetOf(located.document, located.symbol)],
    results: [done.place],
    keepsUses: true,
    warnings: onDisk.left.map(({ address, line, reason }) => ({
      code: "left",
      address,
      message: `${address}, line ${line}: ${reason}`,
    })),
  };
}

/** A refactoring sees only parsed files, and would take any other for one that is not there. */
async function assertNotOpaque(recorded: Code, disk: Code, path: string): Promise<void> {
  for (const code of [recorded, disk]) {
    if (!(await code.snapshot.trees.has(code.tree, path)) || (await code.document(path))) continue;
    throw new CosmError(
      "invalid",
      `${path} exists, but is not a source file that cosm can parse`,
      "Choose another file.",
    );
  }
}
