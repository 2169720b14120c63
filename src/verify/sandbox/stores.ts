// Package managers that keep what they download in the home folder. Their credentials lie beside these folders.
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

/** A folder of this machine, and its path in the sandbox's home folder. */
export interface HomeFolder {
  source: string;
  path: string;
  access: "read" | "write" | "disposable";
}

export function userStores(): HomeFolder[] {
  const { GOMODCACHE, GOPATH, CARGO_HOME, NUGET_PACKAGES, PUB_CACHE } = process.env;
  const under = (folder: string | undefined, name: string): string | undefined => folder && join(folder, name);
  const moved = {
    "go/pkg/mod": GOMODCACHE || under(GOPATH?.split(delimiter)[0], "pkg/mod"),
    ".cargo/registry": under(CARGO_HOME, "registry"),
    ".cargo/git": under(CARGO_HOME, "git"),
    ".m2/repository": undefined,
    ".nuget/packages": NUGET_PACKAGES,
    ".pub-cache/hosted": under(PUB_CACHE, "hosted"),
  };
  return Object.entries(moved).flatMap(([path, elsewhere]): HomeFolder[] => {
    const source = elsewhere || join(homedir(), path);
    return existsSync(source) ? [{ source: realpathSync(source), path, access: "read" }] : [];
  });
}
