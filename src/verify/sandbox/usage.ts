import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { groupBy } from "../../model/collections.ts";

interface ProcessUsage {
  pid: number;
  parent: number;
  kilobytes: number;
}

function fromProc(pid: string): ProcessUsage[] {
  try {
    const status = readFileSync(`/proc/${pid}/status`, "latin1");
    const field = (name: string): number => Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(status)?.[1] ?? 0);
    // Mapped files are left out, or a program would count once for each process that runs it.
    const kilobytes = field("RssAnon") + field("RssShmem") + field("VmSwap");
    return [{ pid: Number(pid), parent: field("PPid"), kilobytes }];
  } catch {
    // It has ended since it was listed.
    return [];
  }
}

function allProcesses(): ProcessUsage[] {
  if (process.platform === "win32") return [];
  if (process.platform === "linux")
    return readdirSync("/proc").flatMap((name) => (/^\d/.test(name) ? fromProc(name) : []));
  const table = execFileSync("/bin/ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "rss="], { encoding: "utf8" });
  return [...table.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, kilobytes]) => ({
    pid: Number(pid),
    parent: Number(parent),
    kilobytes: Number(kilobytes),
  }));
}

/** A process and all below it. */
export function processTree(root: number): ProcessUsage[] {
  const all = allProcesses();
  const children = groupBy(all, ({ parent }) => parent);
  const tree = new Set(all.filter(({ pid }) => pid === root));
  for (const { pid } of tree) for (const child of children.get(pid) ?? []) tree.add(child);
  return [...tree];
}
