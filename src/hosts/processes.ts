// The processes above this one, for what a host does not say itself. Where they cannot be seen there are none.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const MOST_ANCESTORS = 40;

/** A number is used again by later processes; with the time of the start it names only one. */
export interface ProcessName {
  pid: number;
  started: string;
}

export interface Process extends ProcessName {
  parent: number;
  command: string;
}

function fromProc(pid: number): Process | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const command = readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
    return { pid, parent: Number(fields[1]), started: fields[19] ?? "", command };
  } catch {
    return undefined;
  }
}

function fromPs(pid: number): Process | undefined {
  const { stdout } = spawnSync("ps", ["-ww", "-o", "ppid=,lstart=,command=", "-p", String(pid)], {
    encoding: "utf8",
    env: { PATH: process.env.PATH, LC_ALL: "C", TZ: "UTC" },
  });
  const [, parent, started, command = ""] = /^\s*(\d+)\s+(.+? \d{4})\s+(.*)/s.exec(stdout ?? "") ?? [];
  return started === undefined ? undefined : { pid, parent: Number(parent), started, command };
}

export function processOf(pid: number): Process | undefined {
  if (!(pid > 0) || process.platform === "win32") return undefined;
  return process.platform === "linux" ? fromProc(pid) : fromPs(pid);
}

/** Nearest first. Each is looked up only when it is asked for. */
export function* ancestors(): Generator<Process> {
  let one = processOf(process.ppid);
  for (let count = 0; one && count < MOST_ANCESTORS; count++, one = processOf(one.parent)) yield one;
}

export const sameProcess = (left?: ProcessName, right?: ProcessName): boolean =>
  left?.pid === right?.pid && left?.started === right?.started;

export const isAlive = (name: ProcessName): boolean => sameProcess(processOf(name.pid), name);
