// A run's private workspace: making it, finding it again after a kill, and removing it.
import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { asCosmError, CosmError } from "../model/errors.ts";
import { someOf } from "../model/text.ts";
import { userFolder } from "../model/user-folder.ts";
import type { Acting } from "../universe/universe.ts";
import { catchUpWithGit } from "../workspace/git/worktrees.ts";
import { plainLocation, STATE_FILE } from "../workspace/location.ts";
import { createWorkspace, removeWorkspace } from "../workspace/others.ts";
import { Workspace } from "../workspace/workspace.ts";
import { carry } from "./carrying.ts";
import type { Checkpoint } from "./journal.ts";
import type { Run } from "./record.ts";
import type { Parts } from "./sitting.ts";

/** Outside the project, where its test runners and watchers do not find a second copy of every file. */
export function folderFor(runId: string): string {
  return join(userFolder([process.env.XDG_STATE_HOME, process.env.LOCALAPPDATA], ".local/state"), "runs", runId);
}

const actingFor = (run: Run): Acting => ({ agent: run.agent_id, requestId: randomUUID() });

async function isListed({ universe }: Workspace, name: string): Promise<boolean> {
  return (await universe.workspaces()).some(({ workspace }) => workspace === name);
}

async function makeAnew({ origin, checkpoint, journal, redactor }: Parts): Promise<string[]> {
  const { run } = checkpoint;
  const { branch: name, path: folder } = run;
  // What a kill left half made has nobody's work in it.
  if (await isListed(origin, name)) await origin.universe.removeWorkspace({ ...actingFor(run), name, force: true });
  rmSync(folder, { recursive: true, force: true });
  await catchUpWithGit(origin, [run.target]);
  const { warnings } = await createWorkspace(origin, { agent: run.agent_id, name, folder, parent: run.target });
  const head = (): Promise<string> => origin.universe.revisionOf({ revision: "HEAD", branch: name });
  const base = await head();
  const notices = [...warnings.map(({ message }) => message), ...(await carry(origin, checkpoint, redactor))];
  Object.assign(checkpoint, { base, start: await head(), hasWorkspace: true });
  journal.save(checkpoint);
  return notices;
}

/** The branch has all of the work, so a folder that was cleared away is written again. */
async function restoreFolder(origin: Workspace, run: Run): Promise<void> {
  const { universe } = origin;
  const { branch: name, path: folder, agent_id } = run;
  await universe.revisionOf({ revision: "HEAD", branch: name });
  // A workspace takes its branch with it, unless another is on that.
  const holder = `${name}-moving`;
  await universe.noteWorkspace({ workspace: holder, branch: name, path: `${folder}-moving`, agent_id });
  if (await isListed(origin, name)) await universe.removeWorkspace({ ...actingFor(run), name });
  await createWorkspace(origin, { agent: agent_id, name, folder });
  await universe.removeWorkspace({ ...actingFor(run), name: holder });
}

/** With what the caller should be told. */
export async function openRunWorkspace(parts: Parts): Promise<{ workspace: Workspace; notices: string[] }> {
  const { origin, checkpoint } = parts;
  const { run } = checkpoint;
  const giveUp = async (cause: unknown): Promise<never> => {
    const { code, message } = asCosmError(cause);
    await removeRunWorkspace(origin, checkpoint, { agent: run.agent_id, force: true }).catch(() => {});
    Object.assign(run, { status: "incomplete", reason: { code, message } });
    parts.journal.save(checkpoint);
    throw cause;
  };
  const notices = checkpoint.hasWorkspace ? [] : await makeAnew(parts).catch(giveUp);
  if (!existsSync(join(plainLocation(run.path).stateDir, STATE_FILE))) await restoreFolder(origin, run);
  return { workspace: await Workspace.open(run.path), notices };
}

/** A person may work in the folder between sittings. The run builds only on what they have recorded. */
export async function assertRecorded(workspace: Workspace, { branch, path }: Run): Promise<void> {
  const { files = [], branch: current } = await workspace.standpoint();
  if (current !== branch)
    throw new CosmError("invalid", `${path} is on ${current}`, `Run there: cosm switch ${branch}`);
  if (files.length === 0) return;
  const message = `${path} has unrecorded work: ${someOf(files.map((file) => file.path))}`;
  throw new CosmError("unrecorded", message, "Record it there with cosm commit, or drop it with cosm restore.");
}

/** Refuses while the folder has unrecorded work. With `force` the branch goes whatever it has, until `op undo`. */
export async function removeRunWorkspace(
  origin: Workspace,
  checkpoint: Checkpoint,
  how: { agent: string; force: boolean },
): Promise<void> {
  const { run } = checkpoint;
  if (checkpoint.start && existsSync(run.path)) {
    const workspace = await Workspace.open(run.path);
    await assertRecorded(workspace, run).finally(() => workspace.close());
  }
  if (await isListed(origin, run.branch)) await removeWorkspace(origin, { ...how, name: run.branch });
  checkpoint.hasWorkspace = false;
}
