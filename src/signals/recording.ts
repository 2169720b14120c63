// Finds the Signals in a file, and the line that each of their fields is on.
import { findNodeAtLocation, type Node, type ParseError, parseTree } from "jsonc-parser";

export type Path = (string | number)[];

export interface Entry {
  /** Undefined where the text is not JSON. */
  value: unknown;
  /** The line of the field, or of the nearest thing around it that is there. */
  lineOf(path: Path): number;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function countBelow(ascending: number[], limit: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ascending[middle] ?? limit) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The entries of one JSON value that begins on `firstLine`. Lines are looked for only when there is a problem. */
function entriesOfValue(text: string, firstLine: number): Entry[] {
  const value = parsed(text);
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  let breaks: number[] | undefined;
  const lineOf = (path: Path): number => {
    breaks ??= [...text.matchAll(/\n/g)].map(({ index }) => index);
    if (breaks.length === 0) return firstLine;
    tree ??= parseTree(text, errors, { disallowComments: true });
    const node = errors[0] ?? (tree && findNodeAtLocation(tree, path));
    if (!node) return path.length === 0 ? firstLine : lineOf(path.slice(0, -1));
    return firstLine + countBelow(breaks, node.offset);
  };
  if (!Array.isArray(value)) return [{ value, lineOf }];
  return value.map((item, at) => ({ value: item, lineOf: (path) => lineOf([at, ...path]) }));
}

/** One Signal, an array of them, one on each line, or several indented ones as `jq` prints them. */
export function entriesOf(recording: string): Entry[] {
  const text = recording.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const isIndented = /^\s*(\[(?!.*\][ \t]*\n)|\{[ \t]*\n)/.test(text) || parsed(text) !== undefined;
  let line = 1;
  return text.split(isIndented ? /(?<=^[}\]])[ \t]*\n(?=\s*^[{[])/m : "\n").flatMap((piece) => {
    const firstLine = line;
    line += piece.split("\n").length;
    // Files that were joined may each have begun with a mark.
    return piece.trim() === "" ? [] : entriesOfValue(piece.replace(/^\uFEFF/, ""), firstLine);
  });
}
