// Tells a long-running process which files to look at again, so that it need not look at them all.
import { randomUUID } from "node:crypto";
import { closeSync, type FSWatcher, openSync, rmSync, watch } from "node:fs";
import { join } from "node:path";
import { pathName } from "../model/path-bytes.ts";
import { diskPath } from "./disk-names.ts";

/** The system drops events without a word once its queue is full, which takes far more than this. */
const MOST_EVENTS = 1000;
const MARKER_PATIENCE_MS = 500;
/** No event tells of a write through a memory map or from another machine, or of a change to outer ignore rules. */
const LONGEST_TRUST_MS = 5000;

export class Watcher {
  private readonly root: string;
  private readonly markerFolder: string;
  private readonly folders = new Map<string, FSWatcher>();
  private markers?: FSWatcher;
  private onMarker?: (name: string) => void;
  private changed = new Set<string>();
  private events = 0;
  private trustedUntil = 0;

  constructor(root: string, markerFolder: string) {
    this.root = root;
    this.markerFolder = markerFolder;
  }

  /** Call before looking at every file, and then `add` for each folder before listing it. */
  restart(): void {
    this.close();
    this.changed = new Set();
    this.events = 0;
    this.trustedUntil = performance.now() + LONGEST_TRUST_MS;
    this.markers = this.open(this.markerFolder, (name) => this.onMarker?.(name));
  }

  add(folder: string): void {
    const watcher = this.open(diskPath(this.root, folder), (name) => {
      if (++this.events > MOST_EVENTS) this.distrust();
      else this.changed.add(folder === "" ? name : `${folder}/${name}`);
    });
    if (watcher) this.folders.set(folder, watcher);
  }

  isWatching(folder: string): boolean {
    return this.folders.has(folder);
  }

  /** The next `take` will ask for everything to be looked at. */
  distrust(): void {
    this.trustedUntil = 0;
  }

  /** Every path that something happened to between the last call and now. Undefined if that cannot be told. */
  async take(): Promise<Set<string> | undefined> {
    const isTrusted = (): boolean => performance.now() < this.trustedUntil;
    if (!isTrusted() || !(await this.caughtUp()) || !isTrusted()) return undefined;
    const { changed } = this;
    this.changed = new Set();
    this.events = 0;
    return changed;
  }

  close(): void {
    for (const watcher of [...this.folders.values(), this.markers]) watcher?.close();
    this.folders.clear();
    this.distrust();
  }

  /** Makes an event and waits for it: all earlier ones have then arrived. */
  private caughtUp(): Promise<boolean> {
    const marker = `marker-${randomUUID()}`;
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, MARKER_PATIENCE_MS, false);
      this.onMarker = (name) => {
        if (name !== marker) return;
        clearTimeout(timer);
        resolve(true);
      };
      try {
        closeSync(openSync(join(this.markerFolder, marker), "wx"));
        rmSync(join(this.markerFolder, marker));
      } catch {
        resolve(false);
      }
    });
  }

  /** A folder that cannot be watched, as when the system's limit is reached, leaves every look a full one. */
  private open(folder: string | Buffer, onEvent: (name: string) => void): FSWatcher | undefined {
    try {
      return watch(folder, { persistent: false, encoding: "buffer" }, (_, name) =>
        name ? onEvent(pathName(name)) : this.distrust(),
      ).on("error", () => this.distrust());
    } catch {
      this.distrust();
      return undefined;
    }
  }
}
