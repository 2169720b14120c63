// Attaching a git checkout to a universe whose trunk follows another repository, or none.
import { existsSync } from "node:fs";
import { CosmError } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import type { Standing } from "../../remote/protocol.ts";
import { listWorkspaces } from "../../universe/administration.ts";
import { depart } from "../../universe/transfer/departure.ts";
import { headCommit } from "../git/joining.ts";
import { type Attachment, readAttachment, writeAttachment } from "../home.ts";
import { makeStateDir } from "../init.ts";
import { type Location, locationAt } from "../location.ts";
import type { CloneOptions } from "./clone.ts";
import { folderName, machineSettings } from "./naming.ts";

/** No file is written. Each worktree joins when a command is next run there, and what git lacks is unrecorded work. */
export async function attachCheckout(
  location: Location,
  given: Attachment,
  { mayWrite }: Standing,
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
  if (attached?.origin === given.origin) return writeAttachment(universeFile, { ...attached, url: given.url });
  if (attached) throw new CosmError("exists", `${root} is attached to ${attached.url}`, "First run: cosm detach");
  const attachment = { ...given, site: folderName(root) };
  makeStateDir(location);
  if (!existsSync(universeFile)) return writeAttachment(universeFile, attachment);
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
