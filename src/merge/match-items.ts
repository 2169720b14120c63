import { groupBy } from "../model/collections.ts";
import { hunksBetween } from "./hunks.ts";
import { contentOf, type Item } from "./items.ts";
import { bestPairs, type Fingerprint, fingerprintOf, isEditOf, similarity } from "./similarity.ts";

/** How alike two items with no key must be, when others around them changed too, to count as one that was edited. */
const ALIKE = 0.5;

/** For each item of a side that was in the base, the base's item. */
export function matchItems(olds: readonly Item[], news: readonly Item[]): Map<Item, Item> {
  const matches = new Map<Item, Item>();
  const taken = new Set<Item>();
  const link = (old: Item | undefined, fresh: Item | undefined): void => {
    if (!old || !fresh) return;
    matches.set(fresh, old);
    taken.add(old).add(fresh);
  };
  const free = (items: readonly Item[]): Item[] => items.filter((item) => !taken.has(item));
  const linkBest = (lefts: readonly Item[], rights: readonly Item[], score: Score): void => {
    for (const pair of bestPairs(free(lefts), free(rights), score)) link(...pair);
  };

  const oldsByKey = groupBy(olds, (item) => item.key);
  for (const [key, group] of groupBy(news, (item) => item.key)) {
    const namesakes = oldsByKey.get(key);
    if (key === undefined || !namesakes || namesWentElsewhere(namesakes, group, news)) continue;
    if (group.length === 1 && namesakes.length === 1) link(namesakes[0], group[0]);
    else linkBest(namesakes, group, (old, fresh) => (contentOf(old) === contentOf(fresh) ? 9 : likeness(old, fresh)));
  }

  const oldIdentities = olds.map((item) => (taken.has(item) ? item : contentOf(item)));
  const hunks = hunksBetween(
    oldIdentities,
    news.map((item) => matches.get(item) ?? contentOf(item)),
  );
  let [oldAt, newAt] = [0, 0];
  for (const hunk of [...hunks, { from: olds.length, to: 0, newTo: 0 }]) {
    while (oldAt < hunk.from) link(olds[oldAt++], news[newAt++]);
    [oldAt, newAt] = [hunk.to, hunk.newTo];
  }

  for (const { from, to, newFrom, newTo } of hunks) {
    const [gone, come] = [free(olds.slice(from, to)), free(news.slice(newFrom, newTo))];
    const isSole = gone.length === 1 && come.length === 1;
    linkBest(gone, come, (old, fresh) => {
      if (old.role !== fresh.role) return 0;
      if (old.symbol && fresh.symbol) return Number(printOf(old).exact === printOf(fresh).exact);
      if (old.key !== undefined && fresh.key !== undefined) return 0;
      const score = likeness(old, fresh);
      return score >= ALIKE || (isSole && old.key === fresh.key) ? score + 1 : 0;
    });
  }
  // What is left may have been renamed, moved, or both.
  linkBest(olds, news, (old, fresh) => {
    const isSameSort = old.symbol ? old.symbol.kind === fresh.symbol?.kind : !old.key && !fresh.key;
    if (!isSameSort || old.role !== fresh.role) return 0;
    return old.code === fresh.code || isEditOf(printOf(old), printOf(fresh)) ? likeness(old, fresh) : 0;
  });
  return matches;
}

/** Whether one item may be what became of another, say by being wrapped in a condition. */
export function mayComeFrom(fresh: Item, old: Item): boolean {
  // Between two items with names, matching has already ruled a rename out.
  if (fresh.key !== undefined && old.key !== undefined) return false;
  return similarity(fingerprintOf(old.code), fingerprintOf(fresh.code)) >= 0.4;
}

/** An import whose names now all come from another module is not the import that kept its module's name. */
function namesWentElsewhere(olds: readonly Item[], namesakes: readonly Item[], news: readonly Item[]): boolean {
  const names = olds.flatMap(({ entry, declares }) => (entry?.unites ? declares : []));
  const hasOne = ({ declares }: Item): boolean => declares.some((name) => names.includes(name));
  return names.length > 0 && !namesakes.some(hasOne) && news.some(hasOne);
}

type Score = (old: Item, fresh: Item) => number;

/** A name that both declare is surer than any resemblance. */
function likeness(old: Item, fresh: Item): number {
  const sharesName = old.declares.some((name) => fresh.declares.includes(name));
  return similarity(printOf(old), printOf(fresh)) + Number(sharesName);
}

const prints = new WeakMap<Item, Fingerprint>();

function printOf(item: Item): Fingerprint {
  const print = prints.get(item) ?? fingerprintOf(item.code, item.symbol?.name);
  prints.set(item, print);
  return print;
}
