// What every command in a checkout asks first: has git done anything? It starts no program.
import { commandUnderWay, sameHead } from "../../git/checkout/refs.ts";
import { CosmError } from "../../model/errors.ts";
import { sameEntry } from "../../model/files.ts";
import { sha256 } from "../../model/hash.ts";
import type { GitHead } from "../../universe/requests.ts";
import type { Universe } from "../../universe/universe.ts";
import type { Ledger } from "../ledger.ts";
import type { Facts } from "../state.ts";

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
  if (commit === undefined || head.hash === undefined || facts.merging || unrecorded.size === 0) return false;
  const pending = commit === facts.revision ? [] : await universe.changedFiles({ from: commit, to: facts.revision });
  if (pending.some(({ path, before }) => unrecorded.has(path) && sameEntry(unrecorded.get(path), before))) return true;
  const suspects = await shelfSuspects(ledger, universe);
  return suspects !== undefined && suspects !== examined;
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
export function pauseOf({ location: { git } }: Ledger): string | undefined {
  const command = git && commandUnderWay(git);
  return command && `git ${command} is under way`;
}

export function assertGitIsIdle(ledger: Ledger): void {
  const pause = pauseOf(ledger);
  if (!pause) return;
  const hint = "Finish it or give it up, as git status says. Until then edit the files by hand; queries work as usual.";
  throw new CosmError("conflict", `${pause}, so cosm changes nothing here`, hint);
}
