// A tool that writes a whole file undoes whatever has changed in it since the model read it.
import { CosmError } from "../../model/errors.ts";
import { sameEntry } from "../../model/files.ts";
import type { Ledger } from "../../workspace/ledger.ts";
import { type Content, contentAt, type Desk, type Step } from "./desk.ts";
import { includes, replay } from "./own-part.ts";

export function noteReading({ readings }: Desk, ledger: Ledger, path: string): void {
  const content = contentAt(ledger, path);
  if (typeof content === "string") readings.put(path, { content, time: Date.now() });
}

/** The agent knows what it wrote, but has not thereby seen the rest of the file. */
export function noteWriting({ readings }: Desk, { path, before, after }: Step, isWhole: boolean): void {
  const known = readings.get(path);
  if (after === null) readings.delete(path);
  else if (isWhole || known?.content === before) readings.put(path, { content: after, time: Date.now() });
  else if (known) {
    const { later = [] } = known;
    const last = later.at(-1);
    if (last?.after === before) last.after = after;
    else later.push({ before, after });
    readings.put(path, { ...known, later });
  }
}

const staleError = (message: string): CosmError =>
  new CosmError("stale", message, "Read the file again, then make your change to what it has now.");

/** With no reading known, the write path can still tell a symbol that goes back to an older version. */
async function assertNoRevert(desk: Desk, ledger: Ledger, path: string, content: string): Promise<void> {
  const { commitFiles, fileWith } = await import("./recording.ts");
  const options = { dryRun: true, force: true, allowSyntaxErrors: true, allowSecrets: true, allowMarkers: true };
  await commitFiles(desk, ledger, [fileWith(ledger, path, content)], "Write", options).catch((error) => {
    if (error instanceof CosmError && error.code === "stale") throw staleError(error.message);
  });
}

export async function assertNotFromOldReading(
  desk: Desk,
  ledger: Ledger,
  { path, before, after }: { path: string; before: string; after: string },
): Promise<void> {
  const { workspace, agent, readings } = desk;
  const reading = readings.get(path);
  if (!reading) return assertNoRevert(desk, ledger, path, after);
  let seen: Content = reading.content;
  for (const change of reading.later ?? []) seen = (await replay({ path, ...change }, seen)).content;
  if (await includes(after, { path, before: seen, after: before })) return;
  const { branch, revision } = ledger.facts;
  const { base, disk } = ledger.file(path);
  const log = base ? await workspace.universe.log({ agent, at: { branch, revision }, target: path, limit: 20 }) : [];
  const newer = log.filter(({ time }) => Date.parse(time) >= reading.time);
  const other = newer.find(({ agent_id }) => agent_id !== agent);
  // It made the changes itself, through cosm's own tools.
  if (!other && newer.length > 0 && sameEntry(base, disk)) return;
  const by = other ? ` by ${other.agent_id} (${JSON.stringify(other.intent)})` : "";
  throw staleError(`${path} has been changed${by} since you read it, and writing all of it would undo that`);
}
