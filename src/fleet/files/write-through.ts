// Bringing a molecule's folder up to the universe.
import { shortHash } from "../../model/hash.ts";
import type { Molecule, MoleculeEvent } from "../../model/molecules/shapes.ts";
import type { Appended, Circumstances } from "../../universe/molecules/index.ts";
import { statOf } from "../../workspace/disk.ts";
import type { Fleet } from "../fleet.ts";
import { FILES, FLEET_FOLDER } from "../folder.ts";
import { eventsProblem, eventsText, readEventsFile } from "./events-file.ts";
import { isAltered, isCutShort, isPageOf, PAGES } from "./pages.ts";
import { plainPath, readPlain, readPlainText, writePlain } from "./plain-files.ts";
import { keepCheckpoint, patchName, patchOf } from "./work.ts";

/** Whoever appends meanwhile writes through too, so there is no need to chase them for ever. */
const MOST_PASSES = 5;

export const ALTERED = ".altered-";

export type Known = Appended & Circumstances;

function setAside({ folder, notices }: Fleet, id: string, name: string, problem: string): void {
  const bytes = readPlain(folder, id, name) ?? "";
  const kept = name + ALTERED + shortHash(bytes).slice(0, 8);
  writePlain(folder, [id, kept], bytes);
  notices.push(`${problem}. It is kept as ${FLEET_FOLDER}/${id}/${kept}, and written again from the universe`);
}

export const lastRecording = (events: readonly MoleculeEvent[]): number | undefined =>
  events.findLast(({ event }) => event === "step_recorded")?.seq;

async function writeWork(fleet: Fleet, { molecule: id, checkpoint }: Molecule, seq: number | undefined): Promise<void> {
  if (!checkpoint?.files.length || seq === undefined) return;
  const names = [id, FILES.work, patchName(seq)];
  if (statOf(plainPath(fleet.folder, ...names))) return;
  await keepCheckpoint(fleet, id, checkpoint);
  writePlain(fleet.folder, names, await patchOf(fleet.folder, id, checkpoint));
}

/** The files are read before the universe, so that nothing in them can be newer than its answer. */
async function pass(fleet: Fleet, id: string): Promise<{ known: Known; hasWritten: boolean }> {
  const { folder, universe } = fleet;
  const file = readEventsFile(folder, id);
  const pages = PAGES.map((page) => ({ page, text: readPlainText(folder, id, page.name) }));
  const known = await universe.molecule({ molecule: id });
  const { molecule, events } = known;
  const problem = eventsProblem(file, events);
  // A copy that has gone further is imported by the next verb that moves it.
  if (!problem && file.events.length > events.length) return { known, hasWritten: false };
  await writeWork(fleet, molecule, lastRecording(events));
  if (problem) setAside(fleet, id, FILES.events, problem);
  if (file.events.length < events.length && isCutShort(file, pages))
    fleet.notices.push(`${FILES.events} of ${id} had lost its last events, which are written again from the universe`);
  const isBehind = problem !== undefined || file.isTorn || file.events.length < events.length;
  if (isBehind) writePlain(folder, [id, FILES.events], eventsText(events));
  const outdated = pages.filter(({ page, text }) => !isPageOf(page, text, molecule));
  for (const { page, text } of outdated) {
    if (isAltered(page, text, events, file.isTorn))
      setAside(fleet, id, page.name, `${page.name} is not what the events give`);
    writePlain(folder, [id, page.name], page.textOf(molecule));
  }
  return { known, hasWritten: isBehind || outdated.length > 0 };
}

/**
 * It takes no lock, which a stopped process could hold for ever. So it may put an old file over another's newer one,
 * and looks again until a pass finds nothing to write.
 */
export async function writeThrough(fleet: Fleet, id: string): Promise<Known> {
  for (let passes = 1; ; passes++) {
    const { known, hasWritten } = await pass(fleet, id);
    if (!hasWritten || passes === MOST_PASSES) return known;
  }
}
