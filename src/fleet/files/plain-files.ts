// Reading and writing under `.fleet`. A molecule's folder may be a stranger's, so no link in it is followed.
import { randomBytes } from "node:crypto";
import { constants, mkdirSync, openSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CosmError } from "../../model/errors.ts";
import { statOf } from "../../workspace/disk.ts";
import { FILES } from "../folder.ts";

/** Files are written here and then renamed, so that a kill leaves nothing half-written among a molecule's. */
const PARTIAL = ".partial";
const PARTIAL_LIFE_MS = 3_600_000;

/** Refuses a path on whose way is anything but folders, or at whose end is a link or a device. */
export function plainPath(folder: string, ...names: string[]): string {
  const steps = [folder, ...names.map((_, at) => join(folder, ...names.slice(0, at + 1)))];
  for (const [at, path] of steps.entries()) {
    const stats = statOf(path);
    if (!stats || stats.isDirectory() || (stats.isFile() && at === names.length)) continue;
    throw new CosmError("unsafe_path", `${path} is not an ordinary file or folder`, "Remove it, and try again.", {
      path,
    });
  }
  return join(folder, ...names);
}

export function readPlain(folder: string, ...names: string[]): Buffer | undefined {
  const file = plainPath(folder, ...names);
  return statOf(file) && readFileSync(file);
}

/** Without the BOM and carriage returns that an editor or git may have added. Empty where there is no file. */
export function readPlainText(folder: string, ...names: string[]): string {
  return new TextDecoder().decode(readPlain(folder, ...names)).replace(/\r\n?/g, "\n");
}

/** The fleet's own .gitignore is written only while the folder has nothing else, so deleting it is for good. */
function partialFolder(folder: string): string {
  const partial = plainPath(folder, PARTIAL);
  const rules = plainPath(folder, PARTIAL, ".gitignore");
  if (statOf(rules)?.size) return partial;
  mkdirSync(folder, { recursive: true });
  if (readdirSync(folder).every((name) => name === ".gitignore"))
    writeFileSync(plainPath(folder, ".gitignore"), "# Delete this file to record and commit the molecules.\n*\n");
  mkdirSync(partial, { recursive: true });
  writeFileSync(rules, "*\n");
  return partial;
}

export function writePlain(folder: string, names: string[], content: string | Uint8Array): void {
  const file = plainPath(folder, ...names);
  const fresh = join(partialFolder(folder), randomBytes(8).toString("hex"));
  writeFileSync(fresh, content, { flag: "wx" });
  mkdirSync(dirname(file), { recursive: true });
  renameSync(fresh, file);
}

export function clearPartialFiles(folder: string): void {
  const partial = partialFolder(folder);
  for (const file of readdirSync(partial).flatMap((name) => (/^[0-9a-f]{16}$/.test(name) ? join(partial, name) : [])))
    if (Date.now() - (statOf(file)?.mtimeMs ?? 0) > PARTIAL_LIFE_MS) rmSync(file, { force: true });
}

/** For appending. */
export function openLog(folder: string, id: string): number {
  const { O_WRONLY, O_APPEND, O_CREAT } = constants;
  return openSync(plainPath(folder, id, FILES.log), O_WRONLY | O_APPEND | O_CREAT);
}
