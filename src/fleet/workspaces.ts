// Each epoch's own workspace, made from the recorded work.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { asCosmError, CosmError } from "../model/errors.ts";
import type { Molecule } from "../model/molecules/shapes.ts";
import { writeWhole } from "../model/write-whole.ts";
import { createWorkspace } from "../workspace/others.ts";
import { openResolving, sendingBack } from "./added-steps.ts";
import { clearEpochs, setAside, vacancyOf } from "./clearing.ts";
import { append } from "./events.ts";
import { restoreOutputs } from "./files/outputs.ts";
import { branchOf, type Fleet, privateFolder, workspacePath } from "./fleet.ts";
import { type Post, postFileIn } from "./folder.ts";
import { restoreBranch, targetOf } from "./restore.ts";

/** A mission's ids recur, so a project that was deleted and made again at its old path meets its old workspaces. */
function makeRoom(fleet: Fleet, { molecule: id, epoch }: Molecule): void {
  const [home, path] = [privateFolder(fleet, id), workspacePath(fleet, id, epoch)];
  try {
    mkdirSync(home, { recursive: true });
  } catch (error) {
    const hint = "Make that folder writable, or set XDG_STATE_HOME to one that is.";
    throw new CosmError("io", `No workspace can be made in ${dirname(home)}: ${asCosmError(error).message}`, hint);
  }
  if (existsSync(path))
    fleet.notices.push(`An earlier project at this path had a workspace for ${id}. It is kept in ${setAside(path)}`);
  writeFileSync(vacancyOf(path), "");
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
  restoreOutputs(fleet, molecule, path);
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
  rmSync(vacancyOf(path), { force: true });
  return { path, post };
}
