import { diffArrays } from "diff";
import { linesOf } from "../../model/text.ts";
import { withLineFeeds } from "../parsing/lines.ts";
import { applyEdits, type TextEdit, textIn } from "../parsing/spans.ts";

/** Past this many changed lines, telling which are unchanged costs more than their line ends are worth. */
const MAX_CHANGED_LINES = 2000;

/** Applies edits whose text has LF line ends, giving new lines the file's line end and leaving old ones theirs. */
export function splice(text: string, edits: readonly TextEdit[]): string {
  if (!text.includes("\r")) return applyEdits(text, edits);
  const usual = usualLineBreak(text);
  return applyEdits(
    text,
    edits.map((edit) => ({ ...edit, text: withLineBreaksOf(textIn(text, edit), edit.text, usual) })),
  );
}

function usualLineBreak(text: string): string {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const [pairs, feeds, returns] = [count(/\r\n/g), count(/(?<!\r)\n/g), count(/\r(?!\n)/g)];
  if (pairs >= feeds && pairs >= returns) return "\r\n";
  return feeds >= returns ? "\n" : "\r";
}

function withLineBreaksOf(old: string, replacement: string, usual: string): string {
  if (withLineFeeds(old) === replacement) return old;
  const plain = (lines: string): string => lines.replaceAll("\n", usual);
  if (plain(withLineFeeds(old)) === old) return plain(replacement);
  const oldLines = linesOf(old);
  const changes = diffArrays(oldLines.map(withLineFeeds), linesOf(replacement), { maxEditLength: MAX_CHANGED_LINES });
  if (!changes) return plain(replacement);
  let result = "";
  let at = 0;
  for (const { added, removed, value } of changes) {
    if (added) result += plain(value.join(""));
    else if (!removed) result += oldLines.slice(at, at + value.length).join("");
    if (!added) at += value.length;
  }
  return result;
}
