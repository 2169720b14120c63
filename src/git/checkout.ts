import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";

/** Empty where git is not installed, or has nothing to say. */
function ask(folder: string, args: string[]): string {
  const { status, stdout } = spawnSync("git", args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 30 });
  return status === 0 ? stdout : "";
}

/** What git knows of a folder in a checkout that its ignore files do not say. */
export function checkoutFacts(folder: string): { tracked: string[]; userIgnoreFile: string } {
  const configured = ask(folder, ["config", "--path", "core.excludesFile"]).trim();
  return {
    tracked: ask(folder, ["ls-files", "-z", "--cached"]).split("\0").filter(Boolean),
    userIgnoreFile: configured || join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "ignore"),
  };
}
