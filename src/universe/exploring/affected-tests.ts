import { type AffectedTest, affectedTests as findTests } from "../../graph/affected-tests.ts";
import { type Reliance, type Step, withMembersOf } from "../../graph/blast-radius.ts";
import { TestConventions } from "../../graph/tests.ts";
import { nameOf, type UnresolvedUse, unresolvedUsesOf } from "../../graph/unresolved.ts";
import type { View } from "../../graph/view.ts";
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

/** `step`, taking each unresolved use of a place's name for a use of that place. */
function withGuesses(step: Step, view: View): Step {
  return async (places) => {
    const named = places.filter(({ name }) => name !== "");
    const byName = new Map(named.map((place) => [nameOf(place), place]));
    const guesses = (await unresolvedUsesOf(view, named)).flatMap(({ from, name }): Reliance[] => {
      const to = byName.get(name);
      return to ? [{ from, to, confidence: "likely" }] : [];
    });
    return (await step(places)).concat(guesses);
  };
}

/** Those of the subjects' own names, and those by which a test could reach a symbol further out unseen. */
async function unresolvedOnTheWay(
  view: View,
  own: readonly Place[],
  sought: readonly Place[],
): Promise<UnresolvedUse[]> {
  const [ownNames, reached] = [new Set(own.map(nameOf)), new Set(sought.map(addressOf))];
  return (await unresolvedUsesOf(view, sought)).filter(
    ({ name, from }) => ownNames.has(name) || !reached.has(addressOf(from)),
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
  const step = input.unresolved ? withGuesses(subjects.step, view) : subjects.step;
  const { tests: found, reached } = await findTests(view, origins, step);
  const sought = namedAmong({ symbols: reached, removed: subjects.removed });
  const unresolved = await unresolvedOnTheWay(view, namedAmong({ symbols, removed: subjects.removed }), sought);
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
    ...(await blindSpotsOf(disk, { sought, unresolved, files: subjects.files }, input, found.length)),
  };
}
