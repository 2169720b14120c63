/** What a text is made of, for telling whether another text is an edit of it. */
export interface Fingerprint {
  /** The tokens joined: equal for texts that differ only in layout and in the masked names. */
  exact: string;
  tokenCount: number;
  /** Pairs of neighbouring tokens. Single tokens would make all short functions look alike. */
  pairs: ReadonlySet<string>;
}

export function fingerprintOf(text: string, maskedName = ""): Fingerprint {
  const maskedNames = maskedName.split(/[^\p{L}\p{N}_$]+/u);
  const tokens = (text.match(/[\p{L}\p{N}_$]+|\S/gu) ?? []).map((token) => (maskedNames.includes(token) ? "" : token));
  const pairs = new Set(tokens.map((token, at) => `${tokens[at - 1]} ${token}`));
  return { exact: tokens.join(" "), tokenCount: tokens.length, pairs };
}

/** From 0, for nothing in common, to 1. */
export function similarity(left: Fingerprint, right: Fingerprint): number {
  if (left.exact === right.exact) return 1;
  let shared = 0;
  for (const pair of left.pairs) if (right.pairs.has(pair)) shared++;
  return (2 * shared) / (left.pairs.size + right.pairs.size + 1);
}

/** Below twenty tokens, unrelated texts resemble each other by chance. */
export function isTelling({ tokenCount }: Fingerprint): boolean {
  return tokenCount >= 20;
}

/** Whether resemblance alone shows that one text came from the other. */
export function isEditOf(left: Fingerprint, right: Fingerprint): boolean {
  return isTelling(left) && isTelling(right) && similarity(left, right) >= 0.7;
}

/** Past this many comparisons nothing is paired: a missed match costs less than a write that stalls. */
const MOST_COMPARISONS = 40_000;

/** Pairs items best score first, earlier items first among equals. A score of 0 means no match. */
export function bestPairs<Item>(
  lefts: readonly Item[],
  rights: readonly Item[],
  score: (left: Item, right: Item) => number,
): [Item, Item][] {
  if (lefts.length * rights.length > MOST_COMPARISONS) return [];
  const candidates = lefts
    .flatMap((left) => rights.map((right) => ({ left, right, score: score(left, right) })))
    .filter((candidate) => candidate.score > 0)
    .sort((one, other) => other.score - one.score);
  const taken = new Set<Item>();
  const pairs: [Item, Item][] = [];
  for (const { left, right } of candidates) {
    if (taken.has(left) || taken.has(right)) continue;
    taken.add(left).add(right);
    pairs.push([left, right]);
  }
  return pairs;
}
