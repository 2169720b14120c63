import { otherTextChanged } from "../merge/changes.ts";
import { addressOf } from "../model/code.ts";
import { groupBy } from "../model/collections.ts";
import type { Change } from "../model/shapes.ts";
import { type Difference, fileOp, isBySymbol, type SymbolDifference } from "./difference.ts";
import { placeOf } from "./position.ts";

/** Lists a difference for people and programs: each file's own change, if it has one, then its symbols'. */
export async function describeChanges(difference: Difference, withPatches = false): Promise<Change[]> {
  const patches = withPatches ? await import("./patches.ts") : undefined;
  const listed = difference.symbols.filter(({ op }) => op !== "renumbered");
  const byPath = groupBy(listed, ({ place }) => place.path);
  const left = new Set(listed.map(({ before }) => before?.document.path));
  const changes: Change[] = [];
  for (const file of difference.files) {
    const symbols = byPath.get(file.path) ?? [];
    const bySymbol = isBySymbol(file);
    const hasOwnChange =
      !bySymbol ||
      file.before?.kind !== file.after?.kind ||
      (symbols.length === 0 && !left.has(file.path)) ||
      otherTextChanged(file.documents);
    const patch = patches && (await patches.filePatch(difference, file));
    if (hasOwnChange || patch) changes.push({ op: fileOp(file), path: file.path, patch });
    if (bySymbol)
      for (const symbol of symbols) changes.push({ ...symbolChange(symbol), patch: patches?.symbolPatch(symbol) });
  }
  return changes;
}

function symbolChange({ op, id, place, before, after }: SymbolDifference): Change {
  const from = before && (op === "renamed" || op === "moved") ? addressOf(placeOf(before)) : undefined;
  const isResigned = op === "modified" && before?.symbol.signatureHash !== after?.symbol.signatureHash;
  return {
    op: op === "renumbered" ? "modified" : op,
    path: place.path,
    address: addressOf(place),
    symbol_id: id,
    from,
    ...(isResigned && { signature_changed: true }),
  };
}
