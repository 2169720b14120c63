import { withLineFeeds } from "./parsing/lines.ts";
import type { SourceReader } from "./readers.ts";

/** Whether two pieces of source differ in white space alone, and only in white space that means nothing. */
export async function sameButForLayout(reader: SourceReader, left: string, right: string): Promise<boolean> {
  if (left === right) return true;
  if (left.replace(/\s+/g, "") !== right.replace(/\s+/g, "")) return false;
  const rules = await reader.language.editing();
  const [first, second] = [left, right].map((source) => withLineFeeds(source).replace(/^\uFEFF/, ""));
  if (first === second) return true;
  const meaning = rules.meaningOf(first ?? "", reader.extension);
  return meaning !== undefined && meaning === rules.meaningOf(second ?? "", reader.extension);
}
