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

/** How far around a change to read, since a secret is recognised only whole. A private key spans many lines. */
const MARGIN = 512;
const KEY_MARGIN = 8000;
const STEP = 256;

/** How much two texts share at one end, rounded down to a step. `part` counts from that end. */
function sharedLength(left: string, right: string, part: (text: string, from: number, to: number) => string): number {
  const most = Math.min(left.length, right.length) - STEP;
  let length = 0;
  while (length <= most && part(left, length, length + STEP) === part(right, length, length + STEP)) length += STEP;
  return length;
}

export interface Secret {
  /** The rule that found it. The secret itself is never repeated. */
  rule: string;
  line: number;
  lastLine: number;
}

/** The secrets in `after` that `before` does not have. Only the part that differs is read. */
export async function newSecrets(path: string, before: string, after: string): Promise<Secret[]> {
  const same = sharedLength(before, after, (text, from, to) => text.slice(from, to));
  const sameAtEnd = sharedLength(before.slice(same), after.slice(same), (text, from, to) =>
    text.slice(-to, text.length - from),
  );
  const margin = after.includes("PRIVATE KEY") ? KEY_MARGIN : MARGIN;
  const start = Math.max(0, same - margin);
  const content = after.slice(start, after.length - sameAtEnd + margin);
  const { messages } = await lintSource({
    source: { filePath: path, ext: extname(path), content, contentType: "text" },
    options: { config, noPhysicFilePath: true },
  });
  const lineAt = (offset: number): number => after.slice(0, start + offset).split("\n").length;
  return messages
    .filter(({ range }) => !before.includes(content.slice(...range)))
    .map(({ messageId, range }) => ({ rule: messageId, line: lineAt(range[0]), lastLine: lineAt(range[1] - 1) }));
}
