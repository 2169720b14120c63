import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { basename, isAbsolute, relative, resolve, sep } from "node:path";
import { readHead, sameHead } from "../git/checkout/refs.ts";
import { asCosmError, CosmError } from "../model/errors.ts";
import { sameEntry } from "../model/files.ts";
import type { Settings } from "../model/settings.ts";
import type { Warning } from "../model/shapes.ts";
import { brief } from "../model/text.ts";
import { readerOf } from "../syntax/readers.ts";
import type { Action, Receipt, Standpoint, UnrecordedFile, WriteRequest } from "../universe/requests.ts";
import type { Universe } from "../universe/universe.ts";
import { assertNotSyncing, openConflicts } from "./conflicts.ts";
import { PathGuard, statOf } from "./disk.ts";
import { diskPath } from "./disk-names.ts";
import { actOnReceipt, followBranch } from "./follow.ts";
import { assertGitIsIdle, followsGit, hasJoined, needsFollowing } from "./git/noticing.ts";
import { type Attachment, hasUniverse, homeStamp, openHome, readAttachment } from "./home.ts";
import { Ledger } from "./ledger.ts";
import { checkoutOf, findLocation, joinableLocation, type Location } from "./location.ts";
import { finishWrites } from "./replace-files.ts";
import { type Facts, WorkspaceState } from "./state.ts";
import type { Survey } from "./survey.ts";

const MOST_LOOKS = 3;

/** Which unrecorded files a request needs the bytes of: those that are parsed, or all that could be recorded. */
export type BytesNeeded = "parsed" | "all";

export type Write = Omit<WriteRequest, "requestId" | "at">;

function noUniverseError(folder: string): CosmError {
  return new CosmError(
    "no_universe",
    `${folder} is not in a cosm workspace`,
    "Record the project first: run cosm init in its top folder.",
  );
}

/** Where the universe was when the workspace was made or, if both have moved since, where it is from here. */
export function universeFileOf({ root, universeFile }: Location, { universe }: Facts): string {
  if (!universe) return universeFile;
  return [universe.absolute, resolve(root, universe.relative)].find(hasUniverse) ?? universe.absolute;
}

function missingUniverseError(file: string): CosmError {
  const hint =
    "Put it back, or restore a backup in the folder that had it: cosm init --from BACKUP. The files here have not been touched.";
  return new CosmError("no_universe", `This workspace's universe, ${file}, is missing`, hint);
}

/** A folder of ordinary files that follows a branch. */
export class Workspace {
  readonly location: Location;
  readonly universe: Universe;
  readonly universeFile: string;
  /** Set while the universe is on a server. */
  attachment?: Attachment;
  private opened?: string;
  /** What `universe` was before it moved. Requests may still be running there. */
  private readonly left: Universe[] = [];
  private readonly state: WorkspaceState;
  private readonly notices: Warning[] = [];
  private refreshes = 0;
  private survey?: Survey;

  private constructor(location: Location, state: WorkspaceState, universe: Universe, universeFile: string) {
    this.location = location;
    this.state = state;
    this.universe = universe;
    this.universeFile = universeFile;
  }

  /** Opens the workspace that holds `folder`. A git worktree that is none yet becomes one, of `agent`'s if given. */
  static async open(folder: string, agent = process.env.COSM_AGENT): Promise<Workspace> {
    const location = findLocation(folder) ?? joinableLocation(folder);
    if (!location) throw noUniverseError(folder);
    if (location.git) mkdirSync(location.stateDir, { recursive: true });
    const state = new WorkspaceState(location.stateDir);
    try {
      if (!hasJoined(location, state) && joinableLocation(folder)?.root === location.root)
        await (await import("./init.ts")).joinUniverse(location, state, agent || basename(location.root));
      const facts = state.readFacts();
      if (!facts) throw noUniverseError(folder);
      const file = universeFileOf(location, facts);
      if (!hasUniverse(file)) throw missingUniverseError(file);
      const attachment = readAttachment(file);
      const opened = homeStamp(file, attachment);
      return Object.assign(new Workspace(location, state, await openHome(file), file), { attachment, opened });
    } catch (error) {
      state.close();
      throw error;
    }
  }

  /** For a process that stays: from now on, only the files that the system reports are looked at before each answer. */
  async watch(): Promise<void> {
    const { CAN_WATCH, Survey } = await import("./survey.ts");
    if (CAN_WATCH) this.survey ??= new Survey(this.location.root, this.location.stateDir);
  }

  async close(): Promise<void> {
    this.survey?.close();
    this.state.close();
    for (const universe of [...this.left, this.universe]) await universe.close();
  }

  /** Follows a push, a detach or a restore. Callers hold on to `universe`, so it is changed in place. */
  private async keepUpWithHome(): Promise<void> {
    const { universeFile, universe } = this;
    this.attachment = readAttachment(universeFile);
    const stamp = homeStamp(universeFile, this.attachment);
    if (stamp === this.opened) return;
    const next = await openHome(universeFile);
    this.left.push({ ...universe });
    Object.assign(universe, next);
    this.opened = stamp;
  }

  /** What has happened to files since the last call that the user must be told. */
  takeNotices(): Warning[] {
    return this.notices.splice(0);
  }

  /** Runs `work` under the workspace's lock, once whatever a crash left half done is finished. */
  async locked<Result>(work: (ledger: Ledger) => Promise<Result>): Promise<Result> {
    const { location, state } = this;
    if (checkoutOf(location) && !hasJoined(location, state))
      await (await import("./init.ts")).joinUniverse(location, state, basename(location.root));
    return state.locked(async () => {
      await this.keepUpWithHome();
      const facts = this.state.readFacts();
      if (!facts) throw noUniverseError(this.location.root);
      const ledger = new Ledger(this.location, this.state, facts);
      if (this.attachment) facts.trail ??= [];
      facts.name = this.attachment?.renamed?.[facts.root] ?? facts.name;
      try {
        finishWrites(ledger);
        if (facts.request) await actOnReceipt(ledger, this.universe, await this.lastWordOn(facts.request));
        return await work(ledger);
      } finally {
        this.notices.push(...ledger.notices);
        if (!ledger.retire()) this.survey?.forget();
      }
    });
  }

  /** A local write dies with its command. One that was sent to a server may still be on its way. */
  private async lastWordOn(requestId: string): Promise<Receipt | undefined> {
    if (!this.attachment) return this.universe.receipt({ requestId });
    return (await import("./attaching/attached.ts")).withdraw(this.attachment, requestId);
  }

  /**
   * Like `locked`, with git followed, and the files brought up to date and looked at first. With `startsFromGit`, a
   * checkout's revisions are then sure to start from HEAD's, even in a universe that began with a revision of its own.
   */
  current<Result>(work: (ledger: Ledger) => Promise<Result>, { startsFromGit = false } = {}): Promise<Result> {
    return this.locked(async (ledger) => {
      const { facts } = ledger;
      // A folder that was moved is the same workspace. One that was copied does not take the original's place.
      if (
        facts.root !== this.location.root &&
        !(existsSync(facts.root) && findLocation(facts.root)?.root === facts.root)
      ) {
        await this.universe.noteWorkspace({
          workspace: facts.name,
          branch: facts.branch,
          path: this.location.root,
          agent_id: "",
        });
        facts.root = this.location.root;
      }
      await this.look(ledger, startsFromGit);
      facts.since = ledger.unrecorded().length > 0 ? (facts.since ?? facts.revision) : undefined;
      await followBranch(ledger, this.universe);
      this.refreshes++;
      return work(ledger);
    });
  }

  private async look(ledger: Ledger, startsFromGit: boolean): Promise<void> {
    const { forms, facts } = ledger;
    let head = forms && readHead(forms.checkout);
    // Files of two commits, as seen while git switches, would pass for work.
    for (let looks = 0; looks < MOST_LOOKS; looks++) {
      await (this.survey?.update(ledger) ?? ledger.scan());
      const before = head;
      head = forms && readHead(forms.checkout);
      if (sameHead(before, head)) break;
    }
    if (!forms || !head) return;
    const isForced = startsFromGit && head.hash !== undefined && !(await this.startsFromCommit(facts));
    if (isForced || (await needsFollowing(ledger, this.universe, head)))
      await (await import("./git/follow-git.ts")).followGit(ledger, this.universe, forms, head, isForced);
  }

  private async startsFromCommit(facts: Facts): Promise<boolean> {
    if (!followsGit(facts)) return facts.git !== undefined;
    const [first] = await this.universe.pendingRevisions({ branch: facts.branch }).catch(() => []);
    return !first || first.parents[0] === facts.git?.commit;
  }

  /** Runs `work` and, unless it did so itself, brings the files up to date: every command leaves them current. */
  async following<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.keepUpWithHome();
    const before = this.refreshes;
    const result = await work();
    // Such work does not need the files, and may be what finds or mends the reason that they cannot follow.
    if (this.refreshes === before) await this.current(async () => {}).catch(() => {});
    return result;
  }

  /** It answers even where the files cannot follow, as when the branch is gone. */
  async branch(): Promise<string> {
    if (this.location.git) await this.following(async () => {});
    return this.locked(async ({ facts }) => facts.branch);
  }

  /** The workspace as it is now, for a query. */
  standpoint(needed: BytesNeeded = "parsed"): Promise<Standpoint> {
    return this.current((ledger) => this.standpointOf(ledger, needed));
  }

  async standpointOf(ledger: Ledger, needed: BytesNeeded): Promise<Standpoint> {
    const { branch, revision, since } = ledger.facts;
    const differing = ledger
      .all()
      .filter(({ wanted, base, disk }) => !sameEntry(disk, wanted) || !sameEntry(base, wanted));
    if (differing.length === 0) return { branch, revision, files: [] };
    const { settings } = await this.universe.info();
    return {
      branch,
      revision,
      since,
      files: differing.map(({ path }) => unrecordedFile(ledger, path, needed, settings)),
    };
  }

  write(request: Write): Promise<Receipt> {
    return this.current(async (ledger) => {
      if (request.action.type !== "restore") assertNotSyncing(ledger);
      return this.writeWith(ledger, request);
    });
  }

  /** Sends a write, and leaves the files current. `part` stands for the disk with only some of its unrecorded work. */
  async writeWith(ledger: Ledger, request: Write, part?: Standpoint): Promise<Receipt> {
    assertGitIsIdle(ledger);
    assertRoomFor(ledger, request.action);
    const requestId = randomUUID();
    const isOfSymbols = ["edit", "rename", "move", "land", "undo"].includes(request.action.type);
    const at = part ?? (await this.standpointOf(ledger, isOfSymbols ? "parsed" : "all"));
    if (request.options?.dryRun) return this.universe.write({ ...request, requestId, at });
    ledger.facts.request = requestId;
    ledger.save();
    const receipt = await this.universe.write({ ...request, requestId, at }).catch((error) => {
      // A server's plain refusal leaves nothing to ask about.
      if (this.attachment && error instanceof CosmError && !error.details.may_be_applied) {
        ledger.facts.request = undefined;
        ledger.save();
      }
      throw error;
    });
    try {
      await actOnReceipt(ledger, this.universe, receipt);
      await followBranch(ledger, this.universe);
      if (ledger.unrecorded().length === 0) ledger.facts.since = undefined;
      if (!ledger.facts.merging)
        ledger.facts.conflicts &&= openConflicts(ledger).filter(
          ({ path }) => !sameEntry(ledger.file(path).disk, ledger.file(path).wanted),
        );
      ledger.save();
    } catch (error) {
      const { code, message, hint, details } = asCosmError(error);
      const recorded = `Revision ${brief(receipt.revision)} is recorded, but the files could not be written: ${message}`;
      const step = code === "unreachable" ? "Do not repeat it; wait for the server." : hint;
      throw new CosmError(code, recorded, `${step} The next cosm command will then write them.`, {
        ...details,
        ...(code === "unreachable" && { may_be_applied: true }),
        revision: receipt.revision,
      });
    }
    const touched = new Set(receipt.changes.map(({ path }) => path));
    const behind = [...ledger.obstacles].filter(([path]) => touched.has(path));
    const warnings = behind.map(([path, reason]) => ({
      code: "behind",
      address: path,
      message: `${path} is not updated on disk: ${reason}. See cosm status`,
    }));
    return { ...receipt, warnings: [...receipt.warnings, ...warnings] };
  }

  /**
   * Reads an argument that may be a path, or start with one, as seen from `cwd`. It is left as it is unless it names
   * something there, since it may as well be a path from the root, or a symbol.
   */
  fromRoot(argument: string, cwd: string, isNew = false): string {
    const isExplicit = isAbsolute(argument) || /^\.\.?([\\/]|$)/.test(argument);
    const cut = statOf(resolve(cwd, argument)) || isNew ? -1 : argument.indexOf("#");
    const [given, name] = cut === -1 ? [argument, ""] : [argument.slice(0, cut), argument.slice(cut)];
    const full = resolve(cwd, given);
    const path = relative(this.location.root, full).split(sep).join("/");
    const isKnown = statOf(full) !== undefined || this.state.knows(path);
    const isHere = given !== "" && (isKnown || (isNew && !statOf(resolve(this.location.root, given))));
    if (!isExplicit && !isHere) return argument;
    if (path !== ".." && !path.startsWith("../") && !isAbsolute(path)) return path + name;
    throw new CosmError(
      "unsafe_path",
      `${argument} is outside the workspace`,
      `Give a path under ${this.location.root}`,
    );
  }
}

/** The universe knows nothing of an ignored file, and would take its path for a free one. */
function assertRoomFor(ledger: Ledger, action: Action): void {
  const additions = action.type === "edit" ? action.edits.filter((edit) => edit.op === "add") : [];
  for (const { path } of action.type === "move" ? [action] : additions) {
    if (ledger.file(path).disk) continue;
    new PathGuard(ledger.location.root).assertWritable(path);
    if (!statOf(diskPath(ledger.location.root, path))) continue;
    throw new CosmError(
      "exists",
      `${path} is on disk, but ignored`,
      "Choose another file, or take it out of .gitignore.",
    );
  }
}

export function unrecordedFile(ledger: Ledger, path: string, needed: BytesNeeded, settings: Settings): UnrecordedFile {
  const { base, disk } = ledger.file(path);
  const parsedBytes = readerOf(path) ? settings["limits.parse_bytes"] : undefined;
  const mostBytes = needed === "all" ? settings["limits.file_bytes"] : parsedBytes;
  if (!disk || mostBytes === undefined) return { path, base, entry: disk };
  const found = ledger.read(path, mostBytes);
  return { path, base, entry: found?.entry, bytes: found?.bytes };
}
