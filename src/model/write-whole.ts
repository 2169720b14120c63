// Writing one of cosm's own files so that no reader, and no kill, finds it half written.
import { randomBytes } from "node:crypto";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The folder must exist. A link at `file` is replaced, not followed. Only with `flush` does it outlast a power cut. */
export function writeWhole(
  file: string,
  content: string | Uint8Array,
  options: { mode?: number; flush?: boolean } = {},
): void {
  const partial = join(dirname(file), `partial-${randomBytes(6).toString("hex")}`);
  try {
    writeFileSync(partial, content, options);
    renameSync(partial, file);
  } catch (error) {
    rmSync(partial, { force: true });
    throw error;
  }
}
