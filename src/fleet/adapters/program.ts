// Runs a step's or a gate's program. It stays in the worker's process group, so that ending the group ends it too.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { systemCode } from "../../model/errors.ts";
import { killTree } from "../../verify/sandbox/supervise.ts";

const MOST_KEPT_CHARACTERS = 100_000;
/** How long to wait for the last output, since a process that it left behind can hold the pipes open. */
const DRAIN_MILLISECONDS = 1000;

export interface ProgramRequest {
  words: readonly string[];
  cwd: string;
  /** Added to this process's. */
  env?: Record<string, string>;
  egress: "allow" | "deny";
  /** Its standard input. */
  input?: string;
  /** Aborting it ends the program and all below it, and is thrown. */
  signal: AbortSignal;
  onOutput(text: string): void;
  /** Takes standard output, a line at a time, in place of `onOutput`. */
  onLine?(line: string): void;
}

export interface ProgramResult {
  /** As a shell gives it: 127 if there is no such program. */
  status: number;
  /** The end of what went to `onOutput`. */
  output: string;
}

function statusOf(child: ChildProcessWithoutNullStreams, tell: (text: string) => void): Promise<number> {
  return new Promise((resolve) => {
    child.on("error", (error) => {
      const isMissing = systemCode(error) === "ENOENT";
      tell(`${child.spawnfile}: ${isMissing ? "no such program is on the PATH" : error.message}\n`);
      resolve(isMissing ? 127 : 126);
    });
    child.on("exit", (code) => setTimeout(() => resolve(code ?? 137), DRAIN_MILLISECONDS).unref());
    child.on("close", (code) => resolve(code ?? 137));
  });
}

async function run([program = "", ...words]: readonly string[], request: ProgramRequest): Promise<ProgramResult> {
  const { cwd, env, input = "", signal, onOutput, onLine } = request;
  signal.throwIfAborted();
  const child = spawn(program, words, { cwd, env: { ...process.env, PWD: cwd, ...env } });
  let output = "";
  const tell = (text: string): void => {
    output = (output + text).slice(-MOST_KEPT_CHARACTERS);
    onOutput(text);
  };
  child.stderr.setEncoding("utf8").on("data", tell);
  if (onLine) createInterface({ input: child.stdout }).on("line", onLine);
  else child.stdout.setEncoding("utf8").on("data", tell);
  // A program need not read its input.
  child.stdin.on("error", () => {}).end(input);
  const abort = (): void => killTree(child);
  signal.addEventListener("abort", abort);
  const status = await statusOf(child, tell);
  signal.removeEventListener("abort", abort);
  for (const stream of child.stdio) stream?.destroy();
  signal.throwIfAborted();
  return { status, output };
}

export async function runConfined(request: ProgramRequest): Promise<ProgramResult> {
  if (request.egress === "allow") return run(request.words, request);
  const { withoutNetwork } = await import("./no-network.ts");
  return withoutNetwork(request.words, (words) => run(words, request));
}
