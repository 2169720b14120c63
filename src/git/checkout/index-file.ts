// Reading git's index, and making scratch ones so that the real one is left alone.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathBytes } from "../../model/path-bytes.ts";
import { askGit, pathFromGit, runGit } from "./run.ts";

/** A mode and an object's hash, with a space between. */
export type Blob = string;

/** Settings that would make a scratch index depend on the real one, or make git refuse a conversion. */
const SCRATCH_SETTINGS = ["splitIndex", "sparseCheckout", "fsmonitor", "safecrlf", "ignoreStat"].flatMap((name) => [
  "-c",
  `core.${name}=false`,
]);

/** The index's files. One that is in conflict has our side, and is among `unmerged`. */
export function readIndex(
  top: string,
  listing = runGit(top, ["ls-files", "-z", "--stage"]),
): {
  blobs: Map<string, Blob>;
  unmerged: string[];
} {
  const [blobs, unmerged] = [new Map<string, Blob>(), new Set<string>()];
  for (const [, blob = "", stage, name = ""] of listing.toString("latin1").matchAll(/(\d+ \w+) (\d)\t([^\0]+)\0/g)) {
    if (stage !== "0") unmerged.add(pathFromGit(name));
    if (stage === "0" || stage === "2") blobs.set(pathFromGit(name), blob);
  }
  return { blobs, unmerged: [...unmerged] };
}

/** What git tracks, and what of that it keeps off the disk. Both are empty where git cannot be run. */
export function trackedFiles(folder: string): { tracked: Set<string>; leftOut: Set<string> } {
  const lines = (askGit(folder, ["ls-files", "-z", "-t"], "latin1") ?? "").split("\0").filter(Boolean);
  const pathsOf = (some: string[]): Set<string> => new Set(some.map((line) => pathFromGit(line.slice(2))));
  return { tracked: pathsOf(lines), leftOut: pathsOf(lines.filter((line) => line.startsWith("S "))) };
}

export function pathList(paths: Iterable<string>, prefixOf = (_path: string): string => ""): Buffer {
  return Buffer.concat([...paths].flatMap((path) => [Buffer.from(prefixOf(path)), pathBytes(path), Buffer.of(0)]));
}

export interface ScratchIndex {
  folder: string;
  git(args: string[], input?: Uint8Array | string): Buffer;
  put(blobs: ReadonlyMap<string, Blob>): void;
}

/** With `objects`, which is the repository's folder of them, new objects go to the scratch folder too. */
export function withScratchIndex<Result>(
  top: string,
  objects: string | undefined,
  work: (index: ScratchIndex) => Result,
): Result {
  const folder = mkdtempSync(join(tmpdir(), "cosm-git-"));
  const env: Record<string, string> = { GIT_INDEX_FILE: join(folder, "index") };
  try {
    if (objects !== undefined) {
      mkdirSync(join(folder, "objects"));
      env.GIT_OBJECT_DIRECTORY = join(folder, "objects");
      env.GIT_ALTERNATE_OBJECT_DIRECTORIES = JSON.stringify(objects);
    }
    const git: ScratchIndex["git"] = (args, input) => runGit(top, [...SCRATCH_SETTINGS, ...args], { env, input });
    const put: ScratchIndex["put"] = (blobs) => {
      const input = pathList(blobs.keys(), (path) => `${blobs.get(path)}\t`);
      if (blobs.size > 0) git(["update-index", "-z", "--index-info"], input);
    };
    return work({ folder, git, put });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
