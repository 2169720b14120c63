// The uses that made no edge, so that "nothing uses it" is never said in place of "could not tell".

import { addressOf, leafOf, type Place } from "../model/code.ts";
import { chunksOf, compareText, groupBy, unique } from "../model/collections.ts";
import type { CodeIndex } from "../model/index-tables.ts";
import { optimiseIfLong } from "../model/optimiser.ts";
import type { Reference } from "../syntax/facts/form.ts";
import { pack, unpack } from "../syntax/facts/packing.ts";
import { readLines } from "../syntax/facts/stored.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import { unresolvedKey } from "./resolve/keys.ts";
import type { Session } from "./resolve/session.ts";

export interface UnresolvedUse {
  from: Place;
  name: string;
  /** Counted from 1 in the file. */
  line: number;
  /** `unknown`: it may be anything, as a member of a value of unknown type. `missing`: nothing declares it there. */
  status: "unknown" | "missing";
}

const BATCH = 32;
const MOST_NAMES_TO_SIFT = 20;

/** The name by which code refers to a symbol. */
export function nameOf({ name }: Place): string {
  return leafOf(name).replace(/~\d+$/, "");
}

/** The names of those of `symbols` that the file at a path could use by name: the ones in its own language. */
export function namesUsableIn(symbols: readonly Place[]): (path: string) => ReadonlySet<string> {
  const byLanguage = groupBy(symbols, ({ path }) => sourceReaderOf(path)?.language);
  const names = new Map([...byLanguage].map(([language, own]) => [language, new Set(own.map(nameOf))]));
  return (path) => names.get(sourceReaderOf(path)?.language) ?? new Set();
}

/** The unresolved uses of the names of `symbols`. Only the files that the index has filed under those are read. */
export async function unresolvedUsesOf(index: CodeIndex, symbols: readonly Place[]): Promise<UnresolvedUse[]> {
  const filed = await index.filesWithKeys(unique(symbols.map(nameOf)).map(unresolvedKey));
  const usableIn = namesUsableIn(symbols);
  const paths = unique([...filed.values()].flat()).filter((path) => usableIn(path).size > 0);
  return unresolvedUsesIn(index, paths, usableIn);
}

/** By path and line. The stored references are resolved again, which needs no parser. */
export async function unresolvedUsesIn(
  index: CodeIndex,
  paths: readonly string[],
  namesFor?: (path: string) => ReadonlySet<string>,
): Promise<UnresolvedUse[]> {
  if (paths.length === 0) return [];
  const found: UnresolvedUse[][] = [];
  for (const [language, own] of groupBy(paths, (path) => sourceReaderOf(path)?.language)) {
    if (!language) continue;
    const [{ Session }, { Layout }] = await Promise.all([
      import("./resolve/session.ts"),
      import("./resolve/layout.ts"),
    ]);
    const session = await Session.open(await language.resolution(), Layout.of(language, await index.paths()), index);
    for (const batch of chunksOf(own, BATCH)) {
      optimiseIfLong();
      await session.catalog.loadFiles(batch);
      for (const [path, references] of await index.references(batch))
        found.push(await relativeUses(session, path, references, namesFor?.(path)));
    }
  }
  const uses = found.flat();
  const symbols = await index.symbolsAt(uses.map(({ from }) => from));
  const starts = new Map(symbols.map((symbol) => [addressOf(symbol), symbol.startLine]));
  const placed = uses.map((use) => ({ ...use, line: use.line + (starts.get(addressOf(use.from)) ?? 1) }));
  const distinct = new Map(placed.map((use) => [`${use.line} ${use.name} ${use.from.path}`, use]));
  return [...distinct.values()].sort(
    (left, right) =>
      compareText(left.from.path, right.from.path) || left.line - right.line || compareText(left.name, right.name),
  );
}

/** Unpacking is the slow part, and most symbols lack the name. But a name that packs to a number cannot be seen. */
function sieveFor(names: ReadonlySet<string> | undefined): (packed: string) => boolean {
  if (!names || names.size > MOST_NAMES_TO_SIFT) return () => true;
  const quoted = [...names].map((name) => ({ name, text: JSON.stringify(name) }));
  if (!quoted.every(({ name, text }) => pack([{ op: "name", name }]).includes(text))) return () => true;
  return (packed) => quoted.some(({ text }) => packed.includes(text));
}

/** With lines counted from the first of their place. */
async function relativeUses(
  session: Session,
  path: string,
  references: string,
  names: ReadonlySet<string> | undefined,
): Promise<UnresolvedUse[]> {
  const { follow } = await import("./resolve/links.ts");
  const ignoresCase = sourceReaderOf(path)?.language.ignoresCase;
  const folded = (name: string): string => (ignoresCase ? name.toLowerCase() : name);
  const wanted = names && new Set([...names].map(folded));
  const mayHold = sieveFor(ignoresCase ? undefined : names);
  const [file] = session.catalog.filesAt([path]);
  if (!file) return [];
  const lines = [...readLines(references)].filter(([, packed]) => mayHold(packed));
  const places = lines.map(([place, packed]) =>
    unpack<Reference>(packed).flatMap((reference) => {
      const { role, expr } = reference;
      const isUse = role !== "overrides" && role !== "satisfies";
      return isUse && "name" in expr && (wanted?.has(folded(expr.name)) ?? true)
        ? [{ reference, place, name: expr.name }]
        : [];
    }),
  );
  const answers = await session.answerAll(
    file,
    places.map((questions) => () => questions),
    (question, context) => ({ ...question, status: follow(session, question.reference, context).meaning.status }),
    (question) => ({ ...question, status: "unknown" as const }),
  );
  return answers
    .flat()
    .flatMap(({ reference, place, name, status }) =>
      status === "unknown" || status === "missing"
        ? reference.lines.map((line) => ({ from: { path, name: place }, name, line, status }))
        : [],
    );
}
