// The files that a set-up reads and changes. Every change is worked out before any is written.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readlinkSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { remember } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { textOf } from "../../model/text.ts";
import { statOf } from "../../workspace/disk.ts";
import { createFile } from "../../workspace/replace-files.ts";
import { NEW_PREFIX } from "../../workspace/walk.ts";

const BOM = "\uFEFF";
const MOST_LINKS = 40;

export function settingsError(path: string, problem: string): CosmError {
  return new CosmError("invalid", `${path} ${problem}`, "Nothing was changed. Mend it, and run this again.", { path });
}

/** A file that is missing has no text. */
export interface SettingsChange {
  path: string;
  before?: string;
  after?: string;
}

/** With links followed, even one whose target is yet to be made. */
function followed(path: string, links = 0): string {
  if (dirname(path) === path) return path;
  const real = join(followed(dirname(path), links), basename(path));
  if (links > MOST_LINKS) throw settingsError(path, "is a link that leads nowhere");
  return statOf(real)?.isSymbolicLink() ? followed(resolve(dirname(real), readlinkSync(real)), links + 1) : real;
}

function textAt(file: string, path: string): string | undefined {
  const stats = statOf(file);
  if (!stats) return undefined;
  const text = stats.isFile() ? textOf(readFileSync(file)) : undefined;
  if (text === undefined || text.includes("\0")) throw settingsError(path, "is not a file of UTF-8 text");
  return text;
}

export class SettingsFiles {
  private readonly root: string;
  /** By where they really are: CLAUDE.md is often a link to AGENTS.md. */
  private readonly files = new Map<string, SettingsChange>();

  /** `root` is no link. */
  constructor(root: string) {
    this.root = root;
  }

  /** The path that `path` leads to. */
  realPath(path: string): string {
    return relative(this.root, followed(join(this.root, path)))
      .split(sep)
      .join("/");
  }

  exists(path: string): boolean {
    return this.fileAt(path).after !== undefined;
  }

  /** Without a BOM, and empty if it is missing. */
  read(path: string): string {
    return this.fileAt(path).after?.replace(BOM, (mark, at) => (at === 0 ? "" : mark)) ?? "";
  }

  /** A file that is left with no text is deleted. */
  change(path: string, text: string): void {
    if (text === this.read(path)) return;
    const file = this.fileAt(path);
    if (file.path.startsWith("../")) {
      const hint = "Nothing was changed. Put a file or a folder of the project's own in the link's place.";
      throw new CosmError("unsafe_path", `${path} leads outside the workspace, to ${file.path}`, hint, { path });
    }
    // A new file takes the old one's place, which the system would allow.
    if (((statOf(join(this.root, file.path))?.mode ?? 0o200) & 0o200) === 0) throw settingsError(path, "is read-only");
    file.after = text === "" ? undefined : (file.before?.startsWith(BOM) ? BOM : "") + text;
  }

  changes(): SettingsChange[] {
    return [...this.files.values()].filter(({ before, after }) => before !== after);
  }

  /** The new texts are all on disk before the first takes its place, so a full disk changes nothing. */
  save(): void {
    const writes = this.changes().map((change) => {
      const file = join(this.root, change.path);
      return { ...change, file, fresh: join(dirname(file), NEW_PREFIX + randomBytes(8).toString("hex")) };
    });
    try {
      for (const { file, fresh, after } of writes) {
        if (after === undefined) continue;
        mkdirSync(dirname(file), { recursive: true });
        createFile(fresh, { kind: "file", hash: "" }, Buffer.from(after), { flush: true, mode: statOf(file)?.mode });
      }
      const moved = writes.find(({ file, path, before }) => textAt(file, path) !== before);
      if (moved) throw new CosmError("stale", `${moved.path} has just changed`, "Nothing was changed. Run this again.");
      for (const { file, fresh, after } of writes) after === undefined ? rmSync(file) : renameSync(fresh, file);
    } finally {
      for (const { file, fresh } of writes) {
        if (statOf(fresh)) rmSync(fresh);
        if (!existsSync(file)) this.dropEmptyFolders(dirname(file));
      }
    }
  }

  private dropEmptyFolders(folder: string): void {
    try {
      for (let one = folder; one !== this.root; one = dirname(one)) rmdirSync(one);
    } catch {
      // It is not empty, and nor are those above it.
    }
  }

  private fileAt(given: string): SettingsChange {
    const path = this.realPath(given);
    return remember(this.files, path, () => {
      const before = textAt(join(this.root, path), given);
      return { path, before, after: before };
    });
  }
}
