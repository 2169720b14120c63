// What peek draws, as lines.
import { stripVTControlCharacters } from "node:util";
import type { Ensemble } from "../../fleet/watching/ensemble.ts";
import type { Page } from "../../fleet/watching/pages.ts";
import { colours, plain } from "../terminal.ts";
import { NO_MOLECULES, statesLine, tableLines } from "./ensemble.ts";

export const PAGE_KEYS = new Map<string, Page>([
  ["b", "briefing"],
  ["l", "log"],
  ["e", "events"],
  ["s", "result"],
]);

export interface Screen {
  fleet: Ensemble;
  /** The chosen molecule's place in the list. */
  at: number;
  page: Page;
  text: string;
  /** Lines from the top of the page or, for the log and the events, from their end. */
  scrolled: number;
  notice?: string;
}

const KEYS = "j/k move  p terminal  b briefing  l log  e events  s result  space/u scroll  q quit";
const LEAST_LISTED = 3;

/** What a program printed keeps neither its colours nor its control of the cursor. */
function wrapped(text: string, width: number): string[] {
  const piece = new RegExp(`.{1,${Math.max(1, width)}}`, "gsu");
  return stripVTControlCharacters(text)
    .trimEnd()
    .split(/\r*\n/)
    .flatMap((line) => plain(line.slice(line.lastIndexOf("\r") + 1).replaceAll("\t", "    ")).match(piece) ?? [""]);
}

export const startsAtEnd = (page: Page): boolean => page === "log" || page === "events";

/** With how far the page is really scrolled, which its length limits. */
export function drawn(screen: Screen, width: number, height: number): { lines: string[]; scrolled: number } {
  const { fleet, at, page, text, notice } = screen;
  const listed = Math.max(LEAST_LISTED, Math.floor(height / 3));
  const first = Math.max(0, Math.min(at - Math.floor(listed / 2), fleet.molecules.length - listed));
  const table = tableLines(fleet, fleet.molecules.slice(first, first + listed));
  const list = table.map((line, row) =>
    row === at - first + 1 && fleet.molecules[at] ? `> ${colours.inverse(line)}` : `  ${line}`,
  );
  const title = `── ${page} of ${fleet.molecules[at]?.molecule ?? "nothing"} `;
  const top = [colours.dim(statesLine(fleet)), ...list, colours.cyan(title.padEnd(width, "─"))];
  const room = Math.max(1, height - top.length - 1);
  const all = wrapped(fleet.molecules.length === 0 ? NO_MOLECULES : text || "Nothing yet.", width);
  const hidden = Math.max(0, all.length - room);
  const scrolled = Math.max(0, Math.min(screen.scrolled, hidden));
  const start = startsAtEnd(page) ? hidden - scrolled : scrolled;
  const body = Array.from({ length: room }, (_, row) => all[start + row] ?? "");
  const foot = notice ? colours.yellow(plain(notice.replace(/\s+/g, " "))) : colours.dim(KEYS);
  return { lines: [...top, ...body, foot].slice(0, height), scrolled };
}
