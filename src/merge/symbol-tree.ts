import type { Document } from "../syntax/document.ts";
import type { OutlineSymbol, Span } from "../syntax/outline.ts";

/** A file or a symbol, as a holder of members. */
export interface Holder extends Span {
  document: Document;
  members: SymbolNode[];
}

export interface SymbolNode extends Holder {
  symbol: OutlineSymbol;
  parent?: SymbolNode;
  previous?: SymbolNode;
  /** The same symbol in the other version, once matched. */
  partner?: SymbolNode;
}

export interface SymbolTree extends Holder {
  /** Every symbol, a parent before its members. */
  nodes: SymbolNode[];
}

export function symbolTreeOf(document: Document): SymbolTree {
  const tree: SymbolTree = { document, start: 0, end: document.text.length, members: [], nodes: [] };
  for (const symbol of document.outline.symbols) {
    const parent = tree.nodes[symbol.parent];
    const { members } = parent ?? tree;
    const { start, end } = symbol;
    const node = { document, symbol, start, end, parent, previous: members.at(-1), partner: undefined, members: [] };
    members.push(node);
    tree.nodes.push(node);
  }
  return tree;
}

/** The text around a holder's members: one piece more than it has members. */
export function gapsOf({ document: { text }, start, end, members }: Holder): string[] {
  const gaps = members.map((member, at) => text.slice(members[at - 1]?.end ?? start, member.start));
  return [...gaps, text.slice(members.at(-1)?.end ?? start, end)];
}

/** Whether two holders read the same apart from line ends, their members, and the blank space around those. */
export function sameOwnText(left: Holder, right: Holder): boolean {
  const [lefts, rights] = [ownCharacters(left), ownCharacters(right)];
  for (;;) {
    const [one, other] = [lefts.next(), rights.next()];
    if (one.done || other.done) return one.done === other.done;
    if (one.value.character !== other.value.character) return false;
    const [space, otherSpace] = [one.value.spaceBefore, other.value.spaceBefore];
    if (space !== otherSpace && space !== undefined && otherSpace !== undefined) return false;
  }
}

/** Each visible character, then an empty one. The space before it is undefined where a member lies between. */
function* ownCharacters(holder: Holder): Generator<{ character: string; spaceBefore: string | undefined }> {
  const gaps = gapsOf(holder);
  for (const [at, gap] of gaps.entries()) {
    for (const found of gap.replace(/\r\n?/g, "\n").matchAll(/(\s*)(\S|$)/g)) {
      const [, space, character = ""] = found;
      if (character === "" && at < gaps.length - 1) break;
      yield { character, spaceBefore: at > 0 && found.index === 0 ? undefined : space };
      if (character === "") return;
    }
  }
}
