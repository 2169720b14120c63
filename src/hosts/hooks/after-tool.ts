// What a hook does once a tool has run, and when the turn stops.
import { CosmError } from "../../model/errors.ts";
import { sameEntry } from "../../model/files.ts";
import type { Ledger } from "../../workspace/ledger.ts";
import { type Attempt, contentAt, type Desk, type Step } from "./desk.ts";
import type { FileEdit, HookEvent } from "./event.ts";
import { noteWriting } from "./old-readings.ts";
import { includes, withEditsMeanwhile } from "./own-part.ts";
import { recordSteps } from "./recording.ts";

/** For a change that could not be foreseen. If another agent holds it, recording says so. */
async function leaseAfterwards(desk: Desk, ledger: Ledger, step: Step): Promise<Step> {
  const { workspace } = desk;
  const [{ touchedIn }, { leaseTouched }] = await Promise.all([import("./touched.ts"), import("./leasing.ts")]);
  const mostBytes = (await workspace.universe.info()).settings["limits.parse_bytes"];
  // Backwards, since only what is there now can be leased.
  const touched = await touchedIn(step.path, step.before === null ? null : step.after, step.before, mostBytes);
  await leaseTouched(desk, await workspace.standpointOf(ledger, "parsed"), [touched]).catch((error) => {
    if (!(error instanceof CosmError && ["leased", "not_found"].includes(error.code))) throw error;
  });
  return { ...step, names: touched.names, resigned: touched.resigned };
}

async function stepsOf(desk: Desk, ledger: Ledger, { files }: Attempt, hasFailed = false): Promise<Step[]> {
  const steps: Step[] = [];
  for (const { after, isWhole = false, ...file } of files) {
    const disk = contentAt(ledger, file.path);
    const { base, disk: entry } = ledger.file(file.path);
    if (disk === undefined || disk === file.before) continue;
    // Others may have written to the file since the hook before, above all while the user was being asked.
    const isAsForeseen = after !== undefined && (await includes(disk, { ...file, after }));
    if (!isAsForeseen) {
      if (hasFailed || sameEntry(base, entry)) continue;
      file.before = await withEditsMeanwhile(desk, file.path, file.before, disk);
      if (disk === file.before) continue;
    }
    const step = isAsForeseen ? { ...file, after } : await leaseAfterwards(desk, ledger, { ...file, after: disk });
    noteWriting(desk, step, isWhole);
    steps.push(step);
  }
  return steps;
}

/** The user may have amended the tool's input, and with it an id that is made from that. */
function attemptFor({ attempts }: Desk, id: string, paths: readonly string[]): Attempt | undefined {
  const isOnPaths = ({ files, isShell }: Attempt): boolean =>
    !isShell && files.some(({ path }) => paths.includes(path));
  return attempts.get(id) ?? (paths.length > 0 ? attempts.all().find(isOnPaths) : undefined);
}

async function finish(desk: Desk, ledger: Ledger, attempt: Attempt, hasFailed?: boolean): Promise<string[]> {
  const steps = await stepsOf(desk, ledger, attempt, hasFailed);
  const notes = steps.length > 0 ? await recordSteps(desk, ledger, steps) : [];
  desk.attempts.delete(attempt.id);
  return notes;
}

async function finishUnannounced(
  desk: Desk,
  ledger: Ledger,
  edits: readonly FileEdit[],
  intent?: string,
): Promise<string[]> {
  const { steps, notes } = await (await import("./unannounced.ts")).unannouncedSteps(desk, ledger, edits);
  const leased: Step[] = [];
  for (const step of steps) {
    leased.push(await leaseAfterwards(desk, ledger, { ...step, intent }));
    noteWriting(desk, step, false);
  }
  return leased.length > 0 ? [...notes, ...(await recordSteps(desk, ledger, leased))] : notes;
}

/** `edits` name files from the root. The same hook may be running twice: the one that has the lock first does the work. */
export function afterEdits(
  desk: Desk,
  { callId, hasOwnId, hasFailed }: HookEvent,
  edits: readonly FileEdit[],
  intent?: string,
): Promise<string[]> {
  const key = JSON.stringify([callId, edits]);
  return desk.workspace.current(async (ledger) => {
    if (desk.finished.get(key) && !desk.attempts.get(callId)) return [];
    const attempt = attemptFor(desk, callId, hasOwnId ? [] : edits.map(({ file }) => file));
    if (!attempt && hasFailed) return [];
    const notes = await (attempt
      ? finish(desk, ledger, attempt, hasFailed)
      : finishUnannounced(desk, ledger, edits, intent));
    desk.finished.put(key, true);
    return notes;
  });
}

/** A command that failed may have changed files all the same. */
export function afterShell(desk: Desk, id: string): Promise<string[]> {
  return desk.workspace.current(async (ledger) => {
    const attempt = desk.attempts.get(id);
    return attempt ? finish(desk, ledger, attempt) : [];
  });
}

/** An attempt that was never seen to end was declined, unless the disk has just what it would have written. */
export async function recordRest(desk: Desk, isLast: boolean): Promise<string[]> {
  desk.finished.clear();
  if (!desk.backlog.get("") && desk.attempts.all().length === 0) return [];
  return desk.workspace.current(async (ledger) => {
    const steps = desk.attempts
      .all()
      .flatMap(({ files }) => files)
      .flatMap(({ after, ...file }) =>
        after !== undefined && after !== file.before && after === contentAt(ledger, file.path)
          ? { ...file, after }
          : [],
      );
    const notes = await recordSteps(desk, ledger, steps, isLast);
    if (isLast) desk.attempts.clear();
    return notes;
  });
}
