// An edit that no hook saw coming, because the one before it failed or never ran. What the file was is worked out from
// the tool's input.
import { CosmError } from "../../model/errors.ts";
import type { Ledger } from "../../workspace/ledger.ts";
import { type Content, contentAt, type Desk, recordedAt, type Step } from "./desk.ts";
import type { FileEdit } from "./event.ts";
import { assertNotFromOldReading } from "./old-readings.ts";
import { includes, replay, withEditsMeanwhile } from "./own-part.ts";
import { resultOf } from "./predict.ts";

type PartEdit = Extract<FileEdit, { type: "replace" | "patch" }>;

function reversed(edit: PartEdit): PartEdit {
  const swapped = <Text, Pair extends { old: Text; new: Text }>(pair: Pair): Pair => ({
    ...pair,
    old: pair.new,
    new: pair.old,
  });
  return edit.type === "patch"
    ? { ...edit, hunks: edit.hunks.map(swapped) }
    : { ...edit, replacements: edit.replacements.map(swapped).reverse() };
}

/** Forwards is tried first: the new text may be empty, or occur elsewhere too, and the old text may not. */
async function withoutEdit(edit: PartEdit, recorded: Content, disk: Content): Promise<Content | undefined> {
  const path = edit.file;
  const after = resultOf(edit, recorded);
  if (after !== undefined && (await includes(disk, { path, before: recorded, after })))
    return (await replay({ path, before: after, after: recorded }, disk)).content;
  return resultOf(reversed(edit), disk);
}

/** A tool that gives all of a file, or does not say what it does, began from what the agent read or what is recorded. */
async function beforeWhole(
  desk: Desk,
  ledger: Ledger,
  edit: FileEdit,
  recorded: Content,
  disk: Content,
): Promise<Content | undefined> {
  const path = edit.file;
  const written = resultOf(edit, recorded);
  if (written !== undefined && written !== disk) return undefined;
  const seen = desk.readings.get(path)?.content;
  if (seen === undefined && recorded !== null && disk !== null)
    await assertNotFromOldReading(desk, ledger, { path, before: recorded, after: disk });
  return withEditsMeanwhile(desk, path, seen ?? recorded, disk);
}

async function stepOf(desk: Desk, ledger: Ledger, edit: FileEdit): Promise<Step | undefined> {
  const path = edit.file;
  const [recorded, after] = [await recordedAt(desk, ledger, path), contentAt(ledger, path)];
  if (after === undefined || after === recorded) return undefined;
  const before =
    edit.type === "replace" || edit.type === "patch"
      ? await withoutEdit(edit, recorded, after)
      : await beforeWhole(desk, ledger, edit, recorded, after);
  if (before !== undefined) return { path, before, after, names: [], resigned: [] };
  throw new CosmError("stale", `cosm cannot tell which of the changes to ${path} are yours`, "See cosm diff.");
}

const withoutMove = (edit: FileEdit): FileEdit[] =>
  edit.type === "patch" && edit.movedTo !== undefined && edit.movedTo !== edit.file
    ? [
        { type: "delete", file: edit.file },
        { type: "unknown", file: edit.movedTo },
      ]
    : [edit];

/** The steps that the edits made, and what to say of those that cannot be told from others' work. */
export async function unannouncedSteps(
  desk: Desk,
  ledger: Ledger,
  edits: readonly FileEdit[],
): Promise<{ steps: Step[]; notes: string[] }> {
  const steps: Step[] = [];
  const notes: string[] = [];
  for (const edit of edits.flatMap(withoutMove)) {
    try {
      const step = await stepOf(desk, ledger, edit);
      if (step && step.before !== step.after) steps.push(step);
    } catch (error) {
      if (!(error instanceof CosmError && error.code === "stale")) throw error;
      notes.push(`Left on disk, unrecorded: ${error.message}. Check it with cosm diff, then use cosm commit.`);
    }
  }
  return { steps, notes };
}
