// The folders that the editor has open. It may know them through links, and cosm knows them by their real paths.
import { isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { realPath } from "../hosts/hooks/paths.ts";

/** Undefined for what is no local file, such as an untitled buffer or one side of a diff. */
function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

/** `file` from `folder`, with forward slashes; undefined if it lies outside. */
export function pathWithin(folder: string, file: string): string | undefined {
  const path = relative(folder, file).split(sep).join("/");
  return path === ".." || path.startsWith("../") || isAbsolute(path) ? undefined : path;
}

export function realFileOf(uri: string): string | undefined {
  const path = pathOf(uri);
  return path && realPath(path);
}

export class Folders {
  /** Real paths, by the editor's. */
  private readonly folders = new Map<string, string>();

  add(uri: string): void {
    const path = pathOf(uri);
    if (path) this.folders.set(path, realPath(path));
  }

  remove(uri: string): void {
    this.folders.delete(pathOf(uri) ?? "");
  }

  realPaths(): string[] {
    return [...this.folders.values()];
  }

  /** As the editor would spell it, so that following a link does not open a second copy of the file. */
  uriOf(file: string): string {
    for (const [given, real] of this.folders) {
      const path = pathWithin(real, file);
      if (path !== undefined) return pathToFileURL(join(given, path)).href;
    }
    return pathToFileURL(file).href;
  }
}
