// events.jsonl: one event a line.
import { asCosmError } from "../../model/errors.ts";
import { chainProblem, emptyTip } from "../../model/molecules/chain.ts";
import { fold } from "../../model/molecules/fold.ts";
import { type MoleculeEvent, moleculeEventSchema } from "../../model/molecules/shapes.ts";
import { FILES } from "../folder.ts";
import { readPlainText } from "./plain-files.ts";

export interface EventsFile {
  text: string;
  /** Up to the first that is damaged. */
  events: MoleculeEvent[];
  /** Its last line was cut short, and is left out. That is no damage. */
  isTorn: boolean;
  problem?: string;
}

export const eventsText = (events: readonly MoleculeEvent[]): string =>
  events.map((event) => `${JSON.stringify(event)}\n`).join("");

function objectIn(line: string): MoleculeEvent | undefined {
  try {
    const value = JSON.parse(line);
    return typeof value === "object" ? (value ?? undefined) : undefined;
  } catch {
    return undefined;
  }
}

export function readEventsFile(folder: string, id: string): EventsFile {
  const text = readPlainText(folder, id, FILES.events);
  const lines = text.split("\n");
  const file: EventsFile = { text, events: [], isTorn: false };
  for (const [at, line] of lines.entries()) {
    if (line.trim() === "") continue;
    const event = objectIn(line);
    if (!event && at === lines.length - 1) return { ...file, isTorn: true };
    const flaw = event ? chainProblem([event], file.events.at(-1) ?? emptyTip(id))?.message : "it is not an event";
    if (flaw || !event) return { ...file, problem: `${FILES.events}, line ${at + 1}: ${flaw}` };
    file.events.push(event);
  }
  return file;
}

/** How many events the two have in common. */
function sharedCount(left: readonly MoleculeEvent[], right: readonly MoleculeEvent[]): number {
  const at = left.findIndex(({ hash }, index) => hash !== right[index]?.hash);
  return at === -1 ? left.length : at;
}

/** What is wrong with the file, beside `known`, which are the universe's events. A chain can be forged whole. */
export function eventsProblem({ events, problem }: EventsFile, known: readonly MoleculeEvent[]): string | undefined {
  if (problem) return problem;
  const shared = sharedCount(events, known);
  if (shared === events.length) return undefined;
  if (shared < known.length) return `${FILES.events} and the universe have gone different ways at event ${shared + 1}`;
  const odd = events.slice(shared).find((event) => !moleculeEventSchema.safeParse(event).success);
  if (odd) return `${FILES.events}: event ${odd.seq} is malformed, or from a newer cosm`;
  try {
    fold(events);
    return undefined;
  } catch (error) {
    return `${FILES.events} holds an illegal move: ${asCosmError(error).message}`;
  }
}
