// The last resort for code that both sides changed: edits to different lines, whatever became of the layout.
import type { Lexicon } from "../syntax/merge-rules.ts";
import { addSameLine, collide, type Edit, editsBetween, isSameEdit, keysOf } from "./token-edits.ts";
import { breaksLine, indentOf, type Token, tokensOf } from "./tokens.ts";
import { anyChange, mapVersions, otherSide, SIDES, type Side, type Versions } from "./versions.ts";

type SidedEdit = Edit & { side: Side };

/** Every edit is compared with every edit of the other side. Code that was rewritten past this conflicts. */
const MOST_PAIRS = 1_000_000;

/** Undefined when the sides changed one line in different ways, or added code at one place. */
export function mergeTokens(texts: Versions<string>, lexicon: Lexicon): string | undefined {
  const tokens = mapVersions(texts, (text) => tokensOf(text, lexicon));
  const [ours = [], theirs = []] = SIDES.map((side) =>
    editsBetween(tokens.base, tokens[side]).map((edit) => ({ ...edit, side })),
  );
  if (ours.length * theirs.length > MOST_PAIRS) return undefined;
  const own = { ours: ours.filter(isNotIn(theirs)), theirs: theirs.filter(isNotIn(ours)) };
  if (
    own.ours.some((one) => own.theirs.some((other) => collide(one, other) && !areParagraphs(one, other, tokens.base)))
  )
    return undefined;
  if (addSameLine(own.ours, own.theirs)) return undefined;
  if (SIDES.some((side) => usesRetiredName(own[side], tokens.base, tokens[otherSide(side)], lexicon))) return undefined;

  const edits = [...ours, ...own.theirs].sort((left, right) => left.from - right.from || left.to - right.to);
  const merged = weave(edits, tokens, {
    ours: survivors(ours, tokens, "ours"),
    theirs: survivors(theirs, tokens, "theirs"),
  });
  const text = merged.map(({ space, text: word }) => space + word).join("");
  // One side's layout may change what the other's tokens say, as when it joins a line to a new comment.
  return keysOf(tokensOf(text, lexicon)).join("\0") === keysOf(merged).join("\0") ? text : undefined;
}

function isNotIn(edits: readonly Edit[]): (edit: Edit) => boolean {
  return (edit) => !edits.some((other) => isSameEdit(edit, other));
}

/** Sentences and tags that are added inside a comment or a docstring may stand in either order. */
function areParagraphs(one: Edit, other: Edit, base: readonly Token[]): boolean {
  const isParagraph = ({ from, to, added }: Edit): boolean =>
    from === to &&
    [base[from - 1], ...added, base[from]].every((token) => token?.isProse) &&
    /^[#/*\s]*(?:\p{Lu}|[:@]\w|\.\. )/u.test(added.find(({ text }) => /\w/.test(text))?.text ?? "");
  const repeats = one.added.some(({ key }) => /\w/.test(key) && keysOf(other.added).includes(key));
  return isParagraph(one) && isParagraph(other) && !repeats;
}

/** Whether new code mentions a name that the other side took out altogether, as by renaming a local variable. */
function usesRetiredName(
  edits: readonly Edit[],
  base: readonly Token[],
  other: readonly Token[],
  { keywords }: Lexicon,
): boolean {
  const namesIn = (tokens: readonly Token[]): string[] =>
    tokens.flatMap(({ text, isProse }) => (isProse ? [] : namesOf(text)));
  const kept = new Set(namesIn(other));
  const retired = new Set(namesIn(base).filter((name) => !kept.has(name) && !keywords.test(name)));
  return edits.some(({ added }) => namesIn(added).some((name) => retired.has(name)));
}

/** A string may hold names between braces. */
function namesOf(text: string): string[] {
  const code = /["'`]/.test(text) ? (text.match(/\{[^{}]*\}/g) ?? []).join() : text;
  return code.match(/[\p{ID_Start}_$][\p{ID_Continue}$]*/gu) ?? [];
}

/** For each base token, the side's token, where it kept that. */
function survivors(edits: readonly Edit[], tokens: Versions<Token[]>, side: Side): Survivors {
  const found: Survivors = { tokens: [], spaces: [] };
  let [at, newAt] = [0, 0];
  for (const edit of [...edits, undefined]) {
    for (; at < (edit?.from ?? tokens.base.length); at++, newAt++) {
      found.tokens[at] = tokens[side][newAt];
      found.spaces[at] = tokens[side][newAt]?.space;
    }
    if (!edit) break;
    if (edit.to > at && edit.added[0]) found.spaces[at] = edit.added[0].space;
    [at, newAt] = [edit.to, edit.newTo];
  }
  return found;
}

interface Survivors {
  tokens: (Token | undefined)[];
  /** The space before it, or before what took its place. */
  spaces: (string | undefined)[];
}

function weave(edits: readonly SidedEdit[], tokens: Versions<Token[]>, kept: Record<Side, Survivors>): Token[] {
  const merged: Token[] = [];
  let done = 0;
  /** After an edit, the side that made it knows best what space comes next. */
  let leader: Side = "ours";
  const spaceAt = (at: number): string => {
    const base = tokens.base[at]?.space ?? "";
    const [ours = base, theirs = base] = [kept[leader].spaces[at], kept[otherSide(leader)].spaces[at]];
    return anyChange({ base, ours, theirs });
  };
  const copyUpTo = (end: number): void => {
    for (const base of tokens.base.slice(done, end)) {
      const [ours = base, theirs = base] = [kept.ours.tokens[done], kept.theirs.tokens[done]];
      merged.push({
        ...base,
        space: spaceAt(done),
        text: anyChange(mapVersions({ base, ours, theirs }, ({ text }) => text)),
      });
      done++;
    }
  };
  for (const edit of edits) {
    copyUpTo(edit.from);
    leader = edit.side;
    const reindent = reindenter(edit, tokens.base, kept[otherSide(leader)]);
    const isReplacement = edit.to > edit.from;
    for (const [at, token] of edit.added.entries())
      merged.push({ ...token, space: at === 0 && isReplacement ? spaceAt(edit.from) : reindent(token.space) });
    done = edit.to;
  }
  copyUpTo(tokens.base.length);
  return merged;
}

/** Moves an edit's new lines as far as the other side moved the line that it starts on. */
function reindenter({ from }: Edit, base: readonly Token[], other: Survivors): (space: string) => string {
  const start = base.findLastIndex(({ space }, at) => at <= from && breaksLine(space));
  const [old, fresh] = [indentOf(base[start]?.space ?? ""), indentOf(other.spaces[start] ?? "")];
  return (space) => {
    const indent = indentOf(space);
    if (old === undefined || fresh === undefined || !indent?.startsWith(old)) return space;
    return space.slice(0, -indent.length || undefined) + fresh + indent.slice(old.length);
  };
}
