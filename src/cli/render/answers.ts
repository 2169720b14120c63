// The parts that the answers about the graph share.
import type { Confidence } from "../../model/code.ts";
import type { Page } from "../../model/paging.ts";
import { numberText, plural } from "../../model/text.ts";
import type { BlindSpots, SubjectList, UnresolvedSite } from "../../universe/exploring/answers.ts";
import { colours, columns } from "../terminal.ts";

export const NO_CHANGES =
  "Nothing has changed on disk. Name a symbol or file, or compare with a revision: --from HEAD~1";

export const doubt = (confidence: Confidence): string => (confidence === "likely" ? colours.yellow("likely") : "");

/** A heading over its lines, or nothing if there are none. */
export function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [colours.bold(heading), ...lines] : [];
}

/** Undefined when there is none: the diff was empty. */
export function subjectText({ symbols, files, removed }: SubjectList): string | undefined {
  const [file, ...otherFiles] = files;
  if (file && otherFiles.length + removed.length === 0 && symbols.every(({ path }) => path === file)) return file;
  const all = [...symbols.map(({ address }) => address), ...files, ...removed.map((address) => `${address} (removed)`)];
  if (all.length <= 3) return all.join(", ") || undefined;
  const counts = [
    symbols.length > 0 && plural(symbols.length, "symbol"),
    files.length > 0 && plural(files.length, "file"),
    removed.length > 0 && `${numberText(removed.length)} removed`,
  ];
  return counts.filter(Boolean).join(", ");
}

export function unresolvedRows(uses: readonly UnresolvedSite[]): string[] {
  return columns(
    uses.map(({ path, line, name, text }) => [`${path}:${line}`, name, colours.dim(text)]),
    "  ",
  );
}

export function pageLines({ offset, total, next, next_offset: end }: Page): string[] {
  if (next === undefined || end === undefined)
    return offset > 0
      ? [
          colours.dim(
            offset < total
              ? `${numberText(offset + 1)}-${numberText(total)} of ${numberText(total)}.`
              : "There are no more.",
          ),
        ]
      : [];
  const shown =
    offset < total && end < total ? `${numberText(offset + 1)}-${numberText(end)} of ${numberText(total)}. ` : "";
  return [`${colours.dim(`${shown}Next page:`)} ${next}`];
}

/** What the answer may have missed and, when it is empty, that there is nothing of the kind. Then how to go on. */
export function closingLines({ unresolved, unparsed, page }: BlindSpots, advice = ""): string[] {
  const isSure = page.total === 0 && unresolved.total === 0 && unparsed.length === 0;
  const heading = colours.yellow(`${plural(unresolved.total, "use")} could not be resolved${advice}`);
  return [
    ...(isSure
      ? [
          colours.dim(
            "No unresolved use or unparsed file could hide one. Implicit calls and names in strings are not seen.",
          ),
        ]
      : []),
    ...(unresolved.total > 0 ? [heading, ...unresolvedRows(unresolved.uses)] : []),
    ...(unparsed.length > 0 ? [colours.yellow("Not fully parsed, so the answer may lack something")] : []),
    ...columns(
      unparsed.map(({ path, reason }) => [path, colours.dim(reason)]),
      "  ",
    ),
    ...pageLines(page),
  ];
}
