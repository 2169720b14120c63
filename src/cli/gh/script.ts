// The `gh` script that a user may put on the PATH.
import { chmodSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CosmError } from "../../model/errors.ts";
import { programsOnPath, searchPath } from "../../model/search-path.ts";
import { shellWord } from "../../model/text.ts";

const MARK = "Written by cosm install-gh";

/** It finds a real gh by itself, so that the way through stays open after cosm is uninstalled. */
const SCRIPT = `#!/bin/sh
# ${MARK}. COSM_GH=real runs GitHub's gh instead.
real=$(
  set -f
  IFS=:
  for folder in $PATH; do
    if [ -f "$folder/gh" ] && [ -x "$folder/gh" ] && ! head -c 100 "$folder/gh" | grep -q '${MARK}'; then
      printf %s "$folder/gh"
      break
    fi
  done
)
if [ -z "$real" ]; then
  [ "$COSM_GH" != real ] || { echo "gh: GitHub's gh is not on the PATH" >&2; exit 1; }
elif [ "$COSM_GH" = real ] || ! command -v cosm >/dev/null; then
  exec "$real" "$@"
else
  echo "gh: this is cosm's stand-in, and does not reach GitHub. For $real, set COSM_GH=real" >&2
fi
exec cosm gh "$@"
`;

const isOurs = (file: string): boolean => {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.size < 2 * SCRIPT.length && readFileSync(file, "utf8").includes(MARK);
};

export function installScript(
  folder: string,
  { shadow, remove }: { shadow?: boolean; remove?: boolean },
): { changed: string[]; warnings: string[] } {
  const file = join(folder, "gh");
  const isThere = lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  if (isThere && !isOurs(file))
    throw new CosmError(
      "exists",
      `${file} is another program`,
      "cosm neither replaces nor removes it. Name another folder.",
    );
  if (remove) {
    rmSync(file, { force: true });
    return { changed: isThere ? [file] : [], warnings: [] };
  }
  const real = programsOnPath("gh").find((one) => !isOurs(one));
  if (real && !shadow && !isThere) {
    const hint =
      "Type cosm gh instead, or add --shadow: the script then says what it is each time, and COSM_GH=real runs the real one.";
    throw new CosmError("exists", `GitHub's gh is at ${real}, and the script could hide it`, hint, { real });
  }
  const isCurrent = isThere && readFileSync(file, "utf8") === SCRIPT;
  mkdirSync(folder, { recursive: true });
  if (!isCurrent) writeFileSync(file, SCRIPT);
  chmodSync(file, 0o755);
  const [first] = programsOnPath("gh");
  const warnings = [
    !searchPath().includes(folder) && `${folder} is not on the PATH. Add it: export PATH=${shellWord(folder)}:"$PATH"`,
    searchPath().includes(folder) && first !== file && `${first} comes first on the PATH, and is what gh runs`,
    real !== undefined && first === file && `It hides ${real}. COSM_GH=real runs that`,
  ];
  return { changed: isCurrent ? [] : [file], warnings: warnings.filter((one) => one !== false) };
}
