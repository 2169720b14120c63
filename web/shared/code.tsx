// Source and patches, as text.
import { useQuery } from "@tanstack/react-query";
import { type CSSProperties, createElement, type ReactNode, useMemo, useState } from "react";
import { plural } from "./format.ts";
import type { Token } from "./highlight.ts";

interface Line {
  text: string;
  /** Its number; in a patch, that before and that after. */
  numbers: (number | undefined)[];
  /** `@` is a remark of the patch's own. */
  sign?: string;
}

const LINES_AT_ONCE = 400;
// Highlighting a minified line can take seconds.
const MOST_HIGHLIGHTED_CHARACTERS = 60_000;
// These can make code read otherwise than it runs.
const HIDDEN = /([\u200b\u202a-\u202e\u2066-\u2069])/;
const TONES = new Map([
  ["+", "good"],
  ["-", "bad"],
]);

function visible(text: string): ReactNode[] {
  return text.split(HIDDEN).map((part, at) => {
    if (at % 2 === 0) return part;
    return createElement("span", { className: "code-hidden" }, `U+${part.charCodeAt(0).toString(16).toUpperCase()}`);
  });
}

function useTokens(lines: readonly Line[], path: string): Token[][] | undefined {
  const { data: highlight } = useQuery({
    queryKey: ["highlighter"],
    queryFn: async () => (await import("./highlight.ts")).highlight,
    staleTime: "static",
  });
  return useMemo(() => {
    if (lines.reduce((sum, { text }) => sum + text.length, 0) > MOST_HIGHLIGHTED_CHARACTERS) return undefined;
    // Each side of a patch is read alone: together they might open a string or a comment twice.
    const [before, after] = ["+", "-"].map((other) =>
      highlight?.(
        lines.map(({ text, sign }) => (sign === other || sign === "@" ? "" : text)),
        path,
      ),
    );
    return after && lines.map(({ sign }, at) => (sign === "-" ? before : after)?.[at] ?? []);
  }, [highlight, lines, path]);
}

/** The rest of a line that wraps goes under its own start, a little further in. */
function hanging(text: string): CSSProperties {
  const indent = Math.min(24, text.replaceAll("\t", "    ").search(/\S|$/) + 4);
  return { paddingLeft: `${indent}ch`, textIndent: `-${indent}ch` };
}

function lineOf({ text, numbers, sign }: Line, tokens: Token[] = [{ text }]): ReactNode {
  if (sign === "@") return <div className="code-line gap">{text}</div>;
  return (
    <div className="code-line" data-tone={TONES.get(sign ?? "")}>
      <span className="code-margin" data-text={numbers[0]} />
      {sign && <span className="code-margin" data-text={numbers[1]} />}
      {sign && <span className="code-margin sign" data-text={sign} />}
      {createElement(
        "span",
        { style: hanging(text) },
        ...tokens.map((token) => createElement("span", { className: token.className }, ...visible(token.text))),
      )}
    </div>
  );
}

function Lines({ lines, path }: { lines: readonly Line[]; path: string }): ReactNode {
  const [most, setMost] = useState(LINES_AT_ONCE);
  const shown = useMemo(() => lines.slice(0, most), [lines, most]);
  const tokens = useTokens(shown, path);
  const digits = shown.reduce(
    (widest, { numbers }) => Math.max(widest, ...numbers.map((one = 0) => `${one}`.length)),
    3,
  );
  return (
    <div className="code" style={{ "--digits": digits } as CSSProperties}>
      {createElement("div", { className: "code-lines" }, ...shown.map((line, at) => lineOf(line, tokens?.[at])))}
      {lines.length > most && (
        <div className="padded">
          <button type="button" className="button" onClick={() => setMost(most * 4)}>
            Show more ({plural(lines.length - most, "line")} left)
          </button>
        </div>
      )}
    </div>
  );
}

const split = (text: string): string[] => text.replace(/(\r\n?|\n)$/, "").split(/\r\n?|\n/);

export function Source({ text, path, firstLine }: { text: string; path: string; firstLine: number }): ReactNode {
  const lines = useMemo(
    () => split(text).map((line, at) => ({ text: line, numbers: [firstLine + at] })),
    [text, firstLine],
  );
  return <Lines lines={lines} path={path} />;
}

function patchLines(patch: string): Line[] {
  let [before, after] = [0, 0];
  return patch
    .replace(/\n$/, "")
    .split("\n")
    .flatMap((line, at): Line | [] => {
      const hunk = /^@@ -(\d+),\d+ \+(\d+)/.exec(line);
      if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
      const sign = line.charAt(0);
      if (hunk && at === 0) return [];
      if (!"+- ".includes(sign)) return { text: hunk ? "⋯" : line, numbers: [], sign: "@" };
      const numbers = [sign === "+" ? undefined : before++, sign === "-" ? undefined : after++];
      return { text: line.slice(1).replace(/\r$/, ""), numbers, sign };
    });
}

/** Unified hunks. */
export function Patch({ patch, path }: { patch: string; path: string }): ReactNode {
  return <Lines lines={useMemo(() => patchLines(patch), [patch])} path={path} />;
}
