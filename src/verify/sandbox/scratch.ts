import { spawn } from "node:child_process";
import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * Has a shell run `script` when the function that this gives is called, or else when this process ends, however it
 * ends: either closes the pipe that the shell is reading.
 */
export function atEnd(script: string, words: readonly string[]): () => Promise<void> {
  const shell = spawn("/bin/sh", ["-c", `read -r _; ${script}`, "sh", ...words], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const ended = new Promise((resolve) => shell.on("error", resolve).on("close", resolve));
  return async () => {
    shell.stdin.destroy();
    await ended;
  };
}

export interface Scratch {
  folder: string;
  remove(): Promise<void>;
}

// The later tries are for folders that a command made read-only, and for a command that was still dying.
const REMOVE = 'for pause in 0 1 5; do rm -rf "$1" && break; chmod -R u+rwX "$1"; sleep $pause; done';

/** A private folder that does not outlive this process. */
export function makeScratch(parent = tmpdir()): Scratch {
  const folder = mkdtempSync(join(realpathSync(parent), "cosm-sandbox-"));
  if (process.platform === "win32") return { folder, remove: () => rm(folder, { recursive: true, force: true }) };
  return { folder, remove: atEnd(REMOVE, [folder]) };
}
