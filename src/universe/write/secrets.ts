import { extname } from "node:path";
import { lintSource } from "@secretlint/core";
import { secretLintProfiler } from "@secretlint/profiler";
import { creator } from "@secretlint/secretlint-rule-preset-recommend";

// The profiler keeps every mark and searches them all on each run, which a long-lived process cannot afford.
secretLintProfiler.mark = () => {};

const config = {
  rules: [
    {
      id: "@secretlint/secretlint-rule-preset-recommend",
      rule: creator,
      rules: [{ id: "@secretlint/secretlint-rule-aws", options: { enableIDScanRule: true } }],
    },
  ],
};

/** A key or certificate spans many lines, and is recognised only whole. */
const MARGIN = 8000;

export interface Secret {
  /** The rule that found it. The secret itself is never repeated. */
  rule: string;
  line: number;
}

/** The secrets in `after` that `before` does not have. Only the part that differs is read. */
export async function newSecrets(path: string, before: string, after: string): Promise<Secret[]> {
  const shortest = Math.min(before.length, after.length);
  let same = 0;
  while (same < shortest && before[same] === after[same]) same++;
  let sameAtEnd = 0;
  while (sameAtEnd < shortest - same && before.at(-1 - sameAtEnd) === after.at(-1 - sameAtEnd)) sameAtEnd++;
  const start = Math.max(0, same - MARGIN);
  const content = after.slice(start, after.length - sameAtEnd + MARGIN);
  const { messages } = await lintSource({
    source: { filePath: path, ext: extname(path), content, contentType: "text" },
    options: { config, noPhysicFilePath: true },
  });
  return messages
    .filter(({ range }) => !before.includes(content.slice(...range)))
    .map(({ messageId, range }) => ({ rule: messageId, line: after.slice(0, start + range[0]).split("\n").length }));
}
