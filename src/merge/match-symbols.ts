// Decides which symbol of one version is which of another, and links them as partners.
import { groupBy } from "../model/collections.ts";
import { bestPairs, type Fingerprint, fingerprintOf, isEditOf, isTelling, similarity } from "./similarity.ts";
import type { SymbolNode, SymbolTree } from "./symbol-tree.ts";

export interface TreePair {
  before?: SymbolTree;
  after?: SymbolTree;
}

export function matchSymbols(pairs: readonly TreePair[]): void {
  for (const { before, after } of pairs) if (before && after) matchByName(before.members, after.members);
  const gone = pairs.flatMap(({ before }) => unmatched(before?.nodes ?? []));
  const come = pairs.flatMap(({ after }) => unmatched(after?.nodes ?? []));
  if (gone.length === 0 || come.length === 0) return;

  const files = new Map(pairs.flatMap(({ before, after }, at) => [before, after].map((tree) => [tree?.document, at])));
  const depthOf = (node: SymbolNode): number => (node.parent ? depthOf(node.parent) + 1 : 0);
  const deepest = gone.reduce((most, node) => Math.max(most, depthOf(node)), 0);
  // Containers go first, as matching one settles its members by name.
  for (let depth = 0; depth <= deepest; depth++) {
    const olds = gone.filter((node) => depthOf(node) === depth);
    const match = (keyOf: (node: SymbolNode) => string, how: Matcher): void => matchGroups(olds, come, keyOf, how);
    const inFile = (node: SymbolNode): string => `${files.get(node.document)} ${familyOf(node)}`;
    const named = (node: SymbolNode): string => `${familyOf(node)} ${stemOf(node)}`;
    match((node) => `${named(node)} ${printOf(node).exact}`, matchCopies);
    match((node) => `${inFile(node)} ${printOf(node).exact}`, matchCopies);
    match(named, matchSimilar);
    match(inFile, matchSimilar);
    match((node) => `${familyOf(node)} ${printOf(node).exact}`, matchTellingCopy);
  }
}

type Matcher = (olds: SymbolNode[], news: SymbolNode[]) => void;

function unmatched(nodes: readonly SymbolNode[]): SymbolNode[] {
  return nodes.filter((node) => !node.partner);
}

function link(old: SymbolNode, fresh: SymbolNode): void {
  old.partner = fresh;
  fresh.partner = old;
  if (old.members.length > 0) matchByName(old.members, fresh.members);
}

function matchGroups(
  olds: readonly SymbolNode[],
  news: readonly SymbolNode[],
  keyOf: (node: SymbolNode) => string,
  match: Matcher,
): void {
  const wanted = groupBy(unmatched(olds), keyOf);
  if (wanted.size === 0) return;
  for (const [key, candidates] of groupBy(unmatched(news), keyOf)) {
    const group = wanted.get(key);
    if (group) match(unmatched(group), unmatched(candidates));
  }
}

export function withoutNumbers(qualifiedName: string): string {
  return qualifiedName.includes("~") ? qualifiedName.replace(/~\d+(?=\.|$)/g, "") : qualifiedName;
}

/** The name within the holder. A method declared outside its type keeps the type's name. */
function stemOf({ symbol, parent }: SymbolNode): string {
  return parent ? symbol.name : withoutNumbers(symbol.qualifiedName);
}

function familyOf({ symbol: { kind } }: SymbolNode): string {
  return kind === "Method" ? "Function" : kind;
}

const prints = new WeakMap<SymbolNode, Fingerprint>();

function printOf(node: SymbolNode): Fingerprint {
  const { document, symbol } = node;
  const print = prints.get(node) ?? fingerprintOf(document.text.slice(symbol.codeStart, symbol.end), stemOf(node));
  prints.set(node, print);
  return print;
}

function matchByName(olds: readonly SymbolNode[], news: readonly SymbolNode[]): void {
  matchGroups(olds, news, stemOf, (oldGroup, newGroup) => {
    // A new first `init` shifts the others, so among namesakes content decides before position does.
    if (oldGroup.length > 1 || newGroup.length > 1) {
      matchGroups(oldGroup, newGroup, ({ symbol }) => symbol.version, matchInOrder);
      const likeness = (old: SymbolNode, fresh: SymbolNode): number => similarity(printOf(old), printOf(fresh));
      for (const pair of bestPairs(unmatched(oldGroup), unmatched(newGroup), likeness)) link(...pair);
    }
    matchInOrder(unmatched(oldGroup), unmatched(newGroup));
  });
}

function matchInOrder(olds: SymbolNode[], news: SymbolNode[]): void {
  for (const [at, old] of olds.entries()) {
    const fresh = news[at];
    if (fresh) link(old, fresh);
  }
}

/** The same text but for the name. A tiny symbol needs a second sign: its name, or its place. */
function matchCopies(olds: SymbolNode[], news: SymbolNode[]): void {
  const evidence = (old: SymbolNode, fresh: SymbolNode): number => {
    const sameHolder = old.parent ? old.parent.partner === fresh.parent : !fresh.parent;
    const sameName = sameHolder && old.symbol.name === fresh.symbol.name;
    const samePlace = sameHolder && (old.previous ? old.previous.partner === fresh.previous : !fresh.previous);
    return 4 * Number(sameName) + 2 * Number(samePlace) + Number(isTelling(printOf(old)));
  };
  for (const pair of bestPairs(olds, news, evidence)) link(...pair);
}

function matchSimilar(olds: SymbolNode[], news: SymbolNode[]): void {
  const pairs = bestPairs(olds, news, (old, fresh) =>
    isEditOf(printOf(old), printOf(fresh)) ? similarity(printOf(old), printOf(fresh)) : 0,
  );
  for (const [old, fresh] of pairs) if (!old.partner && !fresh.partner) link(old, fresh);
}

/** Moved and renamed at once: only the text is left to go by, so it must be long and have no twin. */
function matchTellingCopy(olds: SymbolNode[], news: SymbolNode[]): void {
  if (olds.length === 1 && news.length === 1) matchSimilar(olds, news);
}
