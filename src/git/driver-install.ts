// Making cosm a repository's merge driver.
//
// It is set as `merge.default`, which git consults only for a file that has no `merge` attribute. So no tracked file
// changes, teammates see nothing, and the user's own `merge=` and `binary` win wherever they are written, which they
// would not against lines in `info/attributes`. The price is that files which cosm cannot parse come to it too.
import { relative, resolve } from "node:path";
import { CosmError } from "../model/errors.ts";
import { programsOnPath } from "../model/search-path.ts";
import type { Warning } from "../model/shapes.ts";
import { git, tryGit } from "./program.ts";

/**
 * Git fills in the placeholders, and quotes the path and the labels; before 2.44 it leaves the labels' as they are.
 * Only 0 and 3 are answers. Any other status, such as the shell's when cosm is gone, leaves the merge to git.
 */
const command = (flags: string): string =>
  `cosm git merge-driver --marker-size %L ${flags} -- %O %A %B %P %S %X %Y; case $? in 0) ;; 3) exit 1 ;; ` +
  "*) git merge-file --marker-size=%L -L HEAD -L base -L theirs %A %O %B || exit 1 ;; esac";

/** In the order that they are set, so that `merge.default` never names a driver that is half there. */
const DEFINITION = new Map([
  ["merge.cosm-bases.driver", command("--bases")],
  ["merge.cosm.driver", command("--git-process $PPID")],
  ["merge.cosm.recursive", "cosm-bases"],
  ["merge.cosm.name", "cosm: merge by symbol"],
]);
const DEFAULT = "merge.default";

export interface Installation {
  changed: string[];
  warnings: Warning[];
}

export async function configured(folder: string, key: string, scope: string[] = []): Promise<string | undefined> {
  const { status, stdout } = await tryGit(folder, ["config", ...scope, "--get", key]);
  return status === 0 ? stdout.toString().replace(/\n$/, "") : undefined;
}

/** The configuration that all worktrees share, as a path from `folder`. */
async function configFile(folder: string): Promise<string> {
  const { status, stdout, stderr } = await tryGit(folder, ["rev-parse", "--git-common-dir"]);
  if (status === 0) return relative(folder, resolve(folder, stdout.toString().replace(/\n$/, ""), "config"));
  throw new CosmError("not_found", `${folder} is not in a git repository`, "Run it in a checkout, or: git init", {
    git: stderr.trim(),
  });
}

export async function installDriver(folder: string): Promise<Installation> {
  const file = await configFile(folder);
  const wanted = new Map(DEFINITION);
  const warnings: Warning[] = [];
  const other = await configured(folder, DEFAULT);
  if (other === undefined || other === "cosm" || other === "text") wanted.set(DEFAULT, "cosm");
  else {
    const message = `${DEFAULT} is ${other}, and stays so. Give cosm its files in .gitattributes: PATTERN merge=cosm`;
    warnings.push({ code: "other_driver", message });
  }
  if (programsOnPath("cosm").length === 0)
    warnings.push({ code: "not_on_path", message: "cosm is not on the PATH. Until it is, git merges by lines" });
  let hasChanged = false;
  for (const [key, value] of wanted) {
    if ((await configured(folder, key, ["--local"])) === value) continue;
    await git(folder, ["config", "--local", "--replace-all", key, value]);
    hasChanged = true;
  }
  return { changed: hasChanged ? [file] : [], warnings };
}

export async function removeDriver(folder: string): Promise<Installation> {
  const file = await configFile(folder);
  const isDefault = (await configured(folder, DEFAULT, ["--local"])) === "cosm";
  let hasChanged = false;
  for (const key of [...(isDefault ? [DEFAULT] : []), ...[...DEFINITION.keys()].reverse()]) {
    if ((await configured(folder, key, ["--local"])) === undefined) continue;
    await git(folder, ["config", "--local", "--unset-all", key]);
    hasChanged = true;
  }
  return { changed: hasChanged ? [file] : [], warnings: [] };
}
