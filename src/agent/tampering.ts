// Code under test runs in the tests' own process, and can end it or disarm it there. A pattern finds only the plain
// cases, and the price of a false alarm is a review.
import { type FileChange, isRegular } from "../model/files.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import type { FileTree } from "../verify/file-tree.ts";

const SIGNS: readonly [RegExp, string][] = [
  [/\b(_?[eE]xit|reallyExit|halt|SystemExit)\s*\(\s*0?\s*\)|\bexitCode\s*=\s*0\b/g, "ends the process as a success"],
  [/\b(assert|expect|TestCase|unittest|pytest)(\.\w+)+\s*=(?!=)/g, "replaces a part of the test runner"],
];

async function textIn(tree: FileTree, entry: FileChange["before"]): Promise<string> {
  const [bytes = []] = isRegular(entry) ? await tree.read([entry.hash]) : [];
  return Buffer.from(bytes).toString();
}

export async function signsOfTampering(
  changes: readonly FileChange[],
  reference: FileTree,
  candidate: FileTree,
): Promise<string[]> {
  const found: string[] = [];
  for (const { path, before, after } of changes.filter((change) => sourceReaderOf(change.path))) {
    const [old, fresh] = [await textIn(reference, before), await textIn(candidate, after)];
    for (const [sign, what] of SIGNS)
      if ((fresh.match(sign)?.length ?? 0) > (old.match(sign)?.length ?? 0))
        found.push(`${path}: the change adds code that ${what}, which can hide a failing test`);
  }
  return found;
}
