import { hasConflictMarkers } from "../merge/markers.ts";
import { CosmError } from "../model/errors.ts";
import { sameEntry } from "../model/files.ts";
import { shellWord, someOf } from "../model/text.ts";
import type { FileConflict } from "../universe/requests.ts";
import type { Ledger } from "./ledger.ts";

/** The conflicts that are not settled. A file that is back at our side, with no word from the user, is not settled. */
export function openConflicts(ledger: Ledger): FileConflict[] {
  return (ledger.facts.conflicts ?? []).filter(({ path, marked, ours, theirs, isResolved }) => {
    // Outside a merge the base moves with the markers, so an old base means that they were never written.
    if (
      marked &&
      !ledger.facts.merging &&
      !isResolved &&
      !sameEntry(ledger.file(path).base, theirs) &&
      sameEntry(ledger.file(path).wanted, theirs)
    )
      return false;
    const found = ledger.read(path);
    if (found?.bytes && marked && hasConflictMarkers(found.bytes)) return true;
    // Where markers could not say it, the sync left our file or, if we had deleted it, theirs.
    return (
      !isResolved &&
      (sameEntry(found?.entry, ours) ||
        (!marked && !ours && sameEntry(found?.entry, theirs)) ||
        (!marked && !ledger.facts.merging))
    );
  });
}

export function unsettledError(message: string, files: readonly FileConflict[]): CosmError {
  const conflicts = files.flatMap((file) => file.conflicts);
  const hint = `Choose a side: cosm resolve ${shellWord(conflicts[0]?.address ?? "PATH")} --ours (or --theirs, or --file NEW). Or edit ${someOf(files.map(({ path }) => path))}, then cosm commit.`;
  return new CosmError("conflict", message, hint, { conflicts });
}

export function assertSettled(ledger: Ledger): void {
  const open = openConflicts(ledger);
  if (open.length > 0) throw unsettledError(`Conflicts are left in ${someOf(open.map(({ path }) => path))}`, open);
}

export function assertNotSyncing({ facts }: Ledger): void {
  if (facts.merging === undefined) return;
  const hint = "Settle it with cosm resolve, or by editing and cosm commit; or give it up: cosm sync --abort";
  throw new CosmError("conflict", "A sync that met conflicts is under way in this workspace", hint);
}
