// Running git where the caller cannot wait for a promise: while it reads or replaces working files.
import { spawnSync } from "node:child_process";
import { CosmError } from "../../model/errors.ts";
import { pathName } from "../../model/path-bytes.ts";
import { type GitOptions, gitEnvironment } from "../program.ts";

export function runGit(folder: string, args: readonly string[], { input, env }: GitOptions = {}): Buffer {
  const options = { cwd: folder, input, env: gitEnvironment(env), maxBuffer: 2 ** 31, windowsHide: true };
  const { status, stdout, stderr, error } = spawnSync("git", args, options);
  if (status === 0) return stdout;
  const message = `git failed in ${folder}: ${stderr?.toString().trim() || error?.message}`;
  throw new CosmError("io", message, "Put right what git reports, and try again.");
}

/** Undefined where git is not installed, or has nothing to say. */
export function askGit(folder: string, args: readonly string[], encoding: BufferEncoding = "utf8"): string | undefined {
  try {
    return runGit(folder, args).toString(encoding);
  } catch {
    return undefined;
  }
}

/** A path that git printed and that was read as Latin-1, as cosm names it. */
export function pathFromGit(printed: string): string {
  if (!/[\x80-\xff]/.test(printed)) return printed;
  return printed
    .split("/")
    .map((name) => pathName(Buffer.from(name, "latin1")))
    .join("/");
}
