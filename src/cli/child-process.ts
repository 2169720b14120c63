// Running cosm, and other programs, as a user would: in a process of their own.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";

export interface ChildOptions {
  cwd: string;
  input?: string;
  env?: NodeJS.ProcessEnv;
  /** Kills the process with SIGKILL if it is still running by then. */
  killAfterMs?: number;
}

export interface Exit {
  /** Null when the process was killed, or could not be started. */
  status: number | null;
  /** Whether `killAfterMs` ended it. */
  killed: boolean;
  stdout: string;
  /** Both streams, in the order that they arrived. */
  output: string;
}

/** Never rejects: a program that cannot be started has a null status, and the reason as its output. */
export function runProgram(program: string, args: readonly string[], options: ChildOptions): Promise<Exit> {
  const { cwd, input, env, killAfterMs } = options;
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, windowsHide: true });
    const timer = killAfterMs === undefined ? undefined : setTimeout(() => child.kill("SIGKILL"), killAfterMs);
    let stdout = "";
    let output = "";
    const finish = (status: number | null): void => {
      clearTimeout(timer);
      resolve({ status, killed: child.killed && status === null, stdout, output });
    };
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      stdout += text;
      output += text;
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      output += text;
    });
    // A process may end before it reads its input; its status says why.
    child.stdin.on("error", () => {}).end(input);
    child.on("close", finish).on("error", ({ message }) => {
      output += message;
      finish(null);
    });
  });
}

export function runCosm(args: readonly string[], options: ChildOptions): Promise<Exit> {
  return runProgram(process.execPath, [createRequire(import.meta.url).resolve("#dist/cosm.js"), ...args], options);
}
