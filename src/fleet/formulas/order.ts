// Ordering things that need one another.

/** Each comes after all that it needs, and otherwise where it was. `refuse` is given a cycle, with its first id twice. */
export function inOrderOfNeeds(
  ids: readonly string[],
  needsOf: (id: string) => readonly string[],
  refuse: (cycle: string[]) => never,
): string[] {
  const ordered = new Set<string>();
  const visit = (id: string, trail: readonly string[]): void => {
    if (trail.includes(id)) refuse([...trail.slice(trail.indexOf(id)), id]);
    if (ordered.has(id)) return;
    for (const need of needsOf(id)) visit(need, [...trail, id]);
    ordered.add(id);
  };
  for (const id of ids) visit(id, []);
  return [...ordered];
}
