import { type AffectedTest, affectedTests as findTests } from "../../graph/affected-tests.ts";
import { type Step, withMembersOf } from "../../graph/blast-radius.ts";
import { TestConventions } from "../../graph/tests.ts";
import { nameOf, type UnresolvedUse, unresolvedUsesOf } from "../../graph/unresolved.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { compareText, groupBy, remember, unique } from "../../model/collections.ts";
import { cut, type Paging } from "../../model/paging.ts";
import { shellWord } from "../../model/text.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import type { TestRules } from "../../syntax/test-rules.ts";
import type { Code, Position } from "../position.ts";
import type { AffectedTestsAnswer } from "./answers.ts";
import { blindSpotsOf } from "./blind-spots.ts";
import { listSubjects, namedAmong, type SubjectRequest, subjectsOf } from "./subjects.ts";

type Commands = Pick<AffectedTestsAnswer, "test_files" | "commands" | "no_command">;

async function commandsFor(code: Code, tests: readonly AffectedTest[]): Promise<Commands> {
  const { trees, contents } = code.snapshot;
  const read = async (path: string): Promise<string | undefined> => {
    const entry = await trees.entry(code.tree, path);
    return entry && new TextDecoder().decode(await contents.read(entry));
  };
  const symbols = tests.map(({ symbol }) => symbol).sort((left, right) => left.startLine - right.startLine);
  const byFile = new Map([...groupBy(symbols, ({ path }) => path)].sort(([left], [right]) => compareText(left, right)));
  const conventions = await TestConventions.of(symbols);
  const inFiles = await (await code.view()).symbolsIn([...byFile.keys()]);
  const allCases = groupBy(
    inFiles.filter((symbol) => conventions.isTestCase(symbol)),
    ({ path }) => path,
  );
  const byRules = new Map<TestRules, string[][]>();
  const unknown: string[] = [];
  for (const [path, cases] of byFile) {
    const rules = conventions.rulesFor(path);
    const words = await rules?.commandFor(path, cases, {
      read,
      isWholeFile: cases.length === allCases.get(path)?.length,
    });
    if (rules && words) remember(byRules, rules, () => []).push(words);
    else unknown.push(path);
  }
  const commands = [...byRules].flatMap(([rules, own]) => rules.joinCommands?.(own) ?? own);
  const quoted = (word: string): string => (/^-[\w=.-]*$/.test(word) ? word : shellWord(word));
  return {
    test_files: [...byFile.keys()],
    commands: unique(commands.map((words) => words.map(quoted).join(" "))),
    no_command: unknown,
  };
}

/** `step`, taking each unresolved use of an origin's name for a use of that origin. */
function withGuesses(step: Step, origins: readonly Place[], unresolved: readonly UnresolvedUse[]): Step {
  const byName = groupBy(unresolved, ({ name }) => name);
  const guesses = new Map(origins.map((origin) => [addressOf(origin), byName.get(nameOf(origin)) ?? []]));
  return async (places) =>
    (await step(places)).concat(
      places.flatMap((to) => guesses.get(addressOf(to))?.map(({ from }) => ({ from, to, confidence: "likely" })) ?? []),
    );
}

export async function affectedTests(
  position: Position,
  input: SubjectRequest & Paging & { unresolved?: boolean },
): Promise<AffectedTestsAnswer> {
  const { disk } = position;
  const view = await disk.view();
  const subjects = await subjectsOf(position, input);
  // Someone who names a class means its methods too. A diff says itself which of them changed.
  const symbols = input.targets?.length ? await withMembersOf(view, subjects.symbols) : subjects.symbols;
  const origins = [...new Map([...subjects.origins, ...symbols].map((one) => [addressOf(one), one])).values()];
  const sought = namedAmong({ symbols, removed: subjects.removed });
  const unresolved = await unresolvedUsesOf(view, sought);
  const step = input.unresolved ? withGuesses(subjects.step, origins, unresolved) : subjects.step;
  const found = await findTests(view, origins, step);
  const tests = cut(found, input).map(async ({ symbol, depth, confidence, via }) => ({
    ...(await disk.describe(symbol)),
    depth,
    confidence,
    ...(via && { via: addressOf(via) }),
  }));
  const indexed = new Set(await view.paths());
  const gone = subjects.removed.filter(({ name, path }) => name === "" && !sourceReaderOf(path)).map(addressOf);
  return {
    ...(await listSubjects(disk, subjects)),
    tests: await Promise.all(tests),
    ...(await commandsFor(disk, found)),
    not_followed: subjects.files.filter((path) => !indexed.has(path) || !sourceReaderOf(path)).concat(gone),
    ...(await blindSpotsOf(disk, { sought, unresolved }, input, found.length)),
  };
}
