// Brings what a ledger knows of the disk up to date, from a watcher's events where those are enough.
import { folderOf } from "../model/files.ts";
import { statOf } from "./disk.ts";
import { diskPath } from "./disk-names.ts";
import type { Ledger } from "./ledger.ts";
import { Watcher } from "./watcher.ts";

/** Only inotify is known to deliver the events of several folders in one order, which a watcher relies on. */
export const CAN_WATCH = process.platform === "linux";

export class Survey {
  private readonly watcher: Watcher;
  private ignored = new Set<string>();
  private revision = "";

  constructor(root: string, stateDir: string) {
    this.watcher = new Watcher(root, stateDir);
  }

  async update(ledger: Ledger): Promise<void> {
    try {
      await this.catchUp(ledger);
    } catch (error) {
      this.forget();
      throw error;
    }
  }

  private async catchUp(ledger: Ledger): Promise<void> {
    const changed = await this.watcher.take();

    if (changed && [...changed].every((path) => this.follows(ledger, path)) && this.covers(ledger)) return;
    this.watcher.restart();
    this.ignored = new Set(ledger.scan((folder) => this.watcher.add(folder)).ignored);
  }

  /** Call when what an update found was not saved. */
  forget(): void {
    this.watcher.distrust();
  }

  close(): void {
    this.watcher.close();
  }

  /** A new revision may have put a file in an ignored folder, which is not watched. */
  private covers(ledger: Ledger): boolean {
    const isSame = this.revision === ledger.facts.revision;
    this.revision = ledger.facts.revision;
    return isSame || ledger.all().every(({ path, disk }) => !disk || this.watcher.isWatching(folderOf(path)));
  }

  /** False if what happened to `path` may change which files the workspace has. */
  private follows(ledger: Ledger, path: string): boolean {
    if (this.watcher.isWatching(path) || /(^|\/)\.(gitignore|git|cosm)$/.test(path)) return false;
    if (ledger.file(path).disk) return ledger.reread(path);
    const stats = statOf(diskPath(ledger.location.root, path));
    return !stats || (stats.isFile() && this.ignored.has(path) && !ledger.file(path).base);
  }
}
