/** Orders `hashes` and all that they need so that each comes after its needs. A long chain costs no stack. */
export function afterWhatTheyNeed(hashes: Iterable<string>, needsOf: (hash: string) => string[]): string[] {
  const ordered = new Set<string>();
  const stack = [...hashes].reverse();
  for (let hash = stack.at(-1); hash !== undefined; hash = stack.at(-1)) {
    const waiting = ordered.has(hash) ? [] : needsOf(hash).filter((need) => !ordered.has(need));
    if (waiting.length === 0) ordered.add(stack.pop() ?? "");
    for (const need of waiting) stack.push(need);
  }
  return [...ordered];
}
