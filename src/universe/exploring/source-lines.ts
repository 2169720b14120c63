import { remember } from "../../model/collections.ts";
import { clipped, linesOf } from "../../model/text.ts";
import type { Code } from "../position.ts";

/** Gives single lines for display: trimmed, and cut short where a generator wrote them. */
export function lineReader(code: Code): (path: string, line: number) => Promise<string> {
  const files = new Map<string, Promise<string[]>>();
  return async (path, line) => {
    const lines = await remember(files, path, async () => linesOf((await code.document(path))?.text ?? ""));
    return clipped(lines[line - 1] ?? "");
  };
}
