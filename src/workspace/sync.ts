// Taking other work into a workspace, and the conflicts that this leaves on disk.
import { readHead } from "../git/checkout/refs.ts";
import { unique } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { sameEntry } from "../model/files.ts";
import { shellWord } from "../model/text.ts";
import type { FileConflict, Receipt } from "../universe/requests.ts";
import type { Universe } from "../universe/universe.ts";
import { assertNotSyncing, assertSettled, openConflicts, unsettledError } from "./conflicts.ts";
import { PathGuard } from "./disk.ts";
import { followBranch, isRevisionKnown, moveFiles, obstacleTo, outcomeOf, replace } from "./follow.ts";
import { assertGitIsIdle, followsGit } from "./git/noticing.ts";
import type { Ledger } from "./ledger.ts";
import type { Workspace, Write } from "./workspace.ts";

export type Caller = Omit<Write, "action" | "operation">;
export type Synced = Pick<Receipt, "revision" | "changed" | "changes" | "warnings">;

/** Records the merge that a sync began, with the conflicted files as they now are on disk. */
export async function finishSync(workspace: Workspace, ledger: Ledger, caller: Caller): Promise<Receipt | undefined> {
  const { merging: from, conflicts = [] } = ledger.facts;
  if (from === undefined) return undefined;
  assertSettled(ledger);
  const action = { type: "sync" as const, from, resolved: conflicts.map(({ path }) => path) };
  const receipt = await workspace.writeWith(ledger, { ...caller, operation: "sync", action });
  if (!caller.options?.dryRun) {
    ledger.endSync();
    ledger.save();
  }
  return receipt;
}

/** The branch below, then the one that this lands on: the trunk, or the branch of git's that it was made on. */
export async function sourcesOf(universe: Universe, branch: string): Promise<string[]> {
  const parents = new Map((await universe.branches()).map((one) => [one.branch, one.parent]));
  const ofGit = new Set((await universe.gitBranches()).map((one) => one.branch));
  const parent = parents.get(branch);
  let home = parent;
  while (home && parents.get(home) && !ofGit.has(home)) home = parents.get(home);
  return parent && home ? unique([parent, home]) : [];
}

/** Brings into a checkout what others have put on its own branch. */
async function takeIn(ledger: Ledger, universe: Universe, agent: string): Promise<Synced> {
  const { facts } = ledger;
  const from = facts.revision;
  facts.takesIn = true;
  await followBranch(ledger, universe);
  const changed = facts.revision !== from;
  const changes = changed ? await universe.diff({ agent, at: { branch: facts.branch }, from, to: facts.revision }) : [];
  return { revision: facts.revision, changed, changes, warnings: [] };
}

/** Merges in the branch below, if there is one, then the trunk; then marks the files that could not follow. */
export function sync(workspace: Workspace, caller: Caller): Promise<Synced> {
  const { universe } = workspace;
  return workspace.current(async (ledger) => {
    assertGitIsIdle(ledger);
    if (openConflicts(ledger).some(({ marked }) => marked)) assertSettled(ledger);
    const receipts: Synced[] = [await finishSync(workspace, ledger, caller)].filter((one) => one !== undefined);
    if (followsGit(ledger.facts) && !caller.options?.dryRun)
      receipts.push(await takeIn(ledger, universe, caller.agent));
    for (const from of await sourcesOf(universe, ledger.facts.branch)) {
      const receipt = await workspace.writeWith(ledger, {
        ...caller,
        operation: "sync",
        action: { type: "sync", from },
      });
      if (receipt.merging) throw unsettledError(receipt.merging.message, receipt.merging.conflicts);
      receipts.push(receipt);
    }
    if (!caller.options?.dryRun) await markBehind(ledger, universe, caller.agent);
    return joined(ledger, receipts);
  });
}

/** Puts the branch's side into each file whose unrecorded work conflicts with it. The work stays, between markers. */
async function markBehind(ledger: Ledger, universe: Universe, agent: string): Promise<void> {
  const guard = new PathGuard(ledger.location.root);
  const files: FileConflict[] = [];
  ledger.facts.conflicts = undefined;
  for (const { path, base: before, wanted } of ledger.behind()) {
    const move = { path, before, after: wanted, base: wanted };
    if (obstacleTo(guard, move)) continue;
    const { replacement, conflicts } = await outcomeOf(ledger, universe, move);
    const marked = !sameEntry(replacement.before, replacement.after);
    if (conflicts.length > 0) files.push({ path, conflicts, ours: replacement.before, theirs: wanted, marked });
    ledger.facts.conflicts = files;
    // With no markers to stop a commit, the file stays on its old base until a side is chosen.
    if (!marked) continue;
    // Our side is in no revision. Stored, it outlasts the markers.
    const ours = ledger.read(path)?.bytes;
    if (ours) await universe.storeContents({ files: [{ path, bytes: ours }] });
    await replace(ledger, [replacement]);
  }
  ledger.save();
  const [first] = files.flatMap(({ conflicts }) => conflicts);
  if (!first) return;
  const [last] = await universe
    .log({ agent, at: { branch: ledger.facts.branch }, target: first.address, limit: 1 })
    .catch(() => []);
  const other = last ? `${last.agent_id} (${JSON.stringify(last.intent)})` : ledger.facts.branch;
  throw unsettledError(`Conflict in ${first.address} between unrecorded work and ${other}: ${first.reason}`, files);
}

/** Takes the files of a sync that met conflicts back to what the branch has. What they held can be had from the op log. */
export function abortSync(workspace: Workspace, caller: Caller): Promise<Synced> {
  return workspace.current(async (ledger) => {
    const { merging, incoming = [], conflicts = [] } = ledger.facts;
    if (merging === undefined)
      throw new CosmError(
        "invalid",
        "No sync is under way in this workspace",
        "To take markers out of unrecorded work and keep your side: cosm resolve --ours",
      );
    const conflicted = conflicts
      .map(({ path }) => path)
      .filter((path) => ledger.file(path).disk || ledger.file(path).base);
    const others = incoming.filter(({ path }) => !conflicted.includes(path));
    await moveFiles(
      ledger,
      workspace.universe,
      others.map(({ path, before, after }) => ({ path, before: after, after: before, base: ledger.file(path).base })),
    );
    const receipt =
      conflicted.length > 0
        ? await workspace.writeWith(ledger, {
            ...caller,
            operation: "sync --abort",
            action: { type: "restore", targets: conflicted },
          })
        : undefined;
    ledger.endSync();
    ledger.save();
    return { revision: ledger.facts.revision, changed: false, changes: receipt?.changes ?? [], warnings: [] };
  });
}

/** Refuses a branch of git's other than the one that git is on, which it first brings to where git has it. */
async function isGitsBranch({ facts, forms }: Ledger, universe: Universe, branch: string): Promise<boolean> {
  if (!forms || !facts.git) return false;
  const { ref } = readHead(forms.checkout);
  await (await import("./git/branches.ts")).tidyBranches(universe, forms.checkout, ref === branch ? [ref] : []);
  const ofGit = (await universe.gitBranches()).find((one) => one.branch === branch);
  if (!ofGit || (ref === undefined ? branch === facts.git.branch : ofGit.ref === ref)) return ofGit !== undefined;
  const hint = `Switch with git, and cosm follows: git switch ${shellWord(ofGit.ref)}`;
  throw new CosmError("invalid", `${branch} is a branch of git's, and git is on another`, hint);
}

/** Puts the workspace on another branch. Unrecorded work comes along, unless it conflicts with that branch. */
export async function switchBranch(workspace: Workspace, agent: string, branch: string): Promise<string> {
  const { universe } = workspace;
  // Git is followed first, or its own switch would be taken for work.
  await workspace.branch();
  // Not `current`: this is also the way out of a branch that is gone.
  return workspace.locked(async (ledger) => {
    const { facts } = ledger;
    assertNotSyncing(ledger);
    assertGitIsIdle(ledger);
    const isOfGit = await isGitsBranch(ledger, universe, branch);
    const head = await universe.revisionOf({ revision: "HEAD", branch });
    ledger.scan();
    const unrecorded = new Set(ledger.unrecorded().map(({ path }) => path));
    const changes = (await isRevisionKnown(ledger, universe))
      ? await universe.changedFiles({ from: facts.revision, to: head })
      : [];
    for (const { path, after } of changes) {
      const [conflict] = unrecorded.has(path)
        ? (await outcomeOf(ledger, universe, { path, before: ledger.file(path).base, after })).conflicts
        : [];
      if (!conflict) continue;
      const hint = `Record it first (cosm commit -m INTENT), or drop it: cosm restore ${shellWord(path)}`;
      throw new CosmError("conflict", `Unrecorded work in ${conflict.address} conflicts with ${branch}`, hint, {
        conflicts: [conflict],
      });
    }
    await universe.noteWorkspace({ workspace: facts.name, branch, path: facts.root, agent_id: agent });
    if (isOfGit && facts.git) facts.git.branch = branch;
    Object.assign(facts, { branch, since: undefined, takesIn: true });
    await followBranch(ledger, universe);
    return facts.revision;
  });
}

/** Records unrecorded work; while a sync waits on its conflicts, that is recorded first. */
export function commit(workspace: Workspace, caller: Caller, targets: string[]): Promise<Synced> {
  return workspace.current(async (ledger) => {
    const merge = await finishSync(workspace, ledger, caller);
    if (merge && caller.options?.dryRun) return merge;
    const receipt = await workspace.writeWith(ledger, {
      ...caller,
      operation: "commit",
      action: { type: "commit", targets },
    });
    return merge ? joined(ledger, [merge, receipt]) : receipt;
  });
}

function joined({ facts }: Ledger, receipts: readonly Synced[]): Synced {
  return {
    revision: facts.revision,
    changed: receipts.some(({ changed }) => changed),
    changes: receipts.flatMap(({ changes }) => changes),
    warnings: receipts.flatMap(({ warnings }) => warnings),
  };
}
