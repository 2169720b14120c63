// Which symbols differ between two versions of a file.
import { diffSymbols, type SymbolChange } from "../../merge/changes.ts";
import { addressOf } from "../../model/code.ts";
import { unique } from "../../model/collections.ts";
import { linesOf, textOf } from "../../model/text.ts";
import { type Document, enclosingSymbols, openDocument, symbolNamed } from "../../syntax/document.ts";
import { bytesIn, type Content } from "./desk.ts";
import { excerptOf, type KnownSymbol } from "./excerpt.ts";

export interface Touched {
  /** To lease: addresses in the version before, or the path. */
  targets: string[];
  /** What holds the new text. It needs no lease, but another agent's lease on it covers that text too. */
  around: string[];
  names: string[];
  resigned: string[];
}

export async function documentOf(path: string, content: Content, mostBytes: number): Promise<Document | undefined> {
  if (content === null || content.length > mostBytes || content.includes("\0")) return undefined;
  const text = textOf(bytesIn(content));
  return text === undefined ? undefined : openDocument(path, text);
}

/** An unclosed bracket makes all that follows it look changed, so then only the lines that differ count. */
async function inChangedLines(changes: SymbolChange[], before: Document, after: Document): Promise<SymbolChange[]> {
  const { diffArrays } = await import("diff");
  const lines = ({ text }: Document): string[] => linesOf(text).map((line) => line.trimEnd());
  const spans: [first: number, last: number][] = [];
  let line = 1;
  for (const { added, removed, count } of diffArrays(lines(before), lines(after))) {
    if (added || removed) spans.push([line, removed ? line + count - 1 : line - 1]);
    if (!added) line += count;
  }
  const { symbols } = before.outline;
  const touched = new Set(
    spans.flatMap(([first, last]) => {
      const hit = symbols.filter(({ startLine, endLine }) => startLine <= last && first <= endLine);
      const holding = hit.filter(({ startLine, endLine }) => startLine <= first && last <= endLine);
      return hit.filter((symbol) => !holding.slice(0, -1).includes(symbol));
    }),
  );
  const changeOf = (symbol: (typeof symbols)[number]): SymbolChange =>
    changes.find((one) => one.before?.symbol === symbol) ?? {
      op: "modified",
      before: { document: before, symbol },
      layoutOnly: false,
    };
  return [...touched].map(changeOf);
}

/** Of an excerpt, where that reads just as it does in the whole file and the edit leaves it sound. */
async function documentsOf(
  path: string,
  before: string,
  after: string,
  mostBytes: number,
  known: readonly KnownSymbol[],
): Promise<(Document | undefined)[]> {
  const open = (content: string): Promise<Document | undefined> => documentOf(path, content, mostBytes);
  const excerpt = known.length > 0 && after.length <= mostBytes ? excerptOf(before, after, known) : undefined;
  if (excerpt && excerpt.symbols.length < known.length) {
    const [old, fresh] = [await open(excerpt.before), await open(excerpt.after)];
    const isAsKnown = ({ qualified_name, version }: KnownSymbol): boolean =>
      old !== undefined && symbolNamed(old, qualified_name)?.version === version;
    const isSound = [old, fresh].every((document) => document?.outline.errors.length === 0);
    if (isSound && old?.outline.symbols.length === excerpt.symbols.length && excerpt.symbols.every(isAsKnown))
      return [old, fresh];
  }
  const old = await open(before);
  return old?.outline.symbols.length ? [old, await open(after)] : [];
}

/** `after` is undefined where it is not known. `known` are the symbols of `before`, which save time. */
export async function touchedIn(
  path: string,
  before: Content,
  after: Content | undefined,
  mostBytes: number,
  known: readonly KnownSymbol[] = [],
): Promise<Touched> {
  if (before === null || before === after) return { targets: [], around: [], names: [], resigned: [] };
  const [old, fresh] = after ? await documentsOf(path, before, after, mostBytes, known) : [];
  if (!old || !fresh) return { targets: [path], around: [], names: [], resigned: [] };

  const all = await diffSymbols([{ before: old, after: fresh }]);
  const breaks = fresh.outline.errors.length > old.outline.errors.length;
  const changes = (breaks ? await inChangedLines(all, old, fresh) : all).filter(
    ({ op, layoutOnly }) => op !== "renumbered" && !(op === "modified" && layoutOnly),
  );
  const address = ({ qualifiedName: name }: { qualifiedName: string }): string => addressOf({ path, name });
  const existing = changes.flatMap((change) => change.before?.symbol ?? []);
  const squeezed = (text: string): string => text.replace(/\s+/g, "");
  return {
    targets: existing
      .filter((one) => !enclosingSymbols(old, one).some((outer) => existing.includes(outer)))
      .map(address),
    around: [
      ...(squeezed(old.text) === squeezed(fresh.text) ? [] : [path]),
      ...changes.flatMap((change) => (change.after ? enclosingSymbols(fresh, change.after.symbol).map(address) : [])),
    ],
    names: unique(changes.flatMap((change) => (change.after ?? change.before)?.symbol.qualifiedName ?? [])),
    resigned: changes.flatMap(({ op, before: was, after: is }) =>
      op === "modified" && is && was?.symbol.signatureHash !== is.symbol.signatureHash ? [address(is.symbol)] : [],
    ),
  };
}
