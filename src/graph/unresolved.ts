// The uses that made no edge, so that "nothing uses it" is never said in place of "could not tell".
import { addressOf, type Place } from "../model/code.ts";
import { chunksOf, compareText, groupBy, unique } from "../model/collections.ts";
import type { CodeIndex } from "../model/index-tables.ts";
import type { Reference } from "../syntax/facts/form.ts";
import { unpack } from "../syntax/facts/packing.ts";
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

/** The unresolved uses of any of `names`. Only the files that the index has filed under them are read. */
export async function unresolvedUsesOf(index: CodeIndex, names: readonly string[]): Promise<UnresolvedUse[]> {
  const paths = unique([...(await index.filesWithKeys(names.map(unresolvedKey))).values()].flat());
  const wanted = new Set(names);
  return unresolvedUsesIn(index, paths, (name) => wanted.has(name));
}

/** By path and line. The stored references are resolved again, which needs no parser. */
export async function unresolvedUsesIn(
  index: CodeIndex,
  paths: readonly string[],
  isWanted: (name: string) => boolean = () => true,
): Promise<UnresolvedUse[]> {
  const found: UnresolvedUse[][] = [];
  for (const [language, own] of groupBy(paths, (path) => sourceReaderOf(path)?.language)) {
    if (!language) continue;
    const [{ Session }, { Layout }] = await Promise.all([
      import("./resolve/session.ts"),
      import("./resolve/layout.ts"),
    ]);
    const session = await Session.open(await language.resolution(), new Layout(language, await index.paths()), index);
    for (const batch of chunksOf(own, BATCH)) {
      await session.catalog.loadFiles(batch);
      for (const [path, references] of await index.references(batch))
        found.push(await relativeUses(session, path, references, isWanted));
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

/** With lines counted from the first of their place. */
async function relativeUses(
  session: Session,
  path: string,
  references: string,
  isWanted: (name: string) => boolean,
): Promise<UnresolvedUse[]> {
  const { follow } = await import("./resolve/links.ts");
  const [file] = session.catalog.filesAt([path]);
  if (!file) return [];
  const places = [...readLines(references)].map(([place, packed]) =>
    unpack<Reference>(packed).flatMap((reference) => {
      const { role, expr } = reference;
      const isUse = role !== "overrides" && role !== "satisfies";
      return isUse && "name" in expr && isWanted(expr.name) ? [{ reference, place, name: expr.name }] : [];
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
