// Making a folder a workspace of a universe on a server.
import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CosmError } from "../../model/errors.ts";
import type { Warning } from "../../model/shapes.ts";
import { type Address, addressOf } from "../../remote/address.ts";
import type { Standing } from "../../remote/protocol.ts";
import { connected, standingAt } from "../../remote/standing.ts";
import { followBranch, standOnBranch } from "../follow.ts";
import { type Attachment, readAttachment, writeAttachment } from "../home.ts";
import { makeStateDir } from "../init.ts";
import { Ledger } from "../ledger.ts";
import { checkoutOf, type Location, locationAt, plainLocation } from "../location.ts";
import { assertEmpty } from "../materialize.ts";
import { asFolders, foldersIn } from "../scope.ts";
import { type Facts, WorkspaceState } from "../state.ts";
import { trailTo } from "../trail.ts";
import { Workspace } from "../workspace.ts";
import { openAttached } from "./attached.ts";
import { folderName, machineName } from "./naming.ts";

export interface CloneOptions {
  url: string;
  folder: string;
  agent: string;
  branch?: string;
  /** The folders to have on disk; by default all. */
  only?: string[];
}

export interface Cloned {
  universe: string;
  url: string;
  revision: string;
  branch: string;
  path: string;
  files: number;
  warnings: Warning[];
}

/** It can be interrupted and run again. */
export async function clone(options: CloneOptions): Promise<Cloned> {
  const { folder } = options;
  const address = addressOf(options.url);
  const isCheckout = existsSync(join(folder, ".git")) && checkoutOf(locationAt(folder)) !== undefined;
  const isResumed = !isCheckout && isBegun(folder, address);
  if (!isCheckout && !isResumed) assertEmpty(folder);
  const standing = await connected(address.server, {}, (connection) => standingAt(connection, address));
  const attachment = { url: address.url, origin: standing.origin, machine: machineName(), settings: {} };
  if (isCheckout) await (await import("./guest.ts")).attachCheckout(locationAt(folder), attachment, standing, options);
  else await begin(attachment, standing, options);

  const workspace = await Workspace.open(folder, options.agent);
  try {
    return await workspace.current(async (ledger) => {
      const { revision, branch } = ledger.facts;
      const files = ledger.all().filter(({ path, disk }) => disk && !ledger.isLeftOut(path)).length;
      const warnings = [...ledger.obstacles].map(([path, reason]) => ({
        code: "not_written",
        address: path,
        message: `${path} was not written: ${reason}`,
      }));
      return {
        universe: address.name,
        url: address.url,
        revision,
        branch,
        path: ledger.location.root,
        files,
        warnings,
      };
    });
  } finally {
    await workspace.close();
  }
}

/** Whether an earlier clone into this folder was cut short. */
function isBegun(folder: string, { url }: Address): boolean {
  const { stateDir, universeFile } = plainLocation(folder);
  if (!existsSync(stateDir) || existsSync(universeFile)) return false;
  const attached = readAttachment(universeFile)?.url;
  return attached === undefined ? readdirSync(folder).length === 1 : attached === url;
}

/** A second run only finishes the first, so it must not seem to have taken another branch or other folders. */
function assertAsBegun(facts: Facts, { folder, branch = facts.branch, only }: CloneOptions): void {
  const [has, wanted] = [facts.only, only && asFolders(only)].map((folders) => folders?.toSorted().join("\0"));
  if (branch === facts.branch && has === wanted) return;
  const message = `${folder} is a clone already, on ${facts.branch} with ${facts.only?.join(", ") ?? "every folder"}`;
  throw new CosmError("exists", message, "Change it there with cosm switch or cosm widen, or clone into a new folder.");
}

async function begin(attachment: Attachment, { mayWrite }: Standing, options: CloneOptions): Promise<void> {
  const created = mkdirSync(options.folder, { recursive: true });
  const location = plainLocation(realpathSync.native(options.folder));
  const isNew = !existsSync(location.stateDir);
  makeStateDir(location);
  const state = new WorkspaceState(location.stateDir);
  let isWorkspace = false;
  try {
    await state.locked(async () => {
      const known = state.readFacts();
      isWorkspace = known !== undefined;
      if (known) return assertAsBegun(known, options);
      await fill(location, state, attachment, { ...options, mayWrite }).finally(() => {
        isWorkspace = state.readFacts() !== undefined;
      });
    });
  } finally {
    state.close();
    if (isNew && !isWorkspace) rmSync(created ?? location.stateDir, { recursive: true, force: true });
  }
}

async function fill(
  location: Location,
  state: WorkspaceState,
  attachment: Attachment,
  { agent, only, mayWrite, ...given }: CloneOptions & { mayWrite: boolean },
): Promise<void> {
  const { root, universeFile } = location;
  const universe = await openAttached(universeFile, attachment);
  try {
    const branch = given.branch ?? (await universe.info()).trunk;
    const revision = await universe.revisionOf({ revision: "HEAD", branch });
    const facts: Facts = {
      name: folderName(root),
      root,
      branch,
      revision,
      trail: await trailTo(universe, agent, revision),
    };
    if (only) facts.only = foldersIn(await universe.listFiles({ revision }), only);
    const ledger = new Ledger(location, state, facts, false);
    await standOnBranch(ledger, universe, { revision });
    if (mayWrite) await universe.noteWorkspace({ workspace: facts.name, branch, path: root, agent_id: agent });
    writeAttachment(universeFile, attachment);
    // From this save on, any command there finishes writing the files.
    ledger.save();
    await followBranch(ledger, universe).catch((error) => {
      if (!(error instanceof CosmError)) throw error;
      const hint = `Some files are not written yet. Clone again, or run any cosm command in ${root}, to go on.`;
      throw new CosmError(error.code, error.message, hint, error.details);
    });
  } finally {
    await universe.close();
  }
}
