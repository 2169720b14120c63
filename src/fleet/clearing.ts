// Clearing a molecule's workspaces and branches away, without losing what no step has recorded.
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unique } from "../model/collections.ts";
import { asCosmError } from "../model/errors.ts";
import { ownerOfBranch } from "../model/molecules/names.ts";
import type { Molecule } from "../model/molecules/shapes.ts";
import { statOf } from "../workspace/disk.ts";
import { hasCode, unlessMissing } from "./events.ts";
import { saveUnrecorded } from "./files/unrecorded.ts";
import { branchOf, type Fleet, privateFolder } from "./fleet.ts";
import { postAt, postFileIn } from "./folder.ts";

/** This file says that a workspace is being made or removed. Lacking its post says nothing: `git clean` takes that. */
export const vacancyOf = (workspace: string): string => `${workspace}-vacant`;

/** Gives where it now is, which is beside the molecule's own folder. */
export function setAside(workspace: string): string {
  const aside = `${dirname(workspace)}-older-${randomUUID().slice(0, 8)}`;
  renameSync(workspace, aside);
  return aside;
}

const remove = (path: string): void => rmSync(path, { recursive: true, force: true, maxRetries: 3 });

async function clearWorkspace(fleet: Fleet, molecule: Molecule, path: string): Promise<void> {
  const post = postAt(path);
  // Another command may have removed both just now.
  if (!post && !existsSync(vacancyOf(path)) && existsSync(path)) {
    fleet.notices.push(`${path} is no longer a workspace, and may hold work. It is kept as ${setAside(path)}`);
    return;
  }
  if (post) await saveUnrecorded(fleet, molecule, path, post);
  writeFileSync(vacancyOf(path), "");
  rmSync(postFileIn(path), { force: true });
  remove(path);
  remove(vacancyOf(path));
}

/** The branches that `done` makes, and their places in the landing queue. */
export async function dropLandingBranches({ universe, agent }: Fleet, id: string): Promise<void> {
  const isOne = ({ branch }: { branch: string }): boolean => {
    const owner = ownerOfBranch(branch);
    return owner?.molecule === id && owner.isLanding;
  };
  const branches = (await universe.branches()).filter(isOne);
  if (branches.length === 0) return;
  // It may have landed just now, which the caller finds on the target.
  for (const { ticket } of (await universe.landingQueue({})).entries.filter(isOne))
    await universe
      .cancelLanding({ agent, ticket })
      .catch((error) => hasCode(error, "invalid") || Promise.reject(error));
  for (const { branch: name } of branches)
    await universe.deleteBranch({ agent, requestId: randomUUID(), name, force: true }).catch(unlessMissing);
}

/** Removes the workspaces and branches of the epochs up to `last`. It can be run again at any point. */
export async function clearEpochs(fleet: Fleet, molecule: Molecule, last: number): Promise<void> {
  if (last < 1) return;
  const { universe, agent } = fleet;
  const id = molecule.molecule;
  const home = privateFolder(fleet, id);
  // In order, so that a workspace comes before what lies beside it.
  for (const name of existsSync(home) ? readdirSync(home).sort() : []) {
    const path = join(home, name);
    try {
      if (Number(name) <= last) await clearWorkspace(fleet, molecule, path);
      else if (Number.parseInt(name, 10) <= last) remove(path);
    } catch (error) {
      fleet.notices.push(`${path} is left as it is: ${asCosmError(error).message}`);
    }
  }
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
