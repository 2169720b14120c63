import { CosmError } from "../../model/errors.ts";

const LINE_END = /\r\n?|\n/;

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Replaces the one place where `old` is. Line ends match whatever the file has, and new lines take those nearby. */
export function replaceText(path: string, text: string, old: string, fresh: string): string {
  const pattern = old.split(LINE_END).map(literally).join("(?:\\r\\n|\\r(?!\\n)|(?<!\\r)\\n)");
  // Looking ahead finds places that overlap, too.
  const [match, another] = text.matchAll(new RegExp(`(?=(${pattern}))`, "g"));
  if (!match) {
    const hint = "Nothing was written. Read the file again, and copy the text exactly.";
    throw new CosmError("stale", `${path} does not have that text`, hint);
  }
  if (another) {
    const hint = "Nothing was written. Give more of the lines around it.";
    throw new CosmError("ambiguous", `${path} has that text more than once`, hint);
  }
  const [before, rest] = [text.slice(0, match.index), text.slice(match.index)];
  const lineEnd = LINE_END.exec(rest)?.[0] ?? LINE_END.exec(before)?.[0] ?? "\n";
  return before + fresh.split(LINE_END).join(lineEnd) + rest.slice(match[1]?.length);
}
