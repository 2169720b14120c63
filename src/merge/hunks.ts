import { diffArrays } from "diff";

/** Items `from` to `to` of the old sequence became items `newFrom` to `newTo` of the new one. Ends are exclusive. */
export interface Hunk {
  from: number;
  to: number;
  newFrom: number;
  newTo: number;
}

/** Diffing takes time quadratic in the edits. Past this many, all between the first and the last is one hunk. */
const MOST_EDITS = 4000;

export function hunksBetween<Item>(olds: readonly Item[], news: readonly Item[]): Hunk[] {
  const shortest = Math.min(olds.length, news.length);
  let [head, tail] = [0, 0];
  while (head < shortest && olds[head] === news[head]) head++;
  while (head + tail < shortest && olds.at(-1 - tail) === news.at(-1 - tail)) tail++;
  const common = commonIndexes(olds.slice(head, olds.length - tail), news.slice(head, news.length - tail));
  common.push([olds.length - tail - head, news.length - tail - head]);

  const hunks: Hunk[] = [];
  let [from, newFrom] = [head, head];
  for (const [old, fresh] of common) {
    const [to, newTo] = [head + old, head + fresh];
    if (to > from || newTo > newFrom) hunks.push({ from, to, newFrom, newTo });
    [from, newFrom] = [to + 1, newTo + 1];
  }
  return slide(hunks, olds, news);
}

/** The index pairs of a longest common subsequence. Items that one sequence lacks do not count as edits. */
function commonIndexes<Item>(olds: readonly Item[], news: readonly Item[]): [number, number][] {
  const sharedIndexes = (items: readonly Item[], others: ReadonlySet<Item>): number[] =>
    items.flatMap((item, at) => (others.has(item) ? [at] : []));
  const [lefts, rights] = [sharedIndexes(olds, new Set(news)), sharedIndexes(news, new Set(olds))];
  const changes = diffArrays(
    lefts.map((at) => olds[at]),
    rights.map((at) => news[at]),
    { maxEditLength: MOST_EDITS },
  );
  const pairs: [number, number][] = [];
  let [left, right] = [0, 0];
  for (const { added, removed, count } of changes ?? []) {
    if (!added && !removed) {
      for (let step = 0; step < count; step++) pairs.push([lefts[left + step] ?? 0, rights[right + step] ?? 0]);
    }
    if (!added) left += count;
    if (!removed) right += count;
  }
  return pairs;
}

/**
 * Among repeated lines, an insertion or deletion can be placed in several ways. Joining it to a neighbouring hunk, or
 * else putting it as low as it goes, makes two sides that made the same change show the same hunk.
 */
function slide<Item>(hunks: Hunk[], olds: readonly Item[], news: readonly Item[]): Hunk[] {
  const fits = ({ from, to, newFrom, newTo }: Hunk, offset: number): boolean =>
    from === to
      ? news[newFrom + offset] === news[newTo + offset]
      : newFrom === newTo && olds[from + offset] === olds[to + offset];
  const shift = (hunk: Hunk, by: number): Hunk => ({
    from: hunk.from + by,
    to: hunk.to + by,
    newFrom: hunk.newFrom + by,
    newTo: hunk.newTo + by,
  });
  const slid: Hunk[] = [];
  for (const [at, original] of hunks.entries()) {
    let hunk = original;
    const previous = slid.at(-1);
    while (previous && hunk.from > previous.to && fits(hunk, -1)) hunk = shift(hunk, -1);
    if (previous && hunk.from === previous.to) {
      hunk = { ...hunk, from: previous.from, newFrom: previous.newFrom };
      slid.pop();
    }
    const limit = hunks[at + 1]?.from ?? olds.length;
    while (hunk.to < limit && fits(hunk, 0)) hunk = shift(hunk, 1);
    slid.push(hunk);
  }
  return slid;
}
