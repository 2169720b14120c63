// What a hook does once a tool has run, and when the turn stops.
import { CosmError } from "../../model/errors.ts";
import { sameEntry } from "../../model/files.ts";
import type { Ledger } from "../../workspace/ledger.ts";
import { type Attempt, type Content, contentAt, type Desk, type Step, stepsInFlight } from "./desk.ts";
import { noteWriting } from "./old-readings.ts";
import { includes, replay } from "./own-part.ts";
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

/** A file before a command, with what edit tools have done to it while that ran. Those changes are not the command's. */
async function withEditsMeanwhile(desk: Desk, path: string, before: Content, disk: Content): Promise<Content> {
  let content = before;
  for (const step of stepsInFlight(desk))
    if (step.path === path && (await includes(disk, step))) content = (await replay(step, content)).content;
  return content;
}

async function stepsOf(desk: Desk, ledger: Ledger, { files, isShell }: Attempt, hasFailed: boolean): Promise<Step[]> {
  const steps: Step[] = [];
  for (const { after, isWhole = false, ...file } of files) {
    const disk = contentAt(ledger, file.path);
    const { base, disk: entry } = ledger.file(file.path);
    if (disk === undefined || disk === file.before || (isShell && sameEntry(base, entry))) continue;
    if (isShell) file.before = await withEditsMeanwhile(desk, file.path, file.before, disk);
    if (disk === file.before) continue;
    // Others may have written to the file since the hook before, above all while the user was being asked.
    const isAsForeseen = after !== undefined && (await includes(disk, { ...file, after }));
    if (!isAsForeseen && hasFailed && !isShell) continue;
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

/** `paths` are given where the host has no id for the call. */
export async function afterTool(
  desk: Desk,
  id: string,
  paths: readonly string[],
  hasFailed: boolean,
): Promise<string[]> {
  if (!attemptFor(desk, id, paths)) return [];
  return desk.workspace.current(async (ledger) => {
    // The same hook may be running twice. The one that has the lock first takes the attempt.
    const attempt = attemptFor(desk, id, paths);
    const steps = attempt ? await stepsOf(desk, ledger, attempt, hasFailed) : [];
    const notes = steps.length > 0 ? await recordSteps(desk, ledger, steps) : [];
    if (attempt) desk.attempts.delete(attempt.id);
    return notes;
  });
}

/** An attempt that was never seen to end was declined, unless the disk has just what it would have written. */
export async function recordRest(desk: Desk, isLast: boolean): Promise<string[]> {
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
