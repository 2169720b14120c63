// Recording an agent's steps. What cannot be recorded yet waits, and goes with a later one.
import { groupBy, unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { sameEntry } from "../../model/files.ts";
import { sha256 } from "../../model/hash.ts";
import { brief, someOf } from "../../model/text.ts";
import type { Receipt, UnrecordedFile, WriteOptions } from "../../universe/requests.ts";
import { assertNotSyncing } from "../../workspace/conflicts.ts";
import type { Ledger } from "../../workspace/ledger.ts";
import { bytesIn, type Content, contentAt, type Desk, recordedAt, type Step } from "./desk.ts";
import { ownPart } from "./own-part.ts";
import { withoutSecret } from "./turn.ts";

const MOST_CALLERS = 12;

export function fileWith(ledger: Ledger, path: string, content: Content): UnrecordedFile {
  const { base, disk } = ledger.file(path);
  if (content === null) return { path, base };
  const bytes = bytesIn(content);
  return { path, base, entry: { kind: disk?.kind ?? "file", hash: sha256(bytes) }, bytes };
}

/** Commits `files` as if they were all that differs on disk. */
export function commitFiles(
  { workspace, agent, lineage }: Desk,
  ledger: Ledger,
  files: UnrecordedFile[],
  intent: string,
  options: WriteOptions,
): Promise<Receipt> {
  assertNotSyncing(ledger);
  const { branch, revision, since } = ledger.facts;
  const request = { agent, lineage, intent, options, operation: "commit" };
  return workspace.writeWith(
    ledger,
    { ...request, action: { type: "commit", targets: [] } },
    { branch, revision, since, files },
  );
}

/** Never the prompt: an intent is part of a revision's name, and a prompt must stay erasable. */
async function intentOf(steps: readonly Step[]): Promise<string> {
  const stated = await withoutSecret(unique(steps.flatMap(({ intent }) => intent?.trim() || [])).join("; "));
  if (stated) return stated;
  const parts = [...groupBy(steps, ({ path }) => path)].map(([path, ofFile]) => {
    const names = unique(ofFile.flatMap((step) => step.names));
    if (ofFile.at(-1)?.after === null) return `delete ${path}`;
    if (ofFile[0]?.before === null) return `add ${path}`;
    return names.length > 0 ? `edit ${someOf(names, 3)} in ${path}` : `edit ${path}`;
  });
  return someOf(parts, 3).replace(/^./, (letter) => letter.toUpperCase());
}

async function ownFiles(desk: Desk, ledger: Ledger, steps: readonly Step[]): Promise<UnrecordedFile[]> {
  const files: UnrecordedFile[] = [];
  for (const [path, ofFile] of groupBy(steps, (step) => step.path)) {
    const disk = contentAt(ledger, path);
    const { base } = ledger.file(path);
    if (disk === undefined || sameEntry(base, ledger.file(path).disk)) continue;
    const recorded = await recordedAt(desk, ledger, path);
    const part = await ownPart(ofFile, recorded, disk);
    if (part !== recorded) files.push(fileWith(ledger, path, part));
  }
  return files;
}

async function callerNotes(desk: Desk, ledger: Ledger, steps: readonly Step[], receipt: Receipt): Promise<string[]> {
  const { workspace, agent } = desk;
  const written = new Set(receipt.changes.map(({ address }) => address));
  const notes: string[] = [];
  for (const symbol of unique(steps.flatMap(({ resigned }) => resigned)).filter((one) => written.has(one))) {
    const at = await workspace.standpointOf(ledger, "parsed");
    const { impact = [], leases = [] } = await workspace.universe
      .impact({ agent, at, symbol, depth: 1 })
      // A neighbour's unfinished edit may hide the symbol on disk. The revision is recorded all the same.
      .catch(() => ({ impact: undefined, leases: undefined }));
    const callers = impact.map(({ address, confidence }) => {
      const holder = leases.find((lease) => lease.address === address && lease.agent_id !== agent)?.agent_id;
      return `${address}${confidence === "likely" ? " (likely)" : ""}${holder ? ` (held by ${holder})` : ""}`;
    });
    if (callers.length > 0)
      notes.push(`The signature of ${symbol} changed. Check what uses it: ${someOf(callers, MOST_CALLERS)}`);
  }
  return notes;
}

function waitingNote({ code, message }: CosmError, isLast: boolean): string {
  if (isLast) return `Left on disk, unrecorded: ${message}. See cosm status`;
  const next =
    code === "leased"
      ? "Tell the user, or take your change to it back: the holder may overwrite it."
      : "It is on disk, and will be recorded with the edit that mends this.";
  return `Not recorded yet: ${message}. ${next}`;
}

/**
 * Adds `fresh` to the backlog, records all of that which can be, and gives what to say of it. The last time in a turn,
 * code that does not parse or breaks another's is recorded too; a secret, or what another agent holds, never is.
 */
export async function recordSteps(desk: Desk, ledger: Ledger, fresh: Step[], isLast = false): Promise<string[]> {
  const steps = [...(desk.backlog.get("") ?? []), ...fresh];
  if (steps.length === 0) return [];
  desk.backlog.put("", steps);
  // The agent had the text before it, or the hook before would have refused. So going back to an older one is meant.
  const options = { revert: true, force: isLast, allowSyntaxErrors: isLast };
  const all = await ownFiles(desk, ledger, steps);
  const notes: string[] = [];
  for (let files = all; files.length > 0; ) {
    const ofFiles = steps.filter(({ path }) => files.some((file) => file.path === path));
    try {
      const receipt = await commitFiles(desk, ledger, files, await intentOf(ofFiles), options);
      const warnings = receipt.warnings.map(({ message }) => message);
      if (warnings.length > 0)
        notes.push(`Recorded as ${brief(receipt.revision)}, but:\n${warnings.slice(0, MOST_CALLERS).join("\n")}`);
      notes.push(...(isLast ? [] : await callerNotes(desk, ledger, ofFiles, receipt)));
      break;
    } catch (error) {
      if (!(error instanceof CosmError) || ["unreachable", "io", "internal", "damaged"].includes(error.code))
        throw error;
      notes.push(waitingNote(error, isLast));
      const culprit = error.details.path ?? error.details.where;
      files = files.some(({ path }) => path === culprit) ? files.filter(({ path }) => path !== culprit) : [];
    }
  }
  const waiting = all.filter(({ path, entry }) => !sameEntry(entry, ledger.file(path).base)).map(({ path }) => path);
  const left = isLast ? [] : steps.filter(({ path }) => waiting.includes(path));
  if (left.length > 0) desk.backlog.put("", left);
  else desk.backlog.delete("");
  return notes;
}
