/** The same `count` items on every run, in a shuffled order. */
export function seededSample(items, count, seed = 1) {
  let state = seed;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state;
  };
  return items
    .map((item) => ({ item, order: next() }))
    .sort((left, right) => left.order - right.order)
    .slice(0, count)
    .map(({ item }) => item);
}

export function percentile(values, share) {
  return values.toSorted((left, right) => left - right)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

/** The symbols that another place calls, in the order of their addresses. */
export function calledSymbols({ symbols, edges }) {
  const called = new Set(edges.filter(({ kind, from, to }) => kind === "calls" && from !== to).map(({ to }) => to));
  return symbols.filter(({ address }) => called.has(address));
}
