// The caller's unrecorded work: into a run as its first revision, and the result back onto the caller's disk.
import { randomUUID } from "node:crypto";
import { type FileChange, sameEntry } from "../model/files.ts";
import { someOf } from "../model/text.ts";
import { followBranch, moveFiles } from "../workspace/follow.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Checkpoint } from "./journal.ts";

/** The caller's files are only read. Gives what the caller should be told. */
export async function carry(origin: Workspace, checkpoint: Checkpoint): Promise<string[]> {
  const { run, carries } = checkpoint;
  const at = await origin.standpoint(carries ? "all" : "parsed");
  const files = at.branch === run.target ? (at.files ?? []).filter(({ base, entry }) => !sameEntry(base, entry)) : [];
  const paths = someOf(files.map(({ path }) => path));
  checkpoint.carried = [];
  if (files.length === 0) return [];
  if (!carries)
    return [`The run does not see your unrecorded work, which stays on disk: ${paths}. See --with-unrecorded`];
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
  return [`Your unrecorded work goes into the run under your name, and lands with it: ${paths}`];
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
    const moves = carried.map((change) => ({ ...change, base: ledger.file(change.path).base }));
    return notWritten([...(await moveFiles(ledger, origin.universe, moves))]);
  });
}

const notWritten = (obstacles: [string, string][]): string[] =>
  obstacles.map(([path, reason]) => `${path} is not updated on disk: ${reason}. See cosm status`);
