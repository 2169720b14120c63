import { sameButForLayout } from "../syntax/layout.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import { disputeFlaws, flawsOf, isPlainlySound, misplacesEdit } from "./check.ts";
import { type Chunk, cleanText, type Settle, settled } from "./chunks.ts";
import type { Grammar, Source } from "./grammar.ts";
import { mergeLines, SAME_LINES } from "./line-merge.ts";
import { type MergeContext, mergeSources } from "./list-merge.ts";
import { allOf, type Versions } from "./versions.ts";

export interface TextMerge {
  path: string;
  texts: Versions<string>;
  grammar: Grammar | undefined;
  settle: Settle;
  lineEnd: string;
}

/** By lines if that is clean and sound, which keeps every right answer of git's; otherwise by syntax. */
export async function mergeTexts({ path, texts, grammar, settle, lineEnd }: TextMerge): Promise<Chunk[]> {
  const byLines = mergeLines(texts, { symbol: "", reason: SAME_LINES });
  if (!grammar) return settled(byLines, settle);
  const clean = cleanText(byLines);
  if (clean !== undefined && grammar(clean, (merged) => isPlainlySound(merged, texts))) return [clean];

  // Comparing layouts is asynchronous while trees are only lent, so a merge that asks is run again with the answers.
  const reader = sourceReaderOf(path);
  const answers = new Map<string, boolean>();
  for (;;) {
    const questions: [string, string][] = [];
    const ask = (left: string, right: string): boolean => {
      if (!reader || left.replace(/\s+/g, "") !== right.replace(/\s+/g, "")) return false;
      if (!answers.has(`${left}\0${right}`)) questions.push([left, right]);
      return answers.get(`${left}\0${right}`) ?? false;
    };
    const context = { settle, lineEnd, sameButForLayout: ask };
    const chunks = grammar(texts.base, (base) =>
      grammar(texts.ours, (ours) =>
        grammar(texts.theirs, (theirs) => mergeParsed({ base, ours, theirs }, byLines, grammar, context)),
      ),
    );
    if (!reader || questions.length === 0) return chunks;
    for (const [left, right] of questions)
      answers.set(`${left}\0${right}`, await sameButForLayout(reader, left, right));
  }
}

function mergeParsed(sources: Versions<Source>, byLines: Chunk[], grammar: Grammar, context: MergeContext): Chunk[] {
  const clean = cleanText(byLines);
  const isSound = (merged: Source): boolean =>
    flawsOf(merged, sources).length === 0 && (!isReadable(sources) || !misplacesEdit(merged, sources));
  if (clean !== undefined && grammar(clean, isSound)) return [clean];

  const chunks = (isReadable(sources) && mergeSources(sources, context)) || settled(byLines, context.settle);
  const text = cleanText(chunks);
  const flaws = text === undefined ? [] : grammar(text, (merged) => flawsOf(merged, sources));
  if (text === undefined || flaws.length === 0) return chunks;
  return settled(disputeFlaws(text, { ours: sources.ours.text, theirs: sources.theirs.text }, flaws), context.settle);
}

/** Errors that all three versions have are taken for gaps in the grammar, which leave the rest of the tree right. */
function isReadable(sources: Versions<Source>): boolean {
  const count = sources.base.outline.errors.length;
  return allOf(sources).every(
    ({ outline, root }) => outline.errors.length === count && (count === 0 || root.entries.length > 0),
  );
}
