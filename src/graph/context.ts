import { addressOf, type Place } from "../model/code.ts";
import { compareText, groupBy, unique } from "../model/collections.ts";
import type { IndexedSymbol } from "../model/index-tables.ts";
import { clipped, linesOf, plural, someOf } from "../model/text.ts";
import { symbolNamed } from "../syntax/document.ts";
import { type Dependant, dependenciesOf } from "./blast-radius.ts";
import { fitSections, type Item, Section } from "./context-page.ts";
import { signatureOf } from "./signature.ts";
import { TestConventions, testsAmong } from "./tests.ts";
import { countTokens } from "./tokens.ts";
import { type UnresolvedUse, unresolvedUsesOf } from "./unresolved.ts";
import type { View } from "./view.ts";

export interface Context {
  text: string;
  tokens: number;
  /** Whether the symbol's own source fitted. */
  whole: boolean;
  leftOut: string[];
}

/** Kept back for saying what was left out. */
const CLOSING_TOKENS = 50;
/** Of one file's places that are not direct users. */
const MOST_NAMES = 8;

/** What an agent needs in order to change `symbol`, best first: its source, its uses, what it uses, its tests. */
export async function contextOf(
  view: View,
  symbol: IndexedSymbol,
  radius: Dependant[],
  budget: number,
): Promise<Context> {
  const source = await sourceLines(view, symbol);
  const heading = `${addressOf(symbol)} (${symbol.kind}, lines ${symbol.startLine}-${symbol.endLine})\n`;
  const shown = leadingLines([heading, ...source], budget - CLOSING_TOKENS);
  const cut = Math.min(source.length, source.length + 1 - shown.length);
  const sections = await sectionsOf(view, symbol, radius);
  if (cut === 0) await fitSections(sections, budget - CLOSING_TOKENS - countTokens(shown.join("")));
  const leftOut = [
    ...(cut > 0 ? [`${plural(cut, "line")} of its source`] : []),
    ...sections.filter(({ missing }) => missing > 0).map(({ missing, noun }) => plural(missing, noun)),
  ];
  const closing = leftOut.length > 0 ? `\nLeft out: ${leftOut.join(", ")}.\n` : "";
  const text = [...shown, ...sections.map((section) => section.text), closing].join("");
  return { text, tokens: countTokens(text), whole: cut === 0, leftOut };
}

function leadingLines(lines: string[], room: number): string[] {
  if (countTokens(lines.join("")) <= room) return lines;
  let left = room;
  const firstOver = lines.findIndex((line) => {
    left -= countTokens(line);
    return left < 0;
  });
  return lines.slice(0, firstOver);
}

async function sectionsOf(view: View, symbol: IndexedSymbol, radius: Dependant[]): Promise<Section[]> {
  const lines = linesReader(view);
  const conventions = await TestConventions.of(radius);
  const cases = new Set((await testsAmong(view, radius)).map(addressOf));
  const isTest = (place: Place): boolean => conventions.isTestFile(place.path) || cases.has(addressOf(place));
  const [direct, further] = [radius.filter(({ depth }) => depth === 1), radius.filter(({ depth }) => depth > 1)];
  direct.sort((left, right) => compareText(left.confidence, right.confidence));
  const furtherCode = further.filter((place) => !isTest(place));
  const furtherTests = further.filter((place) => cases.has(addressOf(place)));
  return [
    new Section(
      "Used by",
      "user",
      await useItems(
        view,
        direct.filter((place) => !isTest(place)),
        lines,
      ),
    ),
    new Section("Tested by", "test", await useItems(view, direct.filter(isTest), lines)),
    new Section("Uses", "signature", await signatureItems(view, symbol)),
    new Section(
      "Not resolved, so perhaps uses too",
      "doubtful file",
      unresolvedItems(await unresolvedUsesOf(view, [symbol])),
    ),
    new Section("Tested through its users by", "more distant test file", nameItems(furtherTests)),
    new Section("Further out", "more distant file", nameItems(furtherCode)),
  ];
}

function linesReader(view: View): (path: string) => Promise<string[]> {
  const read = new Map<string, string[]>();
  return async (path) => {
    const lines = read.get(path) ?? linesOf((await view.document(path))?.text ?? "");
    read.set(path, lines);
    return lines;
  };
}

async function sourceLines(view: View, { path, name }: Place): Promise<string[]> {
  const document = await view.document(path);
  const symbol = document && symbolNamed(document, name);
  return symbol ? linesOf(`${document.text.slice(symbol.start, symbol.end)}\n`.replaceAll("\r\n", "\n")) : [];
}

async function useItems(view: View, users: Dependant[], lines: (path: string) => Promise<string[]>): Promise<Item[]> {
  const starts = new Map((await view.symbolsAt(users)).map((symbol) => [addressOf(symbol), symbol.startLine]));
  return users.map((user) => ({
    path: user.path,
    render: async () => {
      const text = await lines(user.path);
      const start = starts.get(addressOf(user)) ?? 1;
      const numbers = unique(user.edges.flatMap((edge) => edge.lines)).sort((left, right) => left - right);
      const sites = numbers.map((line) => `${start + line}: ${clipped(text[start + line - 1] ?? "")}`);
      const name = (user.name || "(top level)") + (user.confidence === "likely" ? " (likely)" : "");
      return ` ${name}${sites.length === 1 ? " " : "\n  "}${sites.join("\n  ")}`;
    },
  }));
}

async function signatureItems(view: View, symbol: IndexedSymbol): Promise<Item[]> {
  const used = (await dependenciesOf(view, symbol)).filter(({ name }) => name !== "");
  return used.map(({ path, name }) => ({
    path,
    render: async () => {
      const document = await view.document(path);
      const target = document && symbolNamed(document, name);
      if (!target) return ` ${name}`;
      return ` ${target.parent === -1 ? "" : `${name}: `}${signatureOf(document, target, "shape")}`;
    },
  }));
}

function nameItems(dependants: Dependant[]): Item[] {
  return [...groupBy(dependants, ({ path }) => path)].map(([path, group]) => ({
    path,
    render: async () =>
      ` ${someOf(
        group.map(({ name }) => name || "(top level)"),
        MOST_NAMES,
      )}`,
  }));
}

function unresolvedItems(uses: readonly UnresolvedUse[]): Item[] {
  return [...groupBy(uses, ({ from }) => from.path)].map(([path, group]) => ({
    path,
    render: async () =>
      ` ${group.length > 1 ? "lines" : "line"} ${someOf(
        group.map(({ line }) => String(line)),
        MOST_NAMES,
      )}`,
  }));
}
