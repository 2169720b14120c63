// The caller's unrecorded work: into a run as its first revision, and the result back onto the caller's disk.
import { randomUUID } from "node:crypto";
import { CosmError } from "../model/errors.ts";
import { type FileChange, sameEntry } from "../model/files.ts";
import { someOf } from "../model/text.ts";
import type { Redactor } from "../providers/index.ts";
import type { Standpoint } from "../universe/requests.ts";
import { isCredential } from "../verify/sandbox/credentials.ts";
import { followBranch, moveFiles } from "../workspace/follow.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Checkpoint } from "./journal.ts";

type Files = NonNullable<Standpoint["files"]>;

const pathsOf = (files: Files): string => someOf(files.map(({ path }) => path));

/** Taking the key out would make the run's files differ from the caller's. */
function assertNoKey(files: Files, redactor: Redactor): void {
  const keyed = files.filter(({ bytes = [] }) => {
    const text = Buffer.from(bytes).toString();
    return redactor.text(text) !== text;
  });
  if (keyed.length === 0) return;
  const hint = "Take it out, or add the file to .gitignore. The run would have recorded it.";
  throw new CosmError("secret", `Your unrecorded work has a provider's key in ${pathsOf(keyed)}`, hint);
}

/** The caller's files are only read. Gives what the caller should be told. */
export async function carry(origin: Workspace, checkpoint: Checkpoint, redactor: Redactor): Promise<string[]> {
  const { run, carries } = checkpoint;
  const at = await origin.standpoint(carries ? "all" : "parsed");
  const all = at.branch === run.target ? (at.files ?? []).filter(({ base, entry }) => !sameEntry(base, entry)) : [];
  checkpoint.carried = [];
  if (all.length === 0) return [];
  if (!carries)
    return [`The run does not see your unrecorded work, which stays on disk: ${pathsOf(all)}. See --with-unrecorded`];
  // Neither the model nor a gate could read these, and nobody has asked for them to be recorded.
  const credentials = all.filter(({ path }) => isCredential(path));
  const files = all.filter(({ path }) => !isCredential(path));
  const left = credentials.length > 0 ? [`What may hold credentials stays unrecorded: ${pathsOf(credentials)}`] : [];
  if (files.length === 0) return left;
  assertNoKey(files, redactor);
  await origin.universe.write({
    agent: checkpoint.origin.agent,
    requestId: randomUUID(),
    at: { branch: run.branch, revision: at.revision, files },
    operation: "commit",
    intent: `Unrecorded work, as ${run.run_id} found it`,
    // It may be the very thing that is to be mended. The gates still come before any landing.
    options: { allowSyntaxErrors: true, allowMarkers: true, revert: true },
    action: { type: "commit", targets: [] },
  });
  checkpoint.carried = files.map(({ path, base, entry }) => ({ path, before: base, after: entry }));
  return [`Your unrecorded work goes into the run under your name, and lands with it: ${pathsOf(files)}`, ...left];
}

/**
 * Brings the caller's files up to the landing. One that was carried is merged from what the run took, not from its old
 * base, where the repair would conflict with the very text that it mends. Gives why any file could not follow.
 */
export function deliver(origin: Workspace, { run, carried = [] }: Checkpoint): Promise<string[]> {
  return origin.current(async (ledger) => {
    if (ledger.facts.branch !== run.target) return [];
    ledger.facts.takesIn = true;
    await followBranch(ledger, origin.universe);
    const moves = carried.map(({ path, after: taken }) => {
      const { wanted } = ledger.file(path);
      return { path, before: taken, after: wanted, base: wanted };
    });
    const obstacles = await moveFiles(ledger, origin.universe, moves);
    const others = [...ledger.obstacles].filter(([path]) => !carried.some((one) => one.path === path));
    return notWritten([...obstacles, ...others]);
  });
}

/** After the landing is undone, what was carried is unrecorded work again. */
export function giveBack(origin: Workspace, carried: readonly FileChange[]): Promise<string[]> {
  return origin.current(async (ledger) => {
    // A git checkout takes in what the queue has landed only when it asks to.
    ledger.facts.takesIn = true;
    await followBranch(ledger, origin.universe);
    const moves = carried.map((change) => {
      const { base, wanted } = ledger.file(change.path);
      // One that has been edited since could not follow the undo, and still stands on the landing.
      const isHeldBack = !sameEntry(base, wanted) && sameEntry(wanted, change.before);
      return isHeldBack ? { ...change, before: base, base: wanted } : { ...change, base };
    });
    return notWritten([...(await moveFiles(ledger, origin.universe, moves))]);
  });
}

const notWritten = (obstacles: [string, string][]): string[] =>
  obstacles.map(([path, reason]) => `${path} is not updated on disk: ${reason}. See cosm status`);
