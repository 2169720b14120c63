// The settings of git's that decide how working files are read. They are kept until a file that they came from changes.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { unique } from "../../model/collections.ts";
import { sha256 } from "../../model/hash.ts";
import { type GitCheckout, textIn } from "./refs.ts";
import { askGit } from "./run.ts";

export interface GitSettings {
  autocrlf: boolean | "input";
  /** Whether a file that is marked as text gets CRLF. */
  writesCrlf: boolean;
  hasRunBits: boolean;
  hasLinks: boolean;
  userIgnoreFile: string;
  userAttributesFile: string;
  /** The files that the settings came from, or could come from, and a hash of them. */
  sources: string[];
  fingerprint: string;
}

const inUserFolder = (name: string): string =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", name);

function fingerprintOf(sources: readonly string[]): string {
  const variables = Object.entries(process.env).filter(([name]) => /^(GIT_CONFIG_|HOME$|XDG_CONFIG_HOME$)/.test(name));
  return sha256(JSON.stringify([variables.sort(), sources.map((file) => textIn(file))]));
}

export function isCurrent({ sources, fingerprint }: GitSettings): boolean {
  return fingerprintOf(sources) === fingerprint;
}

/** Git's defaults, where it cannot be run. */
export function readSettings({ top, gitDir, commonDir }: GitCheckout): GitSettings {
  const listing = askGit(top, ["config", "--list", "-z", "--show-origin"]);
  const values = new Map<string, string>();
  const origins: string[] = [];
  for (const [, origin = "", key = "", value = "true"] of listing?.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g) ??
    []) {
    values.set(key, value);
    if (origin.startsWith("file:")) origins.push(resolve(top, origin.slice("file:".length)));
  }
  const isOn = (key: string, otherwise: boolean): boolean =>
    values.has(key) ? !/^(false|no|off|0|)$/i.test(values.get(key) ?? "") : otherwise;
  const fileAt = (key: string, name: string): string =>
    resolve(top, values.get(key)?.replace(/^~(?=\/)/, homedir) || inUserFolder(name));
  const eol = values.get("core.eol")?.toLowerCase() ?? "native";
  const sources = unique([
    join(commonDir, "config"),
    join(gitDir, "config.worktree"),
    process.env.GIT_CONFIG_GLOBAL || join(homedir(), ".gitconfig"),
    inUserFolder("config"),
    ...origins,
  ]);
  return {
    autocrlf: values.get("core.autocrlf")?.toLowerCase() === "input" ? "input" : isOn("core.autocrlf", false),
    writesCrlf: eol === "crlf" || (eol === "native" && process.platform === "win32"),
    hasRunBits: isOn("core.filemode", true),
    hasLinks: isOn("core.symlinks", true),
    userIgnoreFile: fileAt("core.excludesfile", "ignore"),
    userAttributesFile: fileAt("core.attributesfile", "attributes"),
    sources,
    fingerprint: listing === undefined ? "" : fingerprintOf(sources),
  };
}
