import { statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export function searchPath(): string[] {
  return (process.env.PATH ?? "").split(delimiter).map((folder) => resolve(folder));
}

function isProgram(file: string): boolean {
  try {
    const stats = statSync(file);
    return stats.isFile() && (process.platform === "win32" || (stats.mode & 0o111) !== 0);
  } catch {
    // A folder on the PATH may be missing, or not ours to read.
    return false;
  }
}

/** The programs of this name, in the order that a shell would try them. */
export function programsOnPath(name: string): string[] {
  return searchPath()
    .flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)])
    .filter(isProgram);
}
