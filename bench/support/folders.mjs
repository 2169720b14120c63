import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const cache = resolve(process.env.COSM_BENCH_CACHE || fileURLToPath(new URL("../.cache", import.meta.url)));

// Not the system's temporary folder, which may be in memory, where a sync costs nothing.
const scratch = join(cache, `scratch-${process.pid}`);

export function scratchFolder() {
  mkdirSync(scratch, { recursive: true });
  return mkdtempSync(join(scratch, "run-"));
}

export function clearScratch() {
  rmSync(scratch, { recursive: true, force: true });
}
