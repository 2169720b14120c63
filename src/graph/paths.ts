/**
 * `paths` with each of `changes` present or absent, as it says. Where that is so already it gives the same list, by
 * which what was worked out from it can be found again.
 */
export function pathsWith(paths: readonly string[], changes: ReadonlyMap<string, boolean>): readonly string[] {
  const listed = changes.size > 0 ? paths.filter((path) => changes.has(path)) : [];
  const present = [...changes].filter(([, isPresent]) => isPresent).map(([path]) => path);
  if (listed.length === present.length && listed.every((path) => changes.get(path))) return paths;
  return [...paths.filter((path) => !changes.has(path)), ...present];
}
