// The files that only restate a molecule's events. Each names the event that it is as of, so it can be checked.
// That makes their wording part of the stored format, which fixtures/ holds to.
import { isDeepStrictEqual } from "node:util";
import { fold, summaryOf } from "../../model/molecules/fold.ts";
import type { Molecule, MoleculeEvent } from "../../model/molecules/shapes.ts";
import { briefingOf } from "../briefing.ts";
import { FILES } from "../folder.ts";
import { resultOf } from "../result.ts";
import type { EventsFile } from "./events-file.ts";

export interface Page {
  name: string;
  textOf(molecule: Molecule): string;
  /** The event that a text claims to be as of. */
  seqIn(text: string): number;
  /** What is compared. */
  contentOf(text: string): unknown;
}

const FOOTER = /\n<!-- As of event (\d+) -->\s*$/;

function markdown(name: string, render: (molecule: Molecule) => string): Page {
  return {
    name,
    textOf: (molecule) =>
      Buffer.from(`${render(molecule)}\n<!-- As of event ${molecule.seq} -->\n`.replace(/\r\n?/g, "\n")).toString(),
    seqIn: (text) => Number(FOOTER.exec(text)?.[1]),
    contentOf: (text) => text.trimEnd(),
  };
}

function jsonIn(text: string): { seq?: unknown } | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** state.json is last, so whoever has seen a state there finds the other files up to it. */
export const PAGES: readonly Page[] = [
  markdown(FILES.briefing, briefingOf),
  markdown(FILES.result, resultOf),
  {
    name: FILES.state,
    textOf: (molecule) => `${JSON.stringify(summaryOf(molecule), undefined, 2)}\n`,
    seqIn: (text) => Number(jsonIn(text)?.seq),
    contentOf: jsonIn,
  },
];

export const isPageOf = (page: Page, text: string, molecule: Molecule): boolean =>
  isDeepStrictEqual(page.contentOf(text), page.contentOf(page.textOf(molecule)));

/** Events are written before the pages, so a page that is further on shows that some were taken off the end. */
export function isCutShort(file: EventsFile, pages: readonly { page: Page; text: string }[]): boolean {
  const count = file.events.length;
  return count > 0 && !file.isTorn && !file.problem && pages.some(({ page, text }) => page.seqIn(text) > count);
}

/** Whether cosm cannot have written `text`. An empty file is what a power cut leaves. */
export function isAltered(page: Page, text: string, events: readonly MoleculeEvent[], isTorn: boolean): boolean {
  const seq = page.seqIn(text);
  if (text === "" || (isTorn && seq === events.length + 1)) return false;
  return !(seq >= 1 && seq <= events.length && isPageOf(page, text, fold(events.slice(0, seq))));
}
