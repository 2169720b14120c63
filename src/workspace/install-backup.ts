import { copyFileSync, existsSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { asCosmError, CosmError } from "../model/errors.ts";
import type { Warning } from "../model/shapes.ts";
import { flush, flushFolder } from "./disk.ts";
import { writeAttachment } from "./home.ts";

const SIDE_FILES = ["-wal", "-shm", ""];

/**
 * Checks a copy of the backup before it takes the universe's place. A universe that was there is kept beside it, and
 * one on a server stays there.
 */
export async function installBackup(backup: string, universeFile: string): Promise<Warning[]> {
  const copy = `${universeFile}.restoring`;
  const removeCopy = (): void => SIDE_FILES.forEach((suffix) => void rmSync(copy + suffix, { force: true }));
  removeCopy();
  try {
    copyFileSync(backup, copy);
    await (await import("../universe/transfer/departure.ts")).unseal(copy);
    const universe = await (await import("../universe/local.ts")).openLocalUniverse(copy);
    const [problem] = (await universe.fsck({ repair: true }).finally(() => universe.close())).problems;
    if (problem) throw new CosmError("damaged", problem.message, "");
  } catch (error) {
    removeCopy();
    const { code, message } = asCosmError(error);
    throw new CosmError(
      code,
      `${backup} cannot be restored: ${message.replace(copy, "it")}`,
      "Give a sound file that cosm backup made. Nothing was changed.",
    );
  }
  const kept = `${universeFile}.replaced-${Date.now()}`;
  const hadOne = existsSync(universeFile);
  for (const suffix of SIDE_FILES)
    if (existsSync(universeFile + suffix)) renameSync(universeFile + suffix, kept + suffix);
  flush(copy, "r+");
  renameSync(copy, universeFile);
  flushFolder(dirname(universeFile));
  writeAttachment(universeFile, undefined);
  return hadOne ? [{ code: "kept", message: `The universe that was here is kept as ${kept}` }] : [];
}
