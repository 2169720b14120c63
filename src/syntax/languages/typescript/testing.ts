import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { groupBy } from "../../../model/collections.ts";
import { stringsAt } from "../../facts/manifest-data.ts";
import { foldersAbove, joinPath } from "../../facts/paths.ts";
import type { TestRules, TestSurroundings } from "../../test-rules.ts";

/** A script that ends in a runner which takes the files to run, and that names none itself. */
const TAKES_FILES = /(^|[\s/])(vitest( run)?|jest|mocha|ava|playwright test|--test)( -[\w=-]+)*$/;

/** The test script of the nearest package that has one. Runners differ too much in how they pick single cases. */
async function commandFor(path: string, _cases: unknown, { read }: TestSurroundings): Promise<string[] | undefined> {
  for (const folder of foldersAbove(path)) {
    const [script] = stringsAt(parse((await read(joinPath(folder, "package.json"))) ?? ""), ["scripts", "test"]);
    if (script === undefined) continue;
    const file = TAKES_FILES.test(script.trim()) ? ["--", posix.relative(folder, path)] : [];
    return ["npm", "test", ...(folder === "" ? [] : ["--prefix", folder]), ...file];
  }
  return undefined;
}

const scriptOf = (words: string[]): string[] => (words.includes("--") ? words.slice(0, -1) : words);

export const testing: TestRules = {
  isTestFile: (path) => /\.(test|spec)\.[cm]?[jt]sx?$|(^|\/)(__tests__|tests?)\//.test(path),
  isTestCase: () => false,
  commandFor,
  joinCommands: (commands) =>
    [...groupBy(commands, (words) => scriptOf(words).join("\0")).values()].map((own) =>
      own.flatMap((words, at) => (at === 0 ? words : words.slice(scriptOf(words).length))),
    ),
  isCalledImplicitly: (name) => /^(toString|toJSON|valueOf|then)$|([iI]terator|[dD]ispose)\]$/.test(name),
};
