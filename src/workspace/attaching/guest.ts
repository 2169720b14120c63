// Attaching a git checkout to a universe whose trunk follows another repository, or none.
import { existsSync } from "node:fs";
import { askGit } from "../../git/checkout/run.ts";
import { mirrorCommits } from "../../git/mirror.ts";
import { CosmError } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import { openRemoteUniverse } from "../../remote/client.ts";
import type { Standing } from "../../remote/protocol.ts";
import { listWorkspaces } from "../../universe/administration.ts";
import { depart } from "../../universe/transfer/departure.ts";
import { headCommit } from "../git/joining.ts";
import { type Attachment, readAttachment, writeAttachment } from "../home.ts";
import { makeStateDir } from "../init.ts";
import { type Location, locationAt } from "../location.ts";
import type { CloneOptions } from "./clone.ts";
import { machineSettings, newSite } from "./naming.ts";

const MOST_COMMITS = 2000;

/**
 * A universe has only as much of git's past as it was given. Merging needs a revision in common, so the commits from
 * where HEAD and the trunk's commit parted are sent, if this repository has them.
 */
async function meetTrunk(url: string, top: string): Promise<void> {
  const universe = await openRemoteUniverse(url);
  try {
    const { trunk } = await universe.info();
    const theirs = (await universe.gitBranches()).find(({ branch }) => branch === trunk)?.gitHash ?? "";
    const fork = /^[0-9a-f]+$/.test(theirs) ? askGit(top, ["merge-base", "HEAD", theirs])?.trim() : undefined;
    const since = fork && askGit(top, ["rev-list", "HEAD", theirs, `^${fork}`])?.split("\n");
    if (!fork || !since || since.length > MOST_COMMITS) return;
    const near = await universe.revisionOf({ revision: "HEAD" });
    await mirrorCommits(universe, top, { tips: [fork], most: 0, near });
    await mirrorCommits(universe, top, { tips: since.filter(Boolean), most: MOST_COMMITS, near });
  } finally {
    await universe.close();
  }
}

/** No file is written. Each worktree joins when a command is next run there, and what git lacks is unrecorded work. */
export async function attachCheckout(
  location: Location,
  given: Attachment,
  { mayWrite, isOwner }: Standing,
  { only, branch }: CloneOptions,
): Promise<void> {
  const { root, universeFile, git } = location;
  if (only || branch !== undefined)
    throw new CosmError("usage", `${root} is a git checkout`, "There git chooses the branch and the folders.");
  if (!git || !headCommit(git))
    throw new CosmError("invalid", `git has no commit in ${root}`, "Make one first, or clone into a new folder.");
  if (!mayWrite) {
    const hint = "Ask for a token that may write, or clone into a new folder.";
    throw new CosmError("forbidden", "A checkout sends its commits, and this token only reads", hint);
  }
  const attached = readAttachment(universeFile);
  if (attached && attached.origin !== given.origin)
    throw new CosmError("exists", `${root} is attached to ${attached.url}`, "First run: cosm detach");
  if (attached && (attached.site || isOwner)) return writeAttachment(universeFile, { ...attached, url: given.url });
  const attachment = { ...given, settings: attached?.settings ?? {}, site: newSite(root) };
  await meetTrunk(given.url, root);
  makeStateDir(location);
  if (attached || !existsSync(universeFile)) return writeAttachment(universeFile, attachment);
  await depart(universeFile, async ({ snapshot, seal }) => {
    const own = (await listWorkspaces(snapshot.db)).filter(({ path }) => existsSync(path) && !locationAt(path).git);
    if (own.length > 0) {
      const message = `The universe here has ${plural(own.length, "workspace")} of its own, such as ${own[0]?.path}`;
      throw new CosmError("in_use", message, "Land their work and remove them first: cosm workspace remove NAME");
    }
    const settings = machineSettings(snapshot.settings);
    await seal(given.url, () => writeAttachment(universeFile, { ...attachment, settings }));
  });
}
