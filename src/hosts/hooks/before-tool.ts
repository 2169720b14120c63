// What a hook does before a tool that may change files.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../../model/text.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import type { Ledger } from "../../workspace/ledger.ts";
import { type Attempt, bytesIn, contentAt, type Desk } from "./desk.ts";
import type { FileEdit } from "./event.ts";
import { leaseTouched } from "./leasing.ts";
import { assertNotFromOldReading } from "./old-readings.ts";
import { resultOf } from "./predict.ts";
import { type Touched, touchedIn } from "./touched.ts";

const LONG_BYTES = 4000;

type Planned = Omit<Attempt["files"][number], "names" | "resigned"> & { isOpaque?: boolean };

/** `edits` name files from the root. One tool may change a file twice, or move it. */
function plan(ledger: Ledger, edits: readonly FileEdit[]): Planned[] {
  const files = new Map<string, Planned>();
  const fileAt = (path: string): Planned => {
    const before = contentAt(ledger, path);
    const file = files.get(path) ?? { path, before: before ?? null, after: before };
    const isIgnored = before === null && existsSync(join(ledger.location.root, path));
    if (before !== undefined && !isIgnored) files.set(path, file);
    return file;
  };
  for (const edit of edits) {
    const file = fileAt(edit.file);
    const after = file.after === undefined ? undefined : resultOf(edit, file.after);
    const isOpaque = edit.type === "unknown" || textOf(bytesIn(file.before)) === undefined;
    Object.assign(file, { after, isOpaque, isWhole: edit.type === "write" });
    if (edit.type !== "patch" || edit.movedTo === undefined || edit.movedTo === edit.file) continue;
    fileAt(edit.movedTo).after = after;
    file.after = null;
  }
  return [...files.values()];
}

/** Leases what the edits touch, or throws why they must not be made. */
export function beforeEdits(desk: Desk, id: string, edits: readonly FileEdit[], intent?: string): Promise<string[]> {
  const { workspace } = desk;
  return workspace.current(async (ledger) => {
    const mostBytes = (await workspace.universe.info()).settings["limits.parse_bytes"];
    const at = await workspace.standpointOf(ledger, "parsed");
    const touched: Touched[] = [];
    const files: Attempt["files"] = [];
    for (const { isOpaque, ...file } of plan(ledger, edits)) {
      const { path, before, after, isWhole } = file;
      if (isWhole && before !== null && typeof after === "string" && before !== after)
        await assertNotFromOldReading(desk, ledger, { path, before, after });
      const isLong = before !== null && before.length > LONG_BYTES && sourceReaderOf(path) !== undefined;
      const outline = isLong ? await workspace.universe.outline({ agent: desk.agent, at, path }) : undefined;
      // An edit that does not fit will fail, and a lease on all of the file for that would stop others for nothing.
      const result = after === undefined && !isOpaque ? before : after;
      const one = await touchedIn(path, before, result, mostBytes, outline?.symbols);
      touched.push(one);
      files.push({ ...file, names: one.names, resigned: one.resigned, intent });
    }
    const notes = await leaseTouched(desk, at, touched);
    desk.attempts.put(id, { id, files });
    return notes;
  });
}

/** Nothing says what a command will do, so the files that it names are remembered, to be compared afterwards. */
export function beforeShell(desk: Desk, id: string, paths: readonly string[]): Promise<void> {
  return desk.workspace.current(async (ledger) => {
    const files = paths.flatMap((path) => {
      const before = contentAt(ledger, path);
      // A new file that is not source code is most often a log.
      const isWatched = before !== null || (sourceReaderOf(path) && !existsSync(join(ledger.location.root, path)));
      return before !== undefined && isWatched ? [{ path, before, names: [], resigned: [] }] : [];
    });
    if (files.length > 0) desk.attempts.put(id, { id, isShell: true, files });
  });
}
