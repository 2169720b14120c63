// Changes a project's files, but never one that somebody has changed since it was read.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { CosmError } from "../../model/errors.ts";

/** A side is undefined where there is no file. */
export interface Rewrite {
  path: string;
  before?: string;
  after?: string;
  /** For a file that is not there. One that is keeps its own. */
  mode?: number;
}

export function staleError(path: string): CosmError {
  const hint = "Nothing was written over it. Look at it as it is now, and try again.";
  return new CosmError("stale", `${path} has changed meanwhile`, hint, { path });
}

export function bytesAt(file: string): Buffer | undefined {
  return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file) : undefined;
}

function check(root: string, { path, before }: Rewrite): void {
  const file = join(root, path);
  const found = fs.lstatSync(file, { throwIfNoEntry: false });
  if (before === undefined ? found : !found?.isFile() || !bytesAt(file)?.equals(Buffer.from(before)))
    throw staleError(path);
}

/** The text is on disk under another name before the last look at the old, so only a rename comes after that. */
function rewrite(root: string, change: Rewrite): void {
  const file = join(root, change.path);
  if (change.after === undefined) {
    check(root, change);
    fs.rmSync(file);
    return;
  }
  fs.mkdirSync(dirname(file), { recursive: true });
  const draft = join(dirname(file), `.genesis-${randomUUID()}`);
  const mode = fs.statSync(file, { throwIfNoEntry: false })?.mode ?? change.mode;
  try {
    fs.writeFileSync(draft, change.after, { flag: "wx", flush: true, mode });
    if (mode !== undefined) fs.chmodSync(draft, mode);
    check(root, change);
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

export function reversed(changes: readonly Rewrite[]): Rewrite[] {
  return changes.map((change) => ({ ...change, before: change.after, after: change.before })).reverse();
}

/** In order, so a copy can be put before a deletion. If one fails, those before it are taken back. */
export function rewriteAll(root: string, changes: readonly Rewrite[]): void {
  for (const change of changes) check(root, change);
  for (const [at, change] of changes.entries()) {
    try {
      rewrite(root, change);
    } catch (error) {
      for (const back of reversed(changes.slice(0, at))) rewrite(root, back);
      throw error;
    }
  }
}
