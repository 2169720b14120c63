// Runs a process, and ends it and all that it started when it passes a limit.
import { type ChildProcess, spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { systemCode } from "../../model/errors.ts";
import type { Launch, Limits, SandboxResult } from "./job.ts";
import { processTree } from "./usage.ts";

const MEGABYTE = 1024 * 1024;
const WATCH_MILLISECONDS = 250;
/** How long to wait for the last output, since without a pid namespace a stray process can hold the pipes open. */
const DRAIN_MILLISECONDS = 2000;

class Tail {
  total = 0;
  private chunks: Buffer[] = [];
  private kept = 0;

  add(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.total += chunk.length;
    this.kept += chunk.length;
    if (this.kept < 2 * MEGABYTE) return;
    this.chunks = [this.bytes()];
    this.kept = MEGABYTE;
  }

  bytes(): Buffer {
    return Buffer.concat(this.chunks).subarray(-MEGABYTE);
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}

export function killTree(child: ChildProcess): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  for (const { pid } of processTree(child.pid)) kill(pid);
  child.kill("SIGKILL");
}

function limitPassedBy(pid: number, limits: Limits): keyof Limits | undefined {
  const tree = processTree(pid);
  if (tree.length > limits.processes) return "processes";
  const kilobytes = tree.reduce((sum, one) => sum + one.kilobytes, 0);
  return kilobytes > limits.memoryMegabytes * 1024 ? "memoryMegabytes" : undefined;
}

function statusOf(child: ChildProcess, output: Tail): Promise<number> {
  return new Promise((resolve) => {
    child.on("error", (error) => {
      output.add(Buffer.from(`${error.message}\n`));
      resolve(systemCode(error) === "ENOENT" ? 127 : 126);
    });
    child.on("exit", (code) => {
      if (child.pid !== undefined) kill(-child.pid);
      setTimeout(() => resolve(code ?? 137), DRAIN_MILLISECONDS).unref();
    });
    child.on("close", (code) => resolve(code ?? 137));
  });
}

export async function supervise(
  launch: Launch,
  limits: Limits,
  signal?: AbortSignal,
): Promise<Omit<SandboxResult, "sandbox">> {
  signal?.throwIfAborted();
  const started = performance.now();
  const [program = "", ...words] = launch.argv;
  const pipes = Array<"pipe">(launch.handshake ? 4 : 2).fill("pipe");
  const { cwd, variables: env } = launch;
  const child = spawn(program, words, { cwd, env, detached: true, stdio: ["ignore", ...pipes] });
  const output = new Tail();
  let exceeded: keyof Limits | undefined;
  const stopFor = (limit: keyof Limits | undefined): void => {
    if (!limit || exceeded) return;
    exceeded = limit;
    killTree(child);
  };
  for (const stream of [child.stdout, child.stderr])
    stream?.on("data", (chunk: Buffer) => {
      output.add(chunk);
      if (output.total > limits.outputMegabytes * MEGABYTE) stopFor("outputMegabytes");
    });
  const secondsSoFar = (): number => (performance.now() - started) / 1000;
  const watch = setInterval(() => {
    if (child.pid === undefined || child.exitCode !== null) return;
    stopFor(secondsSoFar() > limits.timeoutSeconds ? "timeoutSeconds" : limitPassedBy(child.pid, limits));
  }, WATCH_MILLISECONDS);
  const abort = (): void => killTree(child);
  signal?.addEventListener("abort", abort);
  if (child.pid !== undefined) launch.handshake?.(child);
  const status = await statusOf(child, output);
  clearInterval(watch);
  signal?.removeEventListener("abort", abort);
  for (const stream of child.stdio) stream?.destroy();
  signal?.throwIfAborted();
  return {
    status: exceeded ? 137 : status,
    output: stripVTControlCharacters(output.bytes().toString()),
    timedOut: exceeded === "timeoutSeconds",
    exceeded,
    seconds: Math.round(secondsSoFar() * 100) / 100,
  };
}
