// Where a folder's workspace state and universe are kept.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { GitCheckout } from "../git/checkout/refs.ts";
import { CosmError } from "../model/errors.ts";
import { shortHash } from "../model/hash.ts";
import { hasUniverse } from "./home.ts";
import { IgnoreRules } from "./ignore-rules.ts";

export const STATE_FILE = "workspace.db";

export interface Location {
  root: string;
  /** Holds the workspace's state. */
  stateDir: string;
  /** Where this root's own universe is, or would be. */
  universeFile: string;
  git?: GitCheckout;
}

function* upwards(folder: string): Generator<string> {
  yield folder;
  if (dirname(folder) !== folder) yield* upwards(dirname(folder));
}

function gitCheckoutOf(folder: string): GitCheckout | undefined {
  for (const top of upwards(folder)) {
    const marker = join(top, ".git");
    const stats = statSync(marker, { throwIfNoEntry: false });
    const pointer = stats?.isFile() ? /^gitdir: (.+)$/m.exec(readFileSync(marker, "utf8"))?.[1] : undefined;
    const gitDir = pointer === undefined ? marker : resolve(top, pointer.trim());
    if (!stats || !existsSync(join(gitDir, "HEAD"))) continue;
    const common = join(gitDir, "commondir");
    return {
      top,
      gitDir,
      commonDir: existsSync(common) ? resolve(gitDir, readFileSync(common, "utf8").trim()) : gitDir,
    };
  }
  return undefined;
}

export function plainLocation(root: string): Location {
  return { root, stateDir: join(root, ".cosm"), universeFile: join(root, ".cosm", "universe.db") };
}

/** Inside git's own folder `git clean` cannot delete them. A subfolder of a checkout can be a universe of its own. */
function gitLocation(root: string, git: GitCheckout): Location {
  const below = relative(git.top, root).split(sep).join("/");
  const home = below === "" ? "cosm" : join("cosm", "folders", shortHash(below));
  return { root, stateDir: join(git.gitDir, home), universeFile: join(git.commonDir, home, "universe.db"), git };
}

/** The checkout that a workspace is all of. A universe in a subfolder has no commits that are its own. */
export function checkoutOf({ root, git }: Location): GitCheckout | undefined {
  return git?.top === root ? git : undefined;
}

/** For a folder in a checkout that is no workspace yet, though another of the repository has made a universe. */
export function joinableLocation(folder: string): Location | undefined {
  const git = gitCheckoutOf(realFolder(folder));
  const location = git && gitLocation(git.top, git);
  return location && hasUniverse(location.universeFile) ? location : undefined;
}

const isUsed = ({ stateDir }: Location): boolean => existsSync(join(stateDir, STATE_FILE));

/** For a workspace whose root is `folder`, whether or not there is one yet. */
export function locationAt(folder: string): Location {
  const root = realFolder(folder);
  const git = gitCheckoutOf(root);
  const plain = plainLocation(root);
  return !git || isUsed(plain) || hasUniverse(plain.universeFile) ? plain : gitLocation(root, git);
}

/** The workspace that holds `folder`. A repository inside a workspace is no part of it. */
export function findLocation(folder: string): Location | undefined {
  const start = realFolder(folder);
  const git = gitCheckoutOf(start);
  for (const root of upwards(start)) {
    const found = [plainLocation(root), ...(git ? [gitLocation(root, git)] : [])].find(isUsed);
    if (found || root === git?.top) return found;
  }
  return undefined;
}

function realFolder(folder: string): string {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(folder);
  throw new CosmError("not_found", `${folder} is not a folder`, "Check the path.");
}

/** Git's rules from outside the root: the user's, the repository's, and those of the folders above. */
export function outerIgnoreRules({ root, git }: Location, userFile: string | undefined): IgnoreRules {
  if (!git) return new IgnoreRules();
  const prefixFrom = (folder: string): string =>
    folder === root ? "" : `${relative(folder, root).split(sep).join("/")}/`;
  const above = [...upwards(root)]
    .slice(1)
    .filter((folder) => folder.length >= git.top.length)
    .reverse();
  const files: [string | undefined, string][] = [
    [userFile, git.top],
    [join(git.commonDir, "info", "exclude"), git.top],
    ...above.map((folder): [string, string] => [join(folder, ".gitignore"), folder]),
  ];
  let rules = new IgnoreRules();
  for (const [file, folder] of files) if (file && existsSync(file)) rules = rules.withOuter(file, prefixFrom(folder));
  // A root that git ignores was chosen on purpose, and git's rules are not about it.
  return root !== git.top && rules.ignores("") ? new IgnoreRules() : rules;
}
