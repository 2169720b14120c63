import type { Change, Overlap } from "../../model/shapes.ts";
import { brief, plural } from "../../model/text.ts";
import type { Written } from "../../operations/common.ts";
import { colours, columns } from "../terminal.ts";
import { flagLines, stateText } from "./verification.ts";

const MOST_LISTED = 30;

const TINTS: Record<Change["op"], (text: string) => string> = {
  added: colours.green,
  removed: colours.red,
  modified: colours.yellow,
  renamed: colours.cyan,
  moved: colours.cyan,
};

function subjectOf({ path, address = path, from }: Change): string {
  return from ? `${from} → ${address}` : address;
}

/** The symbols of a file that was added or removed whole go without saying. */
export function changeLines(changes: readonly Change[], most = Number.POSITIVE_INFINITY): string[] {
  const whole = new Map(
    changes.filter(({ address, op }) => !address && op !== "modified").map(({ path, op }) => [path, op]),
  );
  const listed = changes.filter(({ address, path, op }) => !address || whole.get(path) !== op);
  const lines = columns(
    listed.slice(0, most).map((change) => [TINTS[change.op](change.op), subjectOf(change)]),
    "  ",
  );
  return listed.length > most ? [...lines, colours.dim(`  and ${listed.length - most} more`)] : lines;
}

export function patchLines(changes: readonly Change[]): string[] {
  const tints = new Map([
    ["+", colours.green],
    ["-", colours.red],
    ["@", colours.cyan],
  ]);
  const tint = (line: string): string => tints.get(line.charAt(0))?.(line) ?? line;
  return changes.flatMap((change, at) => [
    ...(at > 0 ? [""] : []),
    `${TINTS[change.op](change.op)} ${colours.bold(subjectOf(change))}`,
    ...(change.patch ? change.patch.replace(/\n$/, "").split("\n").map(tint) : []),
  ]);
}

/** `verb` is what the command did, in the past tense. */
export function writtenLines(
  { revision, changed, dry_run, changes, state, flags }: Written,
  verb = "Recorded",
  otherwise = "Nothing changed.",
): string[] {
  if (dry_run) return changes.length > 0 ? [...patchLines(changes), "", "Dry run: nothing was changed."] : [otherwise];
  if (!changed)
    return changes.length > 0
      ? [
          "Changed on disk, not recorded:",
          ...changeLines(changes, MOST_LISTED),
          colours.dim("cosm op undo brings back what was there."),
        ]
      : [otherwise];
  return [
    `${verb} ${colours.yellow(brief(revision))} · ${stateText({ state })}`,
    ...changeLines(changes, MOST_LISTED),
    ...flagLines(flags),
  ];
}

export function overlapText({ address, state, agent_id, branch, intent }: Overlap): string {
  const doing = {
    leased: "holds a lease on it",
    unrecorded: `has unrecorded changes to it on ${branch}`,
    unlanded: `has changed it on ${branch}, not landed yet`,
    landed: `has changed it on ${branch}`,
  }[state];
  return `${address}: ${agent_id} ${doing}${intent ? ` (${firstLine(intent)})` : ""}`;
}

export function firstLine(text: string): string {
  return text.split("\n", 1)[0] ?? "";
}

export function distanceText({ ahead, behind }: { ahead: number; behind: number }): string {
  return [ahead > 0 && `${plural(ahead, "revision")} to land`, behind > 0 && `${behind} to sync`]
    .filter(Boolean)
    .join(", ");
}
