import type { Document } from "../syntax/document.ts";
import { sameButForLayout } from "../syntax/layout.ts";
import type { OutlineSymbol } from "../syntax/outline.ts";
import { lineEndOf } from "./line-ends.ts";
import { matchSymbols, type TreePair, withoutNumbers } from "./match-symbols.ts";
import { gapsOf, type Holder, type SymbolNode, sameOwnText, symbolTreeOf } from "./symbol-tree.ts";

export interface SymbolAt {
  document: Document;
  symbol: OutlineSymbol;
}

export interface SymbolChange {
  /** A symbol that is edited as its `~N` changes is `modified`; one edited as it is renamed or moved is not. */
  op: "added" | "removed" | "modified" | "renamed" | "moved" | "renumbered";
  before?: SymbolAt;
  after?: SymbolAt;
  /** Its own text differs in white space alone. */
  layoutOnly: boolean;
}

/** Two versions of one path. */
export interface DocumentPair {
  before?: Document;
  after?: Document;
}

/** What happened to each symbol that is not as it was: per file, the removed ones, then the rest in text order. */
export async function diffSymbols(pairs: readonly DocumentPair[]): Promise<SymbolChange[]> {
  const trees = pairs.filter(({ before, after }) => before?.text !== after?.text).map(treesOf);
  matchSymbols(trees);
  return changesOf(trees);
}

/** The changes between trees whose symbols are already matched. */
export async function changesOf(trees: readonly TreePair[]): Promise<SymbolChange[]> {
  const changes: SymbolChange[] = [];
  for (const { before, after } of trees) {
    for (const node of before?.nodes ?? []) {
      if (!node.partner) changes.push({ op: "removed", before: symbolAt(node), layoutOnly: false });
    }
    for (const node of after?.nodes ?? []) {
      const old = node.partner;
      const op = old ? opOf(old, node, old.document === before?.document) : "added";
      if (!op) continue;
      const layoutOnly = old !== undefined && (await differsInLayoutAlone(old, node));
      changes.push({ op, ...(old && { before: symbolAt(old) }), after: symbolAt(node), layoutOnly });
    }
  }
  return changes;
}

/** Whether anything changed that is no symbol's own: imports, text between symbols, their order, or line ends. */
export function otherTextChanged(pair: DocumentPair): boolean {
  const { before, after } = treesOf(pair);
  if (!before || !after) return [before, after].some((tree) => tree && /\S/.test(gapsOf(tree).join("")));
  const [oldEnd, newEnd] = [lineEndOf(before.document.text), lineEndOf(after.document.text)];
  if (!sameOwnText(before, after) || (oldEnd && newEnd && oldEnd !== newEnd)) return true;
  matchSymbols([{ before, after }]);
  return isRearranged(before, after);
}

function treesOf({ before, after }: DocumentPair): TreePair {
  return { before: before && symbolTreeOf(before), after: after && symbolTreeOf(after) };
}

function symbolAt({ document, symbol }: SymbolNode): SymbolAt {
  return { document, symbol };
}

function isEdited(old: SymbolNode, fresh: SymbolNode): boolean {
  if (old.symbol.version === fresh.symbol.version) return false;
  return old.members.length + fresh.members.length === 0 || !sameOwnText(old, fresh);
}

function opOf(old: SymbolNode, fresh: SymbolNode, sameFile: boolean): SymbolChange["op"] | undefined {
  const [oldName, newName] = [old.symbol.qualifiedName, fresh.symbol.qualifiedName];
  if (!sameFile) return "moved";
  if (withoutNumbers(oldName) !== withoutNumbers(newName)) return "renamed";
  if (isEdited(old, fresh)) return "modified";
  return oldName === newName ? undefined : "renumbered";
}

async function differsInLayoutAlone(old: SymbolNode, fresh: SymbolNode): Promise<boolean> {
  if (!isEdited(old, fresh)) return false;
  const [left, right] = [gapsOf(old).join(""), gapsOf(fresh).join("")];
  if (left.replace(/\s+/g, "") !== right.replace(/\s+/g, "")) return false;
  return sameButForLayout(fresh.document.reader, left, right);
}

/** Whether members that stayed changed places, among themselves or in the own text, or are spaced differently. */
function isRearranged(before: Holder, after: Holder): boolean {
  const [olds, news] = [stayingMembers(before, after), stayingMembers(after, before)];
  const [oldGaps, newGaps] = [gapsOf(before), gapsOf(after)];
  const sameVisibleText = visibleLength(oldGaps.join("")) === visibleLength(newGaps.join(""));
  const endsAlike = before.members.at(-1)?.partner === after.members.at(-1);
  if (endsAlike && isRespaced(oldGaps.at(-1), newGaps.at(-1))) return true;
  return olds.some((old, at) => {
    const fresh = news[at];
    if (!fresh || old.node.partner !== fresh.node) return true;
    if (sameVisibleText && old.visibleBefore !== fresh.visibleBefore) return true;
    const { previous } = old.node;
    const sameNeighbour = previous ? previous.partner === fresh.node.previous : !fresh.node.previous;
    if (sameNeighbour && isRespaced(oldGaps[old.index], newGaps[fresh.index])) return true;
    return old.node.members.length > 0 && isRearranged(old.node, fresh.node);
  });
}

function stayingMembers(holder: Holder, other: Holder): { node: SymbolNode; index: number; visibleBefore: number }[] {
  const others = new Set<SymbolNode | undefined>(other.members);
  const gaps = gapsOf(holder);
  let visibleBefore = 0;
  return holder.members.flatMap((node, index) => {
    visibleBefore += visibleLength(gaps[index]);
    return others.has(node.partner) ? [{ node, index, visibleBefore }] : [];
  });
}

function visibleLength(text = ""): number {
  return text.replace(/\s+/g, "").length;
}

function isRespaced(oldGap = "", newGap = ""): boolean {
  return oldGap !== newGap && oldGap.trim() === newGap.trim();
}
