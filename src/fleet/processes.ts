// Whether a worker's process is there, and ending it. It imports nothing heavy, for the same reason as folder.ts.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { once } from "../model/collections.ts";
import { systemCode } from "../model/errors.ts";
import type { Worker } from "../model/molecules/shapes.ts";

/** In the environment of a worker and of all that it starts. Its value is the worker's workspace. */
export const WORKER_MARK = "COSM_FLEET_WORKSPACE";

export type Liveness = "alive" | "stopped" | "dead" | "by_hand" | "elsewhere";

function readProc(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    // The process has ended, or is another user's.
    return undefined;
  }
}

const hasProc = once(() => existsSync("/proc/self/stat"));
const bootId = once(() => readProc("sys/kernel/random/boot_id")?.slice(0, 8) ?? "");

/** The inode that Linux gives the pid namespace which it starts in. */
const FIRST_NAMESPACE = "4026531836";

/** Containers may share a host's name, and not its pids. */
export const thisMachine = once((): string => {
  const space = hasProc() ? readlinkSync("/proc/self/ns/pid").replace(/\D/g, "") : FIRST_NAMESPACE;
  return (hostname() || "localhost") + (space === FIRST_NAMESPACE ? "" : `+${space}`);
});

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}

function stateAndStart(pid: number): [state: string, started: string] | undefined {
  if (hasProc()) {
    const fields = readProc(`${pid}/stat`)
      ?.replace(/^.*\) /s, "")
      .split(" ");
    return fields && [fields[0] ?? "", `${bootId()}:${fields[19]}`];
  }
  if (!exists(pid)) return undefined;
  if (process.platform === "win32") return ["R", ""];
  const env = { PATH: process.env.PATH, LC_ALL: "C", TZ: "UTC" };
  const { stdout } = spawnSync("ps", ["-o", "state=,lstart=", "-p", String(pid)], { encoding: "utf8", env });
  const [state, ...started] = (stdout ?? "").trim().split(/\s+/);
  return state ? [state, started.join(" ")] : undefined;
}

/** What tells this process from a later one with its pid. */
export const startOf = (pid: number): string => stateAndStart(pid)?.[1] ?? "";

/** Of a worker that is `elsewhere`, only its heartbeats tell. */
export function livenessOf({ machine, pid, started, by_hand }: Omit<Worker, "name" | "path">): Liveness {
  if (by_hand) return "by_hand";
  if (pid === null || machine !== thisMachine()) return "elsewhere";
  const [state = "", start] = (pid > 1 && stateAndStart(pid)) || [];
  if (start !== started || /^[ZX]/.test(state)) return "dead";
  return state.startsWith("T") ? "stopped" : "alive";
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}

/** The worker's own process alone. */
export function killProcess(worker: Worker): void {
  const isThere = ["alive", "stopped"].includes(livenessOf(worker));
  if (isThere && worker.pid !== null && worker.pid !== process.pid) kill(worker.pid);
}

/** The processes that carry a worker's mark, other than this one. Only Linux can tell. */
function markedProcesses(path: string): number[] {
  const pids = hasProc() ? readdirSync("/proc").map(Number) : [];
  const isMarked = (pid: number): boolean => `\0${readProc(`${pid}/environ`)}`.includes(`\0${WORKER_MARK}=${path}\0`);
  return pids.filter((pid) => pid > 1 && pid !== process.pid && isMarked(pid));
}

/** Kills a worker of this machine, and what it has started. */
export function endWorker(worker: Worker): void {
  const { pid, path } = worker;
  const liveness = livenessOf(worker);
  if (liveness === "elsewhere" || liveness === "by_hand" || pid === null || pid <= 1 || pid === process.pid) return;
  if (process.platform === "win32") {
    if (liveness !== "dead") spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    return;
  }
  // A dead worker's number may by now be another group's, so where the mark can be read it alone decides.
  if (liveness !== "dead" || (!hasProc() && !exists(pid))) kill(-pid);
  killProcess(worker);
  for (const marked of markedProcesses(path)) kill(marked);
}
