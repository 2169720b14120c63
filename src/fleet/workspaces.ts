// Each epoch's own workspace: making it from the recorded work, and clearing it away without losing what was not.
import { randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { unique } from "../model/collections.ts";
import { asCosmError, CosmError } from "../model/errors.ts";
import type { Molecule } from "../model/molecules/shapes.ts";
import { plural } from "../model/text.ts";
import { writeWhole } from "../model/write-whole.ts";
import { readDiskFile, statOf } from "../workspace/disk.ts";
import { diskPath } from "../workspace/disk-names.ts";
import { createWorkspace } from "../workspace/others.ts";
import { Workspace } from "../workspace/workspace.ts";
import { openResolving, sendingBack } from "./added-steps.ts";
import { append, unlessMissing } from "./events.ts";
import { plainPath } from "./files/plain-files.ts";
import { branchOf, type Fleet, privateFolder, workspacePath } from "./fleet.ts";
import { FILES, FLEET_FOLDER, type Post, postAt, postFileIn } from "./folder.ts";
import { restoreBranch, targetOf } from "./restore.ts";

/**
 * The paths that differ on disk from the workspace's start, whether or not its worker had committed them. Of ignored
 * files only `outputs` are among them, since the rest are what builds and installs leave.
 */
async function touchedIn(path: string, { start }: Post, outputs: string[]): Promise<string[]> {
  const workspace = await Workspace.open(path);
  return workspace
    .locked(async (ledger) => {
      const { skipped } = ledger.scan();
      const committed = await workspace.universe.changedFiles({ from: start, to: ledger.facts.revision });
      const listed = outputs.length > 0 ? await workspace.universe.listFiles({ revision: start }) : [];
      const fresh = outputs.filter((output) => !listed.some((file) => file.path === output));
      return unique([...[...committed, ...ledger.unrecorded(), ...skipped].map((file) => file.path), ...fresh]);
    })
    .finally(() => workspace.close());
}

async function saveUnrecorded(
  fleet: Fleet,
  { molecule: id, checkpoint, steps }: Molecule,
  from: string,
  post: Post,
): Promise<void> {
  const recorded = new Map(checkpoint?.files.map(({ path, after }) => [path, after]));
  const outputs = steps.flatMap(({ output, status }) =>
    output && status === "recorded" ? posix.normalize(output) : [],
  );
  const paths = (await touchedIn(from, post, outputs)).filter((path) => {
    const hash = readDiskFile(diskPath(from, path), 0)?.entry.hash;
    return hash === undefined ? path.endsWith("/") : hash !== recorded.get(path);
  });
  if (paths.length === 0) return;
  const names = [id, FILES.unrecorded, `epoch-${post.epoch}`];
  for (const path of paths) {
    const to = join(plainPath(fleet.folder, ...names, ...dirname(path).split("/")), path.replace(/^.*\/(?=.)/, ""));
    mkdirSync(dirname(to), { recursive: true });
    // What is there is from a try that was cut short.
    rmSync(to, { recursive: true, force: true });
    cpSync(join(from, path), to, { recursive: true, verbatimSymlinks: true });
  }
  const where = [FLEET_FOLDER, ...names].join("/");
  fleet.notices.push(`Kept ${plural(paths.length, "file")} that no step had recorded in ${where}`);
}

async function clearFolder(fleet: Fleet, molecule: Molecule, path: string): Promise<void> {
  try {
    const post = postAt(path);
    if (post) await saveUnrecorded(fleet, molecule, path, post);
    // From here on the folder has nobody's work in it, however little of it a kill leaves.
    rmSync(postFileIn(path), { force: true });
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    fleet.notices.push(`${path} is left as it is: ${asCosmError(error).message}`);
  }
}

/** The branches that `done` makes. One in the landing queue loses its place. */
export async function dropLandingBranches({ universe, agent }: Fleet, id: string): Promise<void> {
  for (const { branch: name } of await universe.branches())
    if (name.startsWith(`${id}-landing-`))
      await universe.deleteBranch({ agent, requestId: randomUUID(), name, force: true }).catch(unlessMissing);
}

/** Removes the workspaces and branches of the epochs up to `last`. It can be run again at any point. */
export async function clearEpochs(fleet: Fleet, molecule: Molecule, last: number): Promise<void> {
  if (last < 1) return;
  const { universe, agent } = fleet;
  const id = molecule.molecule;
  const home = privateFolder(fleet, id);
  for (const name of existsSync(home) ? readdirSync(home) : [])
    if (Number.parseInt(name, 10) <= last) await clearFolder(fleet, molecule, join(home, name));
  const names = new Set(Array.from({ length: last }, (_, at) => branchOf(id, at + 1)));
  const listed = new Set((await universe.workspaces()).map(({ workspace }) => workspace));
  const branches = (await universe.branches()).map(({ branch }) => branch);
  for (const name of unique([...listed, ...branches]).filter((one) => names.has(one))) {
    const request = { agent, requestId: randomUUID(), name, force: true };
    await (listed.has(name) ? universe.removeWorkspace(request) : universe.deleteBranch(request)).catch((error) => {
      const { code, message } = asCosmError(error);
      if (code !== "not_found") fleet.notices.push(`The branch ${name} is left: ${message}`);
    });
  }
  if (last === molecule.epoch && statOf(home) && readdirSync(home).length === 0) rmdirSync(home);
}

/** A mission's ids recur, so a project that was deleted and made again at its old path meets its old workspaces. */
function makeRoom(fleet: Fleet, { molecule: id, epoch }: Molecule): void {
  const [home, path] = [privateFolder(fleet, id), workspacePath(fleet, id, epoch)];
  try {
    mkdirSync(home, { recursive: true });
  } catch (error) {
    const hint = "Make that folder writable, or set XDG_STATE_HOME to one that is.";
    throw new CosmError("io", `No workspace can be made in ${dirname(home)}: ${asCosmError(error).message}`, hint);
  }
  if (!existsSync(path)) return;
  const aside = `${home}-older-${randomUUID().slice(0, 8)}`;
  renameSync(path, aside);
  fleet.notices.push(`An earlier project at this path had a workspace for ${id}. It is kept in ${aside}`);
}

/** For the molecule's present epoch. Work that no longer merges becomes a step, or makes it stuck. */
export async function makeWorkspace(fleet: Fleet, molecule: Molecule): Promise<{ path: string; post: Post }> {
  const { origin, agent } = fleet;
  const { molecule: id, epoch } = molecule;
  const name = branchOf(id, epoch);
  const restored = await restoreBranch(fleet, molecule, name, await targetOf(fleet, molecule));
  const { target, base, head: start, troubles, marked, isUnmarked } = restored;
  await clearEpochs(fleet, molecule, epoch - 1);
  makeRoom(fleet, molecule);
  const { path, warnings } = await createWorkspace(origin, { agent, name, folder: workspacePath(fleet, id, epoch) });
  fleet.notices.push(...warnings.map(({ message }) => message));
  if (troubles.length > 0 && !openResolving(molecule)) {
    const moves = sendingBack(molecule, "resolve", troubles.join("\n"), isUnmarked);
    await append(fleet, id, molecule.worker?.by_hand ? moves.slice(0, 1) : moves, molecule.hash);
  }
  const { root } = origin.location;
  const post: Post = {
    root,
    molecule: id,
    epoch,
    target,
    base,
    start,
    restored: molecule.checkpoint?.revision,
    troubles,
    marked,
  };
  writeWhole(postFileIn(path), JSON.stringify(post), { flush: true });
  return { path, post };
}
