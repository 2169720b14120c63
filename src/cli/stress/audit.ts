import type { Attempt } from "./agent.ts";

export interface Audit {
  /** Edits that are in the files, killed ones included. */
  landed: number;
  /** Marks that were acknowledged, and are not there. */
  lost: string[];
  problems: string[];
}

/** A comment that is only a mark in brackets. It takes ASCII alone, so that a byte order mark before it stays. */
const MARKED_COMMENT = /[ \t]*[!-~]{1,3} (\[[\w -]+\])(?:\r\n?|\n)/g;

/** Holds what each agent was told against the files as they ended up, and as they began. */
export function auditMarks(
  attempts: readonly Attempt[],
  before: ReadonlyMap<string, string>,
  after: ReadonlyMap<string, string>,
): Audit {
  const audit: Audit = { landed: 0, lost: [], problems: [] };
  for (const { mark, path, outcome } of attempts) {
    const count = (after.get(path) ?? "").split(mark).length - 1;
    if (count > 0) audit.landed++;
    if (count === 0 && outcome === "acknowledged") audit.lost.push(mark);
    if (count > 0 && outcome === "refused") audit.problems.push(`${mark} was refused, but is in ${path}`);
    if (count > 1) audit.problems.push(`${mark} is in ${path} ${count} times`);
  }
  const marks = new Set(attempts.map(({ mark }) => mark));
  for (const [path, original] of before) {
    const rest = (after.get(path) ?? "").replace(MARKED_COMMENT, (line, mark) => (marks.has(mark) ? "" : line));
    if (rest !== original) audit.problems.push(`${path} has changed in more than the agents' comments`);
  }
  return audit;
}
