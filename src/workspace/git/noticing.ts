// What every command in a checkout asks first: has git done anything? It starts no program.
import { commandUnderWay, sameHead } from "../../git/checkout/refs.ts";
import { CosmError } from "../../model/errors.ts";
import { type FileChange, sameEntry } from "../../model/files.ts";
import { sha256 } from "../../model/hash.ts";
import type { GitHead } from "../../universe/requests.ts";
import type { Universe } from "../../universe/universe.ts";
import { readAttachment } from "../home.ts";
import type { Ledger } from "../ledger.ts";
import type { Location } from "../location.ts";
import type { Facts, WorkspaceState } from "../state.ts";

/** A checkout joins anew when its repository becomes a guest on a server, or stops being one: its branches are others. */
export function hasJoined({ git, universeFile }: Location, state: WorkspaceState): boolean {
  const facts = state.readFacts();
  return facts !== undefined && (!git || facts.site === readAttachment(universeFile)?.site);
}

/** False outside git, and in a checkout that `cosm switch` has put on a private branch. */
export function followsGit({ git, branch }: Facts): boolean {
  return git?.branch === branch;
}

export async function needsFollowing(ledger: Ledger, universe: Universe, head: GitHead): Promise<boolean> {
  const { facts } = ledger;
  if (!facts.git) return true;
  if (!followsGit(facts)) return false;
  if (!sameHead(facts.git.head, head)) return true;
  const { commit, examined } = facts.git;
  const unrecorded = new Map(ledger.unrecorded().map(({ path, disk }) => [path, disk]));
  if (commit === undefined || head.hash === undefined || (!facts.merging && unrecorded.size === 0)) return false;
  const pending = commit === facts.revision ? [] : await universe.changedFiles({ from: commit, to: facts.revision });
  if (facts.merging && !endsSyncIfReset(ledger, pending)) return false;
  if (pending.some(({ path, before }) => unrecorded.has(path) && sameEntry(unrecorded.get(path), before))) return true;
  const suspects = await shelfSuspects(ledger, universe);
  return suspects !== undefined && suspects !== examined;
}

/** A sync that waits on conflicts is over once git has taken all that it brought off the disk again. */
function endsSyncIfReset(ledger: Ledger, pending: readonly FileChange[]): boolean {
  const { incoming = [], conflicts = [] } = ledger.facts;
  const isReset = ({ path, before }: FileChange): boolean =>
    sameEntry(ledger.file(path).disk, (pending.find((one) => one.path === path) ?? { before }).before);
  // With nothing but conflicts, the same files could be someone's choice of our side.
  const broughtMore = incoming.some(({ path }) => !conflicts.some((one) => one.path === path));
  if (broughtMore && incoming.every(isReset)) ledger.endSync();
  return ledger.facts.merging === undefined;
}

/** A hash of the unrecorded files that shelved revisions changed too. While it stays the same, none has come back. */
export async function shelfSuspects(ledger: Ledger, universe: Universe): Promise<string | undefined> {
  const suspects = (await universe.shelved()).flatMap(({ revision, paths }) =>
    paths
      .map((path) => ledger.file(path))
      .filter(({ base, disk }) => !sameEntry(base, disk))
      .map(({ base, disk }) => [revision, base?.hash, disk?.hash, disk?.kind]),
  );
  return suspects.length > 0 ? sha256(JSON.stringify(suspects)) : undefined;
}

/** Why no file may be written now, if none may. */
export function pauseOf({ location: { git }, facts }: Ledger): string | undefined {
  // The workspace is still on the branch before, which must not get this one's work.
  if (facts.git?.commit && facts.git.head && !facts.git.head.hash) return "git's new branch has no commit yet";
  const command = git && commandUnderWay(git);
  return command && `git ${command} is under way`;
}

export function assertGitIsIdle(ledger: Ledger): void {
  const pause = pauseOf(ledger);
  if (!pause) return;
  const hint = "See git status for how to go on. Until then edit the files by hand; queries work as usual.";
  throw new CosmError("conflict", `${pause}, so cosm changes nothing here`, hint);
}
