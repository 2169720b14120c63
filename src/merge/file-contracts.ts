import { emptyView, withTexts } from "../graph/view.ts";
import { disputeFlaws, type Flaw } from "./check.ts";
import type { Chunk } from "./chunks.ts";
import { brokenContracts } from "./contracts.ts";
import { linesOf } from "./hunks.ts";
import type { Versions } from "./versions.ts";

/** The merged text of a file seen alone, with a dispute at each use that the merge broke. */
export async function disputeBrokenContracts(path: string, texts: Versions<string>, text: string): Promise<Chunk[]> {
  const ours = { view: await withTexts(emptyView, [[path, texts.ours]]), paths: [path] };
  const theirs = { view: await withTexts(emptyView, [[path, texts.theirs]]), paths: [path] };
  const merged = await withTexts(emptyView, [[path, text]]);
  const broken = await brokenContracts({ ours, theirs, merged });
  if (broken.length === 0) return [text];

  const symbols = (await merged.document(path))?.outline.symbols ?? [];
  const lines = linesOf(text);
  const flaws = broken.flatMap(({ user, line, target, reason }): Flaw[] => {
    const conflict = { symbol: user.name, reason };
    const start = lines.slice(0, line - 1).join("").length;
    const declaration = symbols.find(({ qualifiedName }) => qualifiedName === target.name);
    const offsets = declaration ? [start, declaration.nameStart] : [start];
    return offsets.map((offset) => ({ start: offset, end: offset, conflict }));
  });
  return disputeFlaws(text, texts, flaws);
}
