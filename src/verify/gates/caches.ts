// Downloads and builds that are kept between runs, in the user's cache folder.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { userFolder } from "../../model/user-folder.ts";
import type { Backend } from "../sandbox/job.ts";

const UNUSED_DAYS = 14;

/** Each back end has its own, since each has its own users and compilers. */
export function cacheFolder({ name }: Backend, ...names: string[]): string {
  const folder = join(userFolder([process.env.XDG_CACHE_HOME], ".cache"), "gates", name, ...names);
  mkdirSync(join(folder, ".."), { recursive: true, mode: 0o700 });
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Notes that a build is in use, and removes those beside it that long have not been. */
export function keepBuild(builds: string, name: string): void {
  const now = new Date();
  if (existsSync(join(builds, name))) utimesSync(join(builds, name), now, now);
  for (const other of readdirSync(builds).map((entry) => join(builds, entry))) {
    const usedAt = statSync(other, { throwIfNoEntry: false })?.mtimeMs ?? now.getTime();
    if (now.getTime() - usedAt > UNUSED_DAYS * 86_400_000) rmSync(other, { recursive: true, force: true });
  }
}
