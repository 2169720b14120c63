// Running the git program.
import { spawn } from "node:child_process";
import { CosmError, systemCode } from "../model/errors.ts";

/** What a hook or an alias inherits, and would point git at another repository than the one in the folder. */
const OF_ONE_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|NAMESPACE|PREFIX|INTERNAL_SUPER_PREFIX|REPLACE_REF_BASE|CONFIG|\w+_PATHSPECS)$/;

export interface GitOptions {
  input?: Uint8Array | string;
  /** Added after the environment is scrubbed. */
  env?: Record<string, string>;
}

export interface GitOutcome {
  status: number;
  stdout: Buffer;
  stderr: string;
}

export function gitEnvironment(added: Record<string, string> = {}): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !OF_ONE_REPOSITORY.test(name));
  const own = { GIT_NO_REPLACE_OBJECTS: "1", GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0" };
  return { ...Object.fromEntries(kept), ...own, ...added };
}

/** Gives git's exit status instead of throwing. A user's text belongs in `input`, or after `--end-of-options`. */
export function tryGit(folder: string, args: readonly string[], { input, env }: GitOptions = {}): Promise<GitOutcome> {
  return new Promise((resolve, reject) => {
    const child = spawn("git", ["-C", folder, ...args], { env: gitEnvironment(env), windowsHide: true });
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on("data", (chunk) => stdout.push(chunk));
    child.stderr.on("data", (chunk) => stderr.push(chunk));
    child.on("error", (error) =>
      reject(
        systemCode(error) === "ENOENT"
          ? new CosmError("not_found", "git is not installed", "Install git, and put it on the PATH.")
          : error,
      ),
    );
    child.on("close", (status) =>
      resolve({ status: status ?? 128, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() }),
    );
    // A git that stops reading has failed, and its status says so.
    child.stdin.on("error", () => undefined);
    child.stdin.end(input);
  });
}

export async function git(folder: string, args: readonly string[], options?: GitOptions): Promise<Buffer> {
  const { status, stdout, stderr } = await tryGit(folder, args, options);
  if (status === 0) return stdout;
  const message = `git ${args[0]} failed in ${folder}: ${stderr.trim() || `exit status ${status}`}`;
  throw new CosmError("io", message, "Put right what git reports, and try again.");
}

/** The lines that git prints, without the empty ones. */
export async function gitLines(folder: string, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await git(folder, args, options)).toString().split("\n").filter(Boolean);
}
