import { distance } from "fastest-levenshtein";
import { addressOf, leafOf } from "../model/code.ts";
import { compareText, unique } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import type { CodeIndex, IndexedSymbol } from "../model/index-tables.ts";
import { someOf } from "../model/text.ts";
import { sourceReaderOf } from "../syntax/readers.ts";

/** Whether `suffix` is `address`, or its end from the start of a folder, file or name. */
export function namesAddress(suffix: string, address: string): boolean {
  if (!address.endsWith(suffix)) return false;
  return suffix.startsWith("#") || "/#.".includes(address.charAt(address.length - suffix.length - 1));
}

/** The symbols whose address is `query`, or else ends with it. */
export async function symbolsNamed(index: CodeIndex, query: string): Promise<IndexedSymbol[]> {
  // A `#` may end the path, or be part of a path or a name, so each is tried as the start of the name.
  const parts = leafOf(query).split("#");
  const matches: IndexedSymbol[] = [];
  const leaves = unique(parts.map((_, at) => parts.slice(at).join("#")));
  for (const symbol of (await Promise.all(leaves.map((leaf) => index.symbolsWithLeaf(leaf)))).flat()) {
    if (addressOf(symbol) === query) return [symbol];
    if (namesAddress(query, addressOf(symbol))) matches.push(symbol);
  }
  return matches;
}

export function ambiguousError(query: string, addresses: readonly string[]): CosmError {
  const candidates = addresses.toSorted(compareText);
  const message = `${query} could be any of ${candidates.length}: ${someOf(candidates, 8)}`;
  return new CosmError("ambiguous", message, `Give more of its address, such as ${candidates[0]}`, { candidates });
}

/** The one symbol that `query` names, in the file at `path` if that is given. */
export async function findSymbol(index: CodeIndex, query: string, path?: string): Promise<IndexedSymbol> {
  const named = (await symbolsNamed(index, query)).filter((one) => path === undefined || one.path === path);
  // Code is often named after the table or the call that it serves, and is what a short name is likely to mean.
  const inCode = named.filter((one) => !sourceReaderOf(one.path)?.language.isData);
  const candidates = inCode.length > 0 ? inCode : named;
  // A constructor may be named as its class, and then the name alone means the class.
  const addresses = new Set(candidates.map(addressOf));
  const [symbol, ...others] = candidates.filter(
    (one) =>
      one.kind !== "Method" || one.parent === "" || !addresses.has(addressOf({ path: one.path, name: one.parent })),
  );
  if (symbol && others.length === 0) return symbol;
  const definition = symbol && (await definitionAmong(index, [symbol, ...others]));
  if (definition) return definition;
  if (symbol) throw ambiguousError(query, [symbol, ...others].map(addressOf));
  const near = await nearSymbols(index, query);
  const hint = near.length > 0 ? `Did you mean ${near.join(" or ")}?` : "List a file's symbols: cosm outline PATH";
  throw new CosmError("not_found", `No symbol named ${query}${path === undefined ? "" : ` in ${path}`}`, hint, {
    near,
  });
}

/** The one that all the others merely announce, as prototypes do: it implements each, and each refers to it. */
async function definitionAmong(index: CodeIndex, symbols: IndexedSymbol[]): Promise<IndexedSymbol | undefined> {
  const edges = await index.edgesFrom(symbols);
  const ties = new Set(edges.map(({ from, kind, to }) => `${addressOf(from)} ${kind} ${addressOf(to)}`));
  const announces = (other: string, one: string): boolean =>
    ties.has(`${one} implements ${other}`) && ties.has(`${other} references ${one}`);
  return symbols.find((one) => symbols.every((other) => other === one || announces(addressOf(other), addressOf(one))));
}

async function nearSymbols(index: CodeIndex, query: string): Promise<string[]> {
  const name = query.slice(query.indexOf("#") + 1);
  const parts = name.split(".").length;
  const tailOf = (symbol: IndexedSymbol): string => symbol.name.split(".").slice(-parts).join(".");
  const symbols = await index.allSymbols();
  const near = nearest(name, symbols, tailOf);
  return (near.length > 0 ? near : nearest(leafOf(name), symbols, (symbol) => leafOf(symbol.name))).map(addressOf);
}

/** The few items whose name is within a slip of the keyboard of `wanted`, letter case aside. */
export function nearest<Item>(wanted: string, items: Iterable<Item>, nameOf: (item: Item) => string): Item[] {
  const lowerCase = wanted.toLowerCase();
  const allowed = Math.min(3, Math.ceil(wanted.length / 3));
  const scored: [number, Item][] = [];
  for (const item of items) {
    const name = nameOf(item);
    if (Math.abs(name.length - wanted.length) > allowed) continue;
    const score = distance(lowerCase, name.toLowerCase());
    if (score <= allowed) scored.push([score, item]);
  }
  scored.sort(([left], [right]) => left - right);
  return scored.slice(0, 3).map(([, item]) => item);
}
