// The other workspaces of a universe: making, looking into and removing them.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { CosmError } from "../model/errors.ts";
import { isRegular, sameEntry } from "../model/files.ts";
import type { Overlap, Warning, WorkspaceRecord } from "../model/shapes.ts";
import { plural, someOf } from "../model/text.ts";
import { fileId } from "../universe/identity.ts";
import { readingNearby } from "./attaching/nearby.ts";
import { borrow } from "./borrow.ts";
import { readDiskFile, statOf } from "./disk.ts";
import { diskPath } from "./disk-names.ts";
import { followBranch, standOnBranch } from "./follow.ts";
import { followsGit } from "./git/noticing.ts";
import { readAttachment } from "./home.ts";
import { makeStateDir } from "./init.ts";
import { Ledger } from "./ledger.ts";
import { locationAt, plainLocation, STATE_FILE } from "./location.ts";
import { assertEmpty } from "./materialize.ts";
import { type Facts, WorkspaceState } from "./state.ts";
import { universeFileOf, unrecordedFile, type Workspace } from "./workspace.ts";

export async function createWorkspace(
  source: Workspace,
  { agent, name, folder, parent }: { agent: string; name: string; folder: string; parent?: string },
): Promise<{ path: string; borrowed: string[]; warnings: Warning[] }> {
  const { universeFile } = source;
  assertEmpty(folder);
  const { ignored, home, universe, only, trail } = await source.current(async (ledger) => ({
    universe: source.attachment ? readingNearby(source.universe, ledger) : source.universe,
    only: ledger.facts.only,
    trail: ledger.facts.trail,
    ...ledger.scan(),
    home: followsGit(ledger.facts) ? ledger.facts.branch : undefined,
  }));
  const isNew = !(await universe.branches()).some(({ branch }) => branch === name);
  const created = mkdirSync(folder, { recursive: true });
  const root = realpathSync.native(folder);
  await universe
    .addWorkspace({ agent, requestId: randomUUID(), name, path: root, parent: parent ?? (isNew ? home : undefined) })
    .catch((error) => {
      if (created) rmSync(created, { recursive: true });
      throw error;
    });
  const location = plainLocation(root);
  makeStateDir(location);
  const { settings } = await universe.info();
  const facts: Facts = {
    name,
    root,
    branch: name,
    revision: "",
    only,
    trail,
    universe: { absolute: universeFile, relative: relative(root, universeFile) },
  };
  const state = new WorkspaceState(location.stateDir);
  try {
    await state.locked(async () => {
      const ledger = new Ledger(location, state, facts, false);
      await standOnBranch(ledger, universe);
      // From this save on, any command there finishes writing the files.
      ledger.save();
      await followBranch(ledger, universe);
      const borrowed = borrow(source.location.root, root, ignored, settings);
      facts.borrowed = Object.fromEntries(borrowed.map((path) => [path, copyHash(root, path)]));
      ledger.save();
    });
  } finally {
    state.close();
  }
  return {
    path: root,
    borrowed: Object.keys(facts.borrowed ?? {}),
    warnings: runSetup(settings["workspace.setup"], root, name, source.location.root),
  };
}

/** Empty for anything but a file. */
function copyHash(root: string, path: string): string {
  const entry = readDiskFile(diskPath(root, path), 0)?.entry;
  return isRegular(entry) ? entry.hash : "";
}

/** The command is the user's own setting, and what it is told about the workspace comes as variables. */
function runSetup(command: string, root: string, name: string, sourceRoot: string): Warning[] {
  if (command === "") return [];
  const env = { ...process.env, COSM_WORKSPACE: name, COSM_SOURCE: sourceRoot };
  const { status, stdout, stderr } = spawnSync(command, {
    cwd: root,
    shell: true,
    env,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (status === 0) return [];
  const output = `${stdout}${stderr}`.trim().split("\n").slice(-10).join("\n");
  return [
    {
      code: "setup_failed",
      message: `The set-up command failed with status ${status}; run it again in ${root}\n${output}`,
    },
  ];
}

/** Lends the state of another workspace. Undefined when its folder is gone, or is no longer that workspace. */
async function visit<Result>(
  { universeFile, attachment }: Workspace,
  { workspace, path }: WorkspaceRecord,
  work: (ledger: Ledger) => Promise<Result>,
  { lock = false } = {},
): Promise<Result | undefined> {
  const location = isAbsolute(path) && existsSync(path) ? locationAt(path) : undefined;
  if (!location || !existsSync(join(location.stateDir, STATE_FILE))) return undefined;
  const state = new WorkspaceState(location.stateDir);
  const run = async (): Promise<Result | undefined> => {
    const facts = state.readFacts();
    // A copy of a universe, or a restored backup, lists the original's workspaces.
    const home = facts?.name === workspace && universeFileOf(location, facts);
    const isOurs = home && (home === universeFile || (attachment && readAttachment(home)?.url === attachment.url));
    return isOurs ? work(new Ledger(location, state, facts)) : undefined;
  };
  try {
    return await (lock ? state.locked(run) : run());
  } finally {
    state.close();
  }
}

/** Unrecorded changes to these symbols and files in other folders. It takes no lock there and saves nothing. */
export async function unrecordedElsewhere(
  workspace: Workspace,
  agent: string,
  touched: readonly { id: string; path: string }[],
): Promise<Overlap[]> {
  const { universe, location } = workspace;
  const ids = new Set(touched.map(({ id }) => id));
  const paths = [...new Set(touched.map(({ path }) => path))];
  const { settings } = await universe.info();
  const overlaps: Overlap[] = [];
  for (const record of (await universe.workspaces()).filter(({ path }) => path !== location.root)) {
    const changes = await visit(workspace, record, async (ledger) => {
      const differing = paths.filter((path) => !sameEntry(ledger.read(path, 0)?.entry, ledger.file(path).base));
      const { branch, revision, pending } = ledger.facts;
      if (differing.length === 0 || pending) return [];
      return universe.diff({
        agent,
        at: { branch, revision, files: differing.map((path) => unrecordedFile(ledger, path, "parsed", settings)) },
      });
    });
    for (const { path, address = path, symbol_id = fileId(path) } of changes ?? []) {
      if (ids.has(symbol_id))
        overlaps.push({ address, state: "unrecorded", agent_id: record.agent_id, branch: record.branch, intent: "" });
    }
  }
  return overlaps;
}

/** What removing a workspace would lose: its `work`, and the `ignored` files that it did not borrow. */
export function workIn(ledger: Ledger, root: string): { work: string[]; ignored: string[] } {
  const { skipped, ignored } = ledger.scan();
  const borrowed = new Map(Object.entries(ledger.facts.borrowed ?? {}));
  const git = statOf(join(root, ".git"));
  const work = [
    ...[...ledger.unrecorded(), ...skipped].map(({ path }) => path),
    ...[...borrowed].filter(([path, hash]) => ![hash, ""].includes(copyHash(root, path))).map(([path]) => path),
    ...(git ? [git.isDirectory() ? ".git/" : ".git"] : []),
  ];
  return { work, ignored: ignored.filter((path) => !borrowed.has(path)) };
}

export async function removeWorkspace(
  workspace: Workspace,
  { agent, name, force = false }: { agent: string; name: string; force?: boolean },
): Promise<WorkspaceRecord & { ignored: string[] }> {
  const { universe } = workspace;
  const all = await universe.workspaces();
  const record = all.find((one) => one.workspace === name);
  if (!record) throw new CosmError("not_found", `No workspace named ${name}`, "List them: cosm workspace list");
  const forget = (): Promise<void> => universe.removeWorkspace({ agent, requestId: randomUUID(), name, force });
  if (!isAbsolute(record.path) && !force) {
    const message = `${name} is on another machine, at ${record.path}, and may have unrecorded work`;
    throw new CosmError("in_use", message, "Remove it there, or add --force to take it off the list; its files stay.");
  }
  const ignored = await visit(
    workspace,
    record,
    async (ledger) => {
      // A clone is only taken off the list.
      if (!ledger.facts.universe && !ledger.location.git && workspace.attachment) return undefined;
      if (!ledger.facts.universe)
        throw new CosmError(
          "invalid",
          `${record.path} ${ledger.location.git ? "is a git checkout" : "holds the universe itself"}`,
          "Only a workspace that cosm workspace create made can be removed. For a worktree: git worktree remove",
        );
      const inner = all.find(({ path }) => path.startsWith(record.path + sep) && existsSync(path));
      if (inner)
        throw new CosmError(
          "in_use",
          `The workspace ${inner.workspace} is inside ${record.path}`,
          "Remove that one first.",
        );
      const { work, ignored } = workIn(ledger, record.path);
      if (work.length > 0 && !force) {
        const message = `${name} has ${plural(work.length, "file")} with unrecorded work: ${someOf(work)}`;
        throw new CosmError("unrecorded", message, "Commit and land it there, or add --force to delete it for good.", {
          paths: work,
        });
      }
      await forget();
      return ignored;
    },
    { lock: true },
  );
  if (ignored) rmSync(record.path, { recursive: true });
  else await forget();
  return { ...record, ignored: ignored ?? [] };
}

/** The revisions and contents that the workspaces stand on, or need to finish what they have begun. */
export async function rootsOfWorkspaces(workspace: Workspace): Promise<string[]> {
  const roots: (string | undefined)[][] = [];
  for (const record of await workspace.universe.workspaces()) {
    const needed = await visit(workspace, record, async (ledger) => {
      const { revision, since, merging, request, git, incoming = [], conflicts = [] } = ledger.facts;
      const receipt = request === undefined ? undefined : await workspace.universe.receipt({ requestId: request });
      const entries = [
        ...ledger.behind().map(({ base }) => base),
        ...conflicts.flatMap(({ ours, theirs }) => [ours, theirs]),
        ...[...incoming, ...(receipt?.files ?? [])].flatMap(({ before, after, base }) => [before, after, base]),
      ];
      return [revision, since, merging, git?.commit, ...entries.map((entry) => entry?.hash)];
    });
    roots.push(needed ?? []);
  }
  return roots.flat().filter((hash) => hash !== undefined);
}
