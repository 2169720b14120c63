import { sourceReaderOf } from "../../syntax/readers.ts";

/** Those of `candidates` that share the most folders with `path`. */
export function nearestTo<Item extends { path: string }>(path: string, candidates: readonly Item[]): Item[] {
  const own = path.split("/");
  const shared = candidates.map((candidate) => {
    const differs = candidate.path.split("/").findIndex((part, at) => part !== own[at]);
    return differs < 0 ? own.length : differs;
  });
  const most = shared.reduce((left, right) => Math.max(left, right), 0);
  return candidates.filter((_, at) => shared[at] === most);
}

export async function isInTests(path: string): Promise<boolean> {
  if (/(?:^|\/)(?:tests?|testdata|fixtures|__tests__|e2e)\//.test(path)) return true;
  return (await sourceReaderOf(path)?.language.testing())?.isTestFile(path) === true;
}
