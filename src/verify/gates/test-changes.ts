// What a change does to the tests that the trunk has. Adding tests is not flagged, but what may silence others is.
import { TestConventions } from "../../graph/tests.ts";
import { type FileChange, isRegular } from "../../model/files.ts";
import type { GateFlag } from "../../model/gates.ts";
import { someOf } from "../../model/text.ts";
import { openDocument } from "../../syntax/document.ts";
import type { Project } from "./project.ts";

/** Expected values, and tests in languages that have no rules here. */
const TEST_DATA = /(^|\/)(tests?|spec|testdata|__tests__|__snapshots__|_*fixtures_*)\/|\.(snap|golden)$|_test\.\w+$/;
/** In a file whose language allows tests beside the code, a sign that there are some. */
const MENTIONS_TESTS = /\btests?\b|\[(Fact|Theory|TestMethod)/i;
const SKIPS =
  /\.(skip\w*|only|todo|fails|failing|xfail|runIf)\b|\b(x(it|test|describe)|f(it|describe))\(|\bskip\s*[:=]|\b(Skip(Now|f|Test)?|importorskip|pytestmark|__test__|expectedFailure)\b|@(skip|Disabled|Ignore)|\[(Ignore|Explicit)|\/\/ ?(go:|\+)build|@ts-nocheck/g;
/** These can end or replace a whole run, so they matter in a new file too. */
const TAKES_OVER = /\bTestMain\b|\b(os|sys|process|pytest|System)\._?[eE]xit\b|\.only\(|\bpytest_plugins\b/g;
/** For tests that lie beside the code: what can turn them off, and what brings them in. */
const ATTRIBUTES = /#!?\[(ignore|cfg(?!\(test\)\]))/g;
const TEST_MODULE = /#\[cfg\(test\)\]|\bmod tests?;/g;
const LARGEST_PARSED = 2_000_000;

interface Parts {
  /** By name, the text of each symbol that holds no test. */
  symbols: Map<string, string>;
  /** What lies between those, less the imports. */
  rest: string;
  imported: Set<string>;
}

async function partsOf(path: string, text: string, isTestFile: boolean): Promise<Parts> {
  const outline = (await openDocument(path, text))?.outline;
  const all = outline?.symbols ?? [];
  const parents = new Set(all.map(({ parent }) => parent));
  const leaves = all.filter(({ kind }, at) => !parents.has(at) && (isTestFile || kind === "Test"));
  let [rest, from] = ["", 0];
  for (const { start, end } of [...leaves, ...(outline?.imports ?? [])].sort(
    (left, right) => left.start - right.start,
  )) {
    rest += `${text.slice(from, start)} `;
    from = Math.max(from, end);
  }
  const symbols = leaves.map(
    ({ qualifiedName, codeStart, end }) => [qualifiedName, text.slice(codeStart, end).trim()] as const,
  );
  if (!isTestFile) return { symbols: new Map(symbols), rest: "", imported: new Set() };
  const words = (outline?.imports ?? []).flatMap(({ start, end }) => text.slice(start, end).match(/[\w./@-]+/g) ?? []);
  return { symbols: new Map(symbols), rest: rest + text.slice(from), imported: new Set(words) };
}

function onlyAddsTo(before: string, after: string): boolean {
  const linesIn = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);
  const [old, fresh] = [linesIn(before), linesIn(after)];
  let kept = 0;
  for (const line of fresh) {
    if (line === old[kept]) kept++;
    else if (/^(return\b|if\b|\/\*|"""|''')/.test(line)) return false;
  }
  return kept === old.length;
}

function newMarks(pattern: RegExp, before: string, after: string): string[] {
  const [old, fresh]: string[][] = [before, after].map((text) => text.match(pattern) ?? []);
  const countIn = (marks: string[] = [], mark = ""): number => marks.filter((one) => one === mark).length;
  return [...new Set(fresh)].filter((mark) => countIn(fresh, mark) > countIn(old, mark));
}

async function editFlags(path: string, before: string, after: string, isTestFile: boolean): Promise<GateFlag[]> {
  const [old, fresh] = [await partsOf(path, before, isTestFile), await partsOf(path, after, isTestFile)];
  const unhooked = newMarks(TEST_MODULE, after, before);
  if (!isTestFile && old.symbols.size === 0 && unhooked.length === 0) return [];
  const names = [...old.symbols.keys()];
  const removed = names.filter((name) => !fresh.symbols.has(name));
  // A repeated name takes the place of the first.
  const isEdited = (name: string): boolean =>
    fresh.symbols.get(name) !== old.symbols.get(name) ||
    (fresh.symbols.has(`${name}~2`) && !old.symbols.has(`${name}~2`));
  const edited = names.filter((name) => fresh.symbols.has(name) && isEdited(name));
  const marks = (isTestFile ? [SKIPS, TAKES_OVER, ATTRIBUTES] : [ATTRIBUTES]).flatMap((kind) =>
    newMarks(kind, before, after),
  );
  const keepsSurroundings =
    unhooked.length === 0 &&
    onlyAddsTo(old.rest, fresh.rest) &&
    [...old.imported].every((word) => fresh.imported.has(word));
  const changes = [
    ...(edited.length > 0 ? [`edits ${someOf(edited)}`] : []),
    ...(marks.length > 0 ? [`adds ${someOf([...new Set(marks)])}, which may keep tests from running`] : []),
    ...(removed.length > 0 || keepsSurroundings ? [] : ["edits the code around its tests"]),
  ];
  return [
    ...(removed.length > 0 ? [flag("tests_removed", path, `removes or renames ${someOf(removed)}`)] : []),
    ...(changes.length > 0 ? [flag("tests_changed", path, changes.join("; "))] : []),
  ];
}

const flag = (code: GateFlag["code"], path: string, what: string): GateFlag => ({
  code,
  path,
  message: `${path}: the change ${what}`,
});

export async function testFlags(
  changes: readonly FileChange[],
  trunk: Project,
  candidate: Project,
): Promise<GateFlag[]> {
  const conventions = await TestConventions.of(changes);
  const added = changes.filter(({ before }) => !before);
  const flagsOf = async ({ path, before, after }: FileChange): Promise<GateFlag[]> => {
    const [isTestFile, hasRules] = [conventions.isTestFile(path), conventions.rulesFor(path) !== undefined];
    const isSmall = [trunk, candidate].every(({ entries }) => (entries.get(path)?.size ?? 0) <= LARGEST_PARSED);
    if (!before) {
      const marks = isTestFile && isSmall ? newMarks(TAKES_OVER, "", await candidate.text(path)) : [];
      return marks.length > 0
        ? [flag("tests_changed", path, `adds ${someOf(marks)}, which may keep tests from running`)]
        : [];
    }
    const isForTests = isTestFile || TEST_DATA.test(path);
    if (isForTests && !after) {
      const moved = added.find((other) => other.after?.hash === before.hash)?.path;
      return [
        flag(
          "tests_removed",
          path,
          moved ? `moves this file to ${moved}, where it may not be run` : "deletes this file",
        ),
      ];
    }
    if (!hasRules || !isSmall || !isRegular(before) || (isForTests && !isTestFile))
      return isForTests ? [flag("tests_changed", path, "edits this file, which belongs to the tests")] : [];
    const text = await trunk.text(path);
    return isTestFile || MENTIONS_TESTS.test(text) ? editFlags(path, text, await candidate.text(path), isTestFile) : [];
  };
  const flags: GateFlag[] = [];
  for (const change of changes) flags.push(...(await flagsOf(change)));
  return flags;
}
