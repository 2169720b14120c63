/** Keeps `value` as the newest of at most `most`. Gives the oldest, if that had to go. */
export function keepNewest<Value>(map: Map<string, Value>, key: string, value: Value, most: number): Value | undefined {
  map.delete(key);
  map.set(key, value);
  if (map.size <= most) return undefined;
  const [oldestKey, oldest] = map.entries().next().value as [string, Value];
  map.delete(oldestKey);
  return oldest;
}
