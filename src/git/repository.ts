// Reading a git repository's refs and objects, many at a time.
import { realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { CosmError } from "../model/errors.ts";
import type { ObjectFormat, ObjectType } from "../universe/mirror/git-objects.ts";
import { git, gitLines, tryGit } from "./program.ts";

export interface Repository {
  folder: string;
  /** The git folder that all its worktrees share. */
  commonDir: string;
  format: ObjectFormat;
}

/** The repository that holds `folder` or, with `isTop`, only one that starts there. */
export async function openRepository(folder: string, { isTop = false } = {}): Promise<Repository> {
  const hint = "Give the folder of a repository on this machine. Make one with git init, or with git clone for a URL.";
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new CosmError("not_found", `${folder} is not a folder`, hint);
  const env: Record<string, string> = isTop ? { GIT_CEILING_DIRECTORIES: dirname(realpathSync(folder)) } : {};
  const { status, stdout, stderr } = await tryGit(folder, ["rev-parse", "--show-object-format", "--git-common-dir"], {
    env,
  });
  if (status !== 0)
    throw new CosmError("invalid", `git cannot open ${folder}: ${stderr.trim().split("\n", 1)[0]}`, hint);
  const [, format, common = ""] = /^(\w+)\n(.*)\n$/s.exec(stdout.toString()) ?? [];
  const commonDir = realpathSync(resolve(realpathSync(folder), common));
  return { folder, commonDir, format: format === "sha256" ? "sha256" : "sha1" };
}

export function livesIn(universeFile: string, { commonDir }: Repository): boolean {
  return join(realpathSync(dirname(universeFile)), sep).startsWith(join(commonDir, sep));
}

export const asLines = (lines: Iterable<string>): string => [...lines].map((line) => `${line}\n`).join("");

export interface ObjectHeading {
  hash: string;
  type: ObjectType;
  size: number;
}

function headingOf(line: string): ObjectHeading | undefined {
  const [, hash, type, size] = /^([0-9a-f]+) (blob|tree|commit|tag) (\d+)$/.exec(line) ?? [];
  return hash ? { hash, type: type as ObjectType, size: Number(size) } : undefined;
}

/** By the name asked for, the objects that the repository has. A name is anything that git reads, on one line. */
export async function findObjects(
  { folder }: Repository,
  names: readonly string[],
): Promise<Map<string, ObjectHeading>> {
  const lines =
    names.length === 0
      ? []
      : await gitLines(folder, ["cat-file", "--batch-check", "--buffer"], { input: asLines(names) });
  return new Map(
    names.flatMap((name, at) => {
      const heading = headingOf(lines[at] ?? "");
      return heading ? [[name, heading]] : [];
    }),
  );
}

export function lostObjectError({ folder }: Repository, hash: string): CosmError {
  const hint = "Check it with git fsck. If it is a partial clone, fetch the rest: git fetch --refetch --no-filter";
  return new CosmError("damaged", `The repository at ${folder} lacks the object ${hash}`, hint);
}

/** In the order of `hashes`. */
export async function readObjects(repository: Repository, hashes: readonly string[]): Promise<Map<string, Buffer>> {
  const objects = new Map<string, Buffer>();
  if (hashes.length === 0) return objects;
  const output = await git(repository.folder, ["cat-file", "--batch", "--buffer"], { input: asLines(hashes) });
  let at = 0;
  for (const hash of hashes) {
    const start = output.indexOf("\n", at) + 1;
    const heading = headingOf(output.toString("latin1", at, start - 1));
    if (!heading) throw lostObjectError(repository, hash);
    // A copy, since a slice would take the whole output along to a parser's thread.
    objects.set(hash, Buffer.from(output.subarray(start, start + heading.size)));
    at = start + heading.size + 1;
  }
  return objects;
}
