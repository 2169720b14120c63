// A file as it would be after a host's tool. Hosts forgive their models line ends, quotes and indentation, so this does
// too. Where it is still wrong, the hook that runs afterwards goes by the disk.
import { convertLineEnds, lineEndOf } from "../../merge/line-ends.ts";
import { linesOf, textOf } from "../../model/text.ts";
import { bytesIn, type Content, contentOf } from "./desk.ts";
import type { FileEdit, Hunk, Replacement } from "./event.ts";

const plainMarks = (text: string): string =>
  text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[‐-―]/g, "-").replaceAll("\u00A0", " ");

/** From the strictest. */
const LIKENESSES: readonly ((line: string) => string)[] = [
  (line) => line.replace(/[\r\n]+$/, ""),
  (line) => line.trimEnd(),
  (line) => plainMarks(line).trim(),
];

function findLines(lines: readonly string[], wanted: readonly string[], from: number): number {
  for (const form of LIKENESSES) {
    const forms = wanted.map(form);
    for (let at = from; at + wanted.length <= lines.length; at++)
      if (forms.every((line, offset) => line === form(lines[at + offset] ?? ""))) return at;
  }
  return -1;
}

function replacedLoosely(text: string, old: string, fresh: string, lineEnd: string): string | undefined {
  const [lines, wanted] = [linesOf(text), linesOf(old)];
  const at = findLines(lines, wanted, 0);
  if (at === -1) return undefined;
  const marginOf = (line = ""): string => /^[ \t]*/.exec(line)?.[0] ?? "";
  const [given, margin] = [marginOf(wanted[0]), marginOf(lines[at])];
  const moved = linesOf(fresh).map((line) => (line.startsWith(given) ? margin + line.slice(given.length) : line));
  const ending = /[\r\n]$/.test(old) || !/[\r\n]$/.test(lines[at + wanted.length - 1] ?? "") ? "" : lineEnd;
  return [...lines.slice(0, at), ...moved, ending, ...lines.slice(at + wanted.length)].join("");
}

function replaced(text: string, { old, new: fresh, isAll }: Replacement): string | undefined {
  if (old === "") return text.trim() === "" ? fresh : undefined;
  const lineEnd = lineEndOf(text) ?? "\n";
  const inFileForm = (given: string): string => convertLineEnds(given, lineEndOf(given), lineEnd);
  const source = plainMarks(old)
    .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
    .replace(/\r\n?|\n/g, "(?:\\r\\n?|\\n)");
  const matches = [...plainMarks(text).matchAll(new RegExp(source, "g"))];
  if (matches.length === 0) return replacedLoosely(text, old, inFileForm(fresh), lineEnd);
  // The host refuses an edit that could mean several places.
  if (matches.length > 1 && !isAll) return text.split(old).length === 2 ? text.replace(old, () => fresh) : undefined;
  const ends = [0, ...matches.map(({ 0: found, index }) => index + found.length)];
  return ends.map((start, at) => text.slice(start, matches[at]?.index)).join(inFileForm(fresh));
}

function patched(text: string, hunks: readonly Hunk[]): string | undefined {
  const lineEnd = lineEndOf(text) ?? "\n";
  const lines = linesOf(text === "" || /[\r\n]$/.test(text) ? text : text + lineEnd);
  let from = 0;
  for (const hunk of hunks) {
    for (const anchor of hunk.anchors) {
      from = findLines(lines, [anchor], from) + 1;
      if (from === 0) return undefined;
    }
    let [old, fresh] = [hunk.old, hunk.new];
    const find = (): number => findLines(lines, old, hunk.isAtEnd ? Math.max(0, lines.length - old.length) : from);
    // A blank line after a hunk reads as context.
    if (old.at(-1) === "" && find() === -1)
      [old, fresh] = [old.slice(0, -1), fresh.at(-1) === "" ? fresh.slice(0, -1) : fresh];
    const at = old.length === 0 ? lines.length : find();
    if (at === -1) return undefined;
    lines.splice(at, old.length, ...fresh.map((line) => line + lineEnd));
    if (old.length > 0) from = at + fresh.length;
  }
  return lines.join("");
}

/** Null where the file goes, and undefined where the edit does not fit it. */
export function predict(edit: FileEdit, text: string): string | null | undefined {
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const marked = (result: string | undefined): string | undefined =>
    result === undefined ? undefined : mark + result.replace(/^\uFEFF/, "");
  const bare = text.slice(mark.length);
  switch (edit.type) {
    case "write":
      return edit.content;
    case "delete":
      return null;
    case "patch":
      return marked(patched(bare, edit.hunks));
    case "replace":
      return marked(
        edit.replacements.reduce<string | undefined>(
          (now, one) => (now === undefined ? now : replaced(now, one)),
          bare,
        ),
      );
    case "unknown":
      return undefined;
  }
}

/** As `predict`, for a file of any bytes. */
export function resultOf(edit: FileEdit, before: Content): Content | undefined {
  const text = textOf(bytesIn(before));
  const result =
    text !== undefined || edit.type === "write" || edit.type === "delete" ? predict(edit, text ?? "") : undefined;
  return typeof result === "string" ? contentOf(Buffer.from(result)) : result;
}
