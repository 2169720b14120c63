import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { stripVTControlCharacters } from "node:util";
import picocolors from "picocolors";
import { numberText, plain, plural } from "../model/text.ts";
import type { Progress } from "../workspace/init.ts";

function wantsColour(descriptor: number): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : isatty(descriptor) && TERM !== "dumb";
}

export const colours = picocolors.createColors(wantsColour(1));
export const errorColours = picocolors.createColors(wantsColour(2));

export { plain };

/** `value` with every string in it made plain. */
export function tamed<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (_key, item) =>
    typeof item === "string" ? plain(item.replaceAll("\r\n", "\n")) : item,
  );
}

const ERASE_LINE = "\r\x1b[K";
const QUIET_MS = 400;
const REDRAW_MS = 80;

/** A line on standard error that appears only on a terminal, and only for work that takes a while. */
export function progressLine(): { report: Progress; say(text: string): void; clear(): void } {
  let drawAfter = isatty(2) && process.env.TERM !== "dumb" ? Date.now() + QUIET_MS : Number.POSITIVE_INFINITY;
  let isDrawn = false;
  return {
    report: (stage, done, total, noun = "file") => {
      if (Date.now() < drawAfter) return;
      drawAfter = Date.now() + REDRAW_MS;
      isDrawn = true;
      const filled = Math.round((24 * done) / total);
      const bar = errorColours.cyan("█".repeat(filled)) + errorColours.dim("░".repeat(24 - filled));
      writeSync(2, `${ERASE_LINE}${stage.padEnd(10)} ${bar} ${numberText(done)} of ${plural(total, noun)}`);
    },
    say: (text) => {
      if (drawAfter === Number.POSITIVE_INFINITY) return;
      isDrawn = true;
      // A line that wrapped could not be erased.
      const line = plain(text.replace(/\s+/g, " ")).slice(0, (process.stderr.columns || 80) - 1);
      writeSync(2, ERASE_LINE + errorColours.dim(line));
    },
    clear: () => {
      if (isDrawn) writeSync(2, ERASE_LINE);
      isDrawn = false;
    },
  };
}

/** Pads the cells of each column but the last to one width. */
export function columns(rows: readonly (readonly string[])[], indent = ""): string[] {
  const widthOf = (cell: string): number => stripVTControlCharacters(cell).length;
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, widthOf(cell));
  return rows.map((row) =>
    (indent + row.map((cell, at) => cell + " ".repeat((widths[at] ?? 0) - widthOf(cell))).join("  ")).trimEnd(),
  );
}
