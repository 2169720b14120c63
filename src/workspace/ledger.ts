import { existsSync } from "node:fs";
import { join } from "node:path";
import { trackedFiles } from "../git/checkout/index-file.ts";
import { batchesBySize } from "../model/collections.ts";
import { type Entry, isWithin, sameEntry } from "../model/files.ts";
import type { Warning } from "../model/shapes.ts";
import { type DiskFile, leadsOutside, readDiskFile, type Stamp, sameStamp, stampOf, statOf } from "./disk.ts";
import { diskPath } from "./disk-names.ts";
import { Forms } from "./git/forms.ts";
import { checkoutOf, type Location, outerIgnoreRules } from "./location.ts";
import { isInScope } from "./scope.ts";
import type { Facts, FileState, WorkspaceState } from "./state.ts";
import { type Walk, walk } from "./walk.ts";

const READ_WHOLE_BYTES = 16_000_000;

/** In place of the times of a file that is kept off the disk: a submodule, or one outside a sparse checkout or a partial clone. */
const LEFT_OUT: Stamp = [-1, 0, 0, 0];
/** For a file that is missing from a sparse checkout, once git has said that it should be there. */
const DELETED: Stamp = [-2, 0, 0, 0];

/** A workspace's state while its lock is held: changed in memory, and saved at the points that must survive a crash. */
export class Ledger {
  readonly location: Location;
  readonly facts: Facts;
  /** Set in a git checkout, whose files are read as git would store them. */
  readonly forms?: Forms;
  /** Things that happened to files and that the user must be told. */
  readonly notices: Warning[] = [];
  /** Why each file that is behind could not follow. */
  obstacles = new Map<string, string>();
  private readonly state: WorkspaceState;
  private readonly files: Map<string, FileState>;
  private readonly unsaved = new Set<FileState>();
  private savedFacts: string;

  constructor(location: Location, state: WorkspaceState, facts: Facts, isSaved = true) {
    this.location = location;
    this.state = state;
    this.facts = facts;
    const checkout = checkoutOf(location);
    this.forms = checkout && new Forms(checkout, location.stateDir);
    this.files = state.readFiles();
    this.savedFacts = isSaved ? JSON.stringify(facts) : "";
  }

  file(path: string): Readonly<FileState> {
    return this.files.get(path) ?? { path };
  }

  all(): Readonly<FileState>[] {
    return [...this.files.values()];
  }

  /** The files that differ on disk from what they are based on. */
  unrecorded(): Readonly<FileState>[] {
    return this.all().filter(({ base, disk }) => !sameEntry(base, disk));
  }

  /** The files that are based on something older than the workspace's revision. */
  behind(): Readonly<FileState>[] {
    return this.all().filter(({ base, wanted }) => !sameEntry(base, wanted));
  }

  update(path: string, change: Partial<Omit<FileState, "path">>): void {
    const file = Object.assign(this.files.get(path) ?? { path }, change);
    if (file.base?.kind === "submodule" && !file.disk) file.stamp = LEFT_OUT;
    if (!file.disk && !isInScope(this.facts.only, path)) file.stamp = LEFT_OUT;
    if (sameStamp(file.stamp, LEFT_OUT)) file.disk = file.base;
    this.files.set(path, file);
    this.unsaved.add(file);
  }

  /** Whether a file is kept off the disk. It then counts as unchanged. */
  isLeftOut(path: string): boolean {
    return sameStamp(this.file(path).stamp, LEFT_OUT);
  }

  /** Bases a file on what git has just put there. Unless it is known to be that, the next scan reads it. */
  rebase(path: string, entry: Entry | undefined): void {
    const isKnown = sameEntry(this.file(path).disk, entry) && !this.isLeftOut(path);
    this.update(path, { wanted: entry, base: entry, ...(!isKnown && { disk: undefined, stamp: undefined }) });
  }

  /** Leaves every file untracked. */
  forgetRevision(): void {
    for (const path of this.files.keys()) this.update(path, { wanted: undefined, base: undefined });
    this.facts.since = undefined;
    this.endSync();
  }

  endSync(): void {
    Object.assign(this.facts, { merging: undefined, incoming: undefined, conflicts: undefined });
  }

  save(): void {
    const facts = JSON.stringify(this.facts);
    if (facts === this.savedFacts && this.unsaved.size === 0) return;
    this.state.save(this.facts, this.unsaved);
    this.unsaved.clear();
    this.savedFacts = facts;
  }

  /** Ends its use, and gives whether it has saved all that it knows of files. If so the next ledger need not read it. */
  retire(): boolean {
    if (this.unsaved.size === 0) this.state.keepFiles(this.files);
    return this.unsaved.size === 0;
  }

  /** Reads a file now, and notes what it found. */
  read(path: string, mostBytes = Number.POSITIVE_INFINITY): DiskFile | undefined {
    const known = this.file(path);
    const expected = known.base ?? known.wanted;
    // A server can name any path, and what is read may be sent to it.
    if (this.facts.trail && (!known.disk || this.isLeftOut(path)) && leadsOutside(this.location.root, path))
      return undefined;
    const found = this.forms
      ? this.forms.read(path, mostBytes, expected)
      : readDiskFile(diskPath(this.location.root, path), mostBytes, expected);
    if (!found && this.isLeftOut(path)) return known.base && { entry: known.base };
    // Whoever makes a file outside a partial clone has not seen the one of that name. Both sides have then added it.
    if (found && this.isLeftOut(path) && !isInScope(this.facts.only, path)) this.update(path, { base: undefined });
    this.note(path, found?.entry, found?.stamp);
    return !found && this.isLeftOut(path) ? known.base && { entry: known.base } : found;
  }

  /** Whether `path` is still a file or a link. */
  reread(path: string): boolean {
    return this.read(path, READ_WHOLE_BYTES) !== undefined;
  }

  /** Looks at every file, and reads those whose times have changed. */
  scan(beforeListing?: (folder: string) => void): Walk {
    const { root } = this.location;
    const tracked = new Set<string>();
    // A new file that could not be written stays unknown, so that whatever is in its way is judged by the rules.
    for (const { path, base, disk, wanted } of this.files.values()) if (base || (wanted && disk)) tracked.add(path);
    const found = walk(root, outerIgnoreRules(this.location, this.facts.userIgnoreFile), tracked, beforeListing);
    const borrowed = Object.keys(this.facts.borrowed ?? {});
    const present = new Set(
      borrowed.length === 0
        ? found.files
        : found.files.filter((path) => tracked.has(path) || !borrowed.some((one) => isWithin(path, one))),
    );
    const changed: { path: string; size: number }[] = [];
    for (const path of present) {
      const stats = statOf(diskPath(root, path));
      if (!stats || !sameStamp(stampOf(stats), this.file(path).stamp)) changed.push({ path, size: stats?.size ?? 0 });
    }
    for (const batch of batchesBySize(changed, ({ size }) => size)) {
      if (batch.length > 1) this.forms?.prepare(batch.map(({ path }) => this.file(path)));
      for (const { path } of batch) this.reread(path);
    }
    const missing: string[] = [];
    for (const { path, base, disk, stamp } of this.files.values())
      if ((disk || base) && !present.has(path) && (stamp?.[0] ?? 0) >= 0) missing.push(path);
    this.noteMissing(missing);
    return found;
  }

  private noteMissing(paths: readonly string[]): void {
    const checkout = paths.length > 0 ? this.forms?.checkout : undefined;
    const isSparse = checkout && existsSync(join(checkout.gitDir, "info", "sparse-checkout"));
    const leftOut = isSparse ? trackedFiles(checkout.top).leftOut : undefined;
    for (const path of paths) this.note(path, undefined, leftOut && (leftOut.has(path) ? LEFT_OUT : DELETED));
  }

  private note(path: string, disk: Entry | undefined, stamp: Stamp | undefined): void {
    const known = this.file(path);
    if (!sameEntry(known.disk, disk) || !sameStamp(known.stamp, stamp)) this.update(path, { disk, stamp });
  }
}
