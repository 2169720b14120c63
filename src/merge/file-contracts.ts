import { emptyView, OverlayView } from "../graph/view.ts";
import { linesOf } from "../model/text.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import { disputeFlaws, type Flaw } from "./check.ts";
import type { Chunk } from "./chunks.ts";
import { type BrokenUse, brokenInFile, brokenPromises } from "./contracts.ts";
import { type Uses, usesIn } from "./uses.ts";
import type { Versions } from "./versions.ts";

/** The merged text of a file seen alone, with a dispute at each use that the merge broke. */
export async function disputeBrokenContracts(path: string, texts: Versions<string>, text: string): Promise<Chunk[]> {
  const merged = await usesAlone(path, text);
  if (!merged) return [text];
  const [ours, theirs] = [await usesAlone(path, texts.ours), await usesAlone(path, texts.theirs)];
  const broken: BrokenUse[] = await brokenInFile(merged, { ours, theirs });
  if (ours && theirs) {
    const sides = [ours, theirs].map(({ view }) => ({ view, paths: [path] }));
    for (const [side, other] of [sides, sides.toReversed()])
      if (side && other) broken.push(...(await brokenPromises(side, other, merged.view)));
  }
  if (broken.length === 0) return [text];

  const { symbols } = merged.document.outline;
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

/** Walking the tree is most of the cost, so one walk gives both the view and its sites. */
async function usesAlone(path: string, text: string): Promise<Uses | undefined> {
  const reader = sourceReaderOf(path);
  if (!reader) return undefined;
  const [parser, factReader] = await Promise.all([reader.language.parser(), reader.language.factReader()]);
  const { uses, ...analysis } = parser.parse(text, reader.extension, (tree, outline) => {
    const read = factReader.readUses(tree, text, outline);
    return { outline, facts: read.facts(), uses: read.uses };
  });
  return usesIn(new OverlayView(emptyView, new Map([[path, { ...analysis, text: async () => text }]])), path, uses);
}
