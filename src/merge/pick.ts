import { diffArrays } from "diff";
import type { Document } from "../syntax/document.ts";
import type { OutlineSymbol } from "../syntax/outline.ts";
import { changesOf, otherTextChanged, type SymbolChange } from "./changes.ts";
import { convertLineEnds, lineEndOf } from "./line-ends.ts";
import { matchSymbols } from "./match-symbols.ts";
import { gapsOf, type Holder, type SymbolNode, symbolTreeOf } from "./symbol-tree.ts";

/**
 * `before` with only the kept symbol changes of `after` applied and, if `otherText`, its imports, order and text
 * between symbols. A container stays, or arrives, as long as one of its members does.
 */
export async function pickChanges(
  before: Document,
  after: Document,
  keep: (change: SymbolChange) => boolean,
  otherText: boolean,
): Promise<string> {
  const trees = { before: symbolTreeOf(before), after: symbolTreeOf(after) };
  matchSymbols([trees]);
  const changes = (await changesOf([trees])).filter(({ op }) => op !== "renumbered");
  const kept = new Set(changes.filter(keep));
  if (kept.size === 0 && !otherText) return before.text;
  if (kept.size === changes.length && (otherText || !otherTextChanged({ before, after }))) return after.text;

  const sources = new Map<OutlineSymbol | undefined, Document>();
  for (const change of changes) {
    for (const at of [change.before, change.after]) sources.set(at?.symbol, kept.has(change) ? after : before);
  }
  const [host, donor] = otherText ? [trees.after, trees.before] : [trees.before, trees.after];
  const lineEnds = new Map([before, after].map((document) => [document, lineEndOf(document.text)]));
  return graft(host, donor, {
    sourceOf: ({ symbol }) => sources.get(symbol) ?? host.document,
    adapt: (text, from) => convertLineEnds(text, lineEnds.get(from), lineEnds.get(host.document)),
  });
}

interface Choices {
  /** The version that decides a symbol's own text, and whether it is there at all. */
  sourceOf(node: SymbolNode): Document;
  /** Gives text the line ends of the result. */
  adapt(text: string, from: Document): string;
}

/** A member, or a line of own text, with the blank space on either side. */
interface Piece {
  text: string;
  node?: SymbolNode;
  spaceBefore: string;
  spaceAfter: string;
  previous?: Piece;
  /** The same piece in the other version. */
  twin?: Piece;
}

/** The host's own text around the chosen members, some of which only the donor has. */
function graft(host: Holder, donor: Holder | undefined, choices: Choices): string {
  const { document, start, end } = host;
  const whole = choices.adapt(document.text.slice(start, end), document);
  if (host.members.length === 0 && !donor?.members.length) return whole;

  const hosts = piecesOf(host, choices);
  const inHost = new Set<SymbolNode | undefined>(host.members);
  const inDonor = new Set<SymbolNode | undefined>(donor?.members);
  const isWanted = (node: SymbolNode): boolean =>
    choices.sourceOf(node) === node.document || (!node.partner && node.members.some(isWanted));
  const donors = donor ? piecesOf(donor, choices) : [];
  const edges = hosts.length > 0 ? hosts : donors;
  const chosen = interleave(hosts, donors).filter(({ node }) => {
    if (!node) return true;
    return inHost.has(node) ? inDonor.has(node.partner) || isWanted(node) : !inHost.has(node.partner) && isWanted(node);
  });
  const texts = chosen.map((piece, at) => {
    const previous = chosen[at - 1];
    const space = previous ? spaceBetween(previous, piece) : (edges[0]?.spaceBefore ?? "");
    return space + (piece.node ? textOf(piece.node, choices) : piece.text);
  });
  return texts.join("") + (chosen.length > 0 ? (edges.at(-1)?.spaceAfter ?? "") : "");
}

function textOf(node: SymbolNode, choices: Choices): string {
  const { partner } = node;
  const isPartnerChosen = partner && choices.sourceOf(node) === partner.document;
  return isPartnerChosen ? graft(partner, node, choices) : graft(node, partner, choices);
}

function piecesOf(holder: Holder, choices: Choices): Piece[] {
  const pieces: Piece[] = [];
  const add = (spaceBefore: string, text: string, node?: SymbolNode): void => {
    const previous = pieces.at(-1);
    if (previous) previous.spaceAfter = spaceBefore;
    pieces.push({ text, node, spaceBefore, spaceAfter: "", previous });
  };
  for (const [at, original] of gapsOf(holder).entries()) {
    const gap = choices.adapt(original, holder.document);
    let done = 0;
    for (const { 0: line, index } of gap.matchAll(/[ \t]*\S(?:[^\r\n]*\S)?/g)) {
      add(gap.slice(done, index), line);
      done = index + line.length;
    }
    const [member, last] = [holder.members[at], pieces.at(-1)];
    if (member) add(gap.slice(done), "", member);
    else if (last) last.spaceAfter = gap.slice(done);
  }
  return pieces;
}

/** The host's pieces, with the donor's other members where a diff puts them. */
function interleave(hosts: Piece[], donors: Piece[]): Piece[] {
  const keyOf = ({ node, text }: Piece): unknown => node ?? text;
  const donorKeyOf = (piece: Piece): unknown => piece.node?.partner ?? keyOf(piece);
  const pieces: Piece[] = [];
  let [hostAt, donorAt] = [0, 0];
  for (const { added, removed, count } of diffArrays(hosts.map(keyOf), donors.map(donorKeyOf))) {
    for (let step = 0; step < count; step++) {
      const host = added ? undefined : hosts[hostAt++];
      const donor = removed ? undefined : donors[donorAt++];
      if (host && donor) [host.twin, donor.twin] = [donor, host];
      if (host) pieces.push(host);
      else if (donor?.node) pieces.push(donor);
    }
  }
  return pieces;
}

function spaceBetween(left: Piece, right: Piece): string {
  const follows = (piece?: Piece): boolean => !!piece?.previous && [left, left.twin].includes(piece.previous);
  const neighbour = [right, right.twin].find(follows);
  if (neighbour) return neighbour.spaceBefore;
  // They were never neighbours. The wider of their spaces is the one that cannot join two lines into one.
  const spaces = [left.spaceAfter, right.previous ? right.spaceBefore : "", right.previous ? "" : right.spaceAfter];
  return spaces.reduce((widest, space) => (space.length > widest.length ? space : widest)) || "\n";
}
