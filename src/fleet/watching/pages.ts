// What peek shows of one molecule.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { brief, clipped } from "../../model/text.ts";
import { statOf } from "../../workspace/disk.ts";
import { plainPath, readPlainText } from "../files/plain-files.ts";
import { FILES } from "../folder.ts";

export type Page = "briefing" | "log" | "events" | "result";

const MOST_LOG_BYTES = 200_000;

function endOfLog(folder: string, id: string): string {
  const file = plainPath(folder, id, FILES.log);
  if (!statOf(file)) return "";
  const descriptor = openSync(file, "r");
  try {
    const { size } = fstatSync(descriptor);
    const bytes = Buffer.alloc(Math.min(size, MOST_LOG_BYTES));
    readSync(descriptor, bytes, { position: size - bytes.length });
    return bytes.toString();
  } finally {
    closeSync(descriptor);
  }
}

/** A line that is no event, such as a torn last one, is shown as it is. */
function eventLine(line: string): string {
  try {
    const { seq, time, agent_id, event, step, reason, evidence, revision } = JSON.parse(line);
    const facts = [step?.id ?? step, reason, evidence, revision && brief(revision)].filter(Boolean).join(": ");
    const stamp = `${String(seq).padStart(3)}  ${new Date(time).toTimeString().slice(0, 8)}`;
    return `${stamp}  ${event.padEnd(14)} ${agent_id}  ${clipped(facts.replace(/\s+/g, " "))}`;
  } catch {
    return line;
  }
}

export function pageText(folder: string, id: string, page: Page): string {
  if (page === "log") return endOfLog(folder, id);
  const text = readPlainText(folder, id, FILES[page]);
  return page === "events" ? text.split("\n").map(eventLine).join("\n") : text;
}

/** A molecule that another machine works on has no files here, or old ones, until they are written from the server. */
export async function refreshFiles(folder: string, id: string, agent: string): Promise<void> {
  const [{ withFleet }, { look }] = await Promise.all([import("../fleet.ts"), import("../events.ts")]);
  await withFleet(join(folder, ".."), agent, (fleet) => look(fleet, id));
}
