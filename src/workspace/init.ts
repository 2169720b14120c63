// Making a folder a universe's first workspace: by recording it, or from a universe that exists.
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { trackedFiles } from "../git/checkout/index-file.ts";
import { readHead } from "../git/checkout/refs.ts";
import { readSettings } from "../git/checkout/settings.ts";
import { batchesBySize } from "../model/collections.ts";
import { CosmError, tooLargeError } from "../model/errors.ts";
import type { FileEntry } from "../model/files.ts";
import type { Settings } from "../model/settings.ts";
import type { Warning } from "../model/shapes.ts";
import type { Census, Universe } from "../universe/universe.ts";
import { statOf } from "./disk.ts";
import { diskPath } from "./disk-names.ts";
import { followBranch, standOnBranch } from "./follow.ts";
import { followGit } from "./git/follow-git.ts";
import { headCommit, standOnHead, startFromGit } from "./git/joining.ts";
import { hasJoined } from "./git/noticing.ts";
import { catchUpWithGit } from "./git/worktrees.ts";
import { hasUniverse, openHome, readAttachment } from "./home.ts";
import { installBackup } from "./install-backup.ts";
import { Ledger } from "./ledger.ts";
import { checkoutOf, findLocation, type Location, locationAt, outerIgnoreRules } from "./location.ts";
import { type Facts, WorkspaceState } from "./state.ts";
import { walk } from "./walk.ts";

const TRUNK = "main";
/** One being stored, one being parsed, and one ready for the threads that finish early. */
const BATCHES_IN_FLIGHT = 3;

/** It counts files, unless `noun` says otherwise. */
export type Progress = (stage: string, done: number, total: number, noun?: string) => void;

export interface InitOptions {
  agent: string;
  name?: string;
  settings?: Partial<Settings>;
  /** A backup to restore instead of recording the folder. */
  from?: string;
  onProgress?: Progress;
}

export type InitResult = Census & { universe: string; warnings: Warning[] };

export function makeStateDir({ stateDir, universeFile, git }: Location): void {
  for (const folder of [stateDir, dirname(universeFile)]) mkdirSync(folder, { recursive: true });
  if (!git) writeFileSync(join(stateDir, ".gitignore"), "*\n");
}

/** It can be interrupted and run again: a folder is a workspace only once its facts are saved, which comes last. */
export async function init(folder: string, options: InitOptions): Promise<InitResult> {
  const location = locationAt(folder);
  const outer = findLocation(folder);
  if (outer && outer.root !== location.root) {
    throw new CosmError(
      "exists",
      `${location.root} is inside the workspace at ${outer.root}`,
      "Its files are part of that universe already: cosm status",
    );
  }
  const { git } = location;
  const isShared = git && git.gitDir !== git.commonDir && hasUniverse(location.universeFile) && !outer;
  if (isShared && (options.from !== undefined || !checkoutOf(location))) {
    throw new CosmError(
      "exists",
      "Another worktree of this repository has the universe",
      options.from === undefined ? "There, run: cosm workspace create NAME DIR" : "Restore the backup there.",
    );
  }
  makeStateDir(location);
  const state = new WorkspaceState(location.stateDir);
  try {
    if (isShared) await prepareToJoin(location);
    return await state.locked(() => initLocked(location, state, options));
  } finally {
    state.close();
  }
}

/** Whether the universe is there to be joined. If so, its trunk now starts from a commit that other branches can share. */
async function prepareToJoin({ universeFile, git }: Location): Promise<boolean> {
  const universe = await openHome(universeFile);
  try {
    if ((await universe.info()).trunk === "") return false;
    if (git?.gitDir !== git?.commonDir) await catchUpWithGit({ universe, universeFile }, [], true);
    return true;
  } finally {
    await universe.close();
  }
}

/** Makes a checkout a workspace of its repository's universe, unless another command is first. */
export async function joinUniverse(location: Location, state: WorkspaceState, agent: string): Promise<void> {
  if (!(await prepareToJoin(location))) return;
  await state.locked(async () => hasJoined(location, state) || initLocked(location, state, { agent }));
}

async function initLocked(location: Location, state: WorkspaceState, options: InitOptions): Promise<InitResult> {
  const { root, universeFile } = location;
  const known = hasJoined(location, state) ? state.readFacts() : undefined;
  if (known?.universe || (known && options.from === undefined && hasUniverse(universeFile))) {
    throw new CosmError("exists", `${root} is a cosm workspace already`, "See what has changed: cosm status");
  }
  const warnings = options.from === undefined ? [] : await installBackup(options.from, universeFile);
  const universe = await openHome(universeFile, { create: true });
  try {
    const userIgnoreFile = location.git && readSettings(location.git).userIgnoreFile;
    const facts: Facts = { name: TRUNK, root, branch: TRUNK, revision: "", userIgnoreFile };
    facts.site = readAttachment(universeFile)?.site;
    const ledger = new Ledger(location, state, facts, false);
    ledger.forgetRevision();
    const recorded = (await universe.info()).trunk === "" ? await begin(ledger, universe, options) : undefined;
    if (!recorded) await adopt(ledger, universe, options);
    await universe.noteWorkspace({ workspace: facts.name, branch: facts.branch, path: root, agent_id: options.agent });
    ledger.save();
    if (ledger.forms) {
      ledger.scan();
      await followGit(ledger, universe, ledger.forms, readHead(ledger.forms.checkout));
    }
    await followBranch(ledger, universe);
    const census = { ...(recorded ?? (await universe.census())), revision: facts.revision };
    return { universe: (await universe.info()).name, ...census, warnings: [...warnings, ...ledger.notices] };
  } finally {
    await universe.close();
  }
}

/** Gives the universe its first revision: git's commit where there is one, and otherwise the folder, which it counts. */
async function begin(ledger: Ledger, universe: Universe, options: InitOptions): Promise<Census | undefined> {
  const { location, forms } = ledger;
  const { agent, name = basename(location.root) || "root" } = options;
  if (options.settings) await universe.configure({ agent, requestId: randomUUID(), settings: options.settings });
  const commit = forms && headCommit(forms.checkout);
  if (forms && commit) {
    await startFromGit(universe, forms.checkout, commit, { ...options, name });
    return undefined;
  }
  if (location.git && (!forms || readHead(forms.checkout).hash)) {
    const why = forms ? "git cannot be run here" : "this is not the top of the checkout";
    const message = `The universe does not follow git, since ${why}: what git changes will show as unrecorded work`;
    ledger.notices.push({ code: "no_git", message });
  }
  return record(ledger, universe, { ...options, name });
}

async function record(ledger: Ledger, universe: Universe, options: InitOptions & { name: string }): Promise<Census> {
  const { location, facts, forms } = ledger;
  const { agent, onProgress, name } = options;
  const tracked = location.git ? trackedFiles(location.root).tracked : new Set<string>();
  facts.name = (forms && readHead(forms.checkout).ref) || TRUNK;
  facts.branch = facts.name;
  const limit = (await universe.info()).settings["limits.file_bytes"];
  const found = walk(location.root, outerIgnoreRules(location, facts.userIgnoreFile), tracked);
  for (const { path, reason } of found.skipped)
    ledger.notices.push({ code: "skipped", address: path, message: `Skipped ${path}: ${reason}` });
  const sized = found.files.map((path) => ({ path, size: statOf(diskPath(location.root, path))?.size ?? 0 }));
  const large = sized.find(({ size }) => size > limit);
  if (large) throw tooLargeError(large.path, limit, `cosm init --set limits.file_bytes=${large.size}`);

  const files: FileEntry[] = [];
  const batches = batchesBySize(sized, ({ size }) => size);
  let stored = 0;
  const storeBatches = async (): Promise<void> => {
    for (const batch of batches) {
      forms?.prepare(batch);
      const contents = batch.flatMap(({ path }) => {
        const { entry, bytes } = ledger.read(path) ?? {};
        if (!entry || !bytes) return [];
        files.push({ path, ...entry });
        ledger.update(path, { wanted: entry, base: entry });
        return [{ path, bytes }];
      });
      await universe.storeContents({ files: contents });
      stored += batch.length;
      onProgress?.("Parsing", stored, sized.length);
    }
  };
  const outcomes = await Promise.allSettled(Array.from({ length: BATCHES_IN_FLIGHT }, storeBatches));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  const request = { agent, requestId: randomUUID(), name, trunk: facts.branch, files };
  const census = await universe.create(request, (done, total) => onProgress?.("Resolving", done, total));
  facts.revision = census.revision;
  return census;
}

/** Files that are on disk stay, and show as changes where they differ from the trunk. The others will be written. */
async function adopt(ledger: Ledger, universe: Universe, { from }: InitOptions): Promise<void> {
  if (ledger.forms) return standOnHead(ledger, universe, ledger.forms.checkout, from !== undefined);
  const { trunk } = await universe.info();
  Object.assign(ledger.facts, { name: trunk, branch: trunk });
  await standOnBranch(ledger, universe);
}
