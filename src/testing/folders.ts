import { lstatSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";

const isState = (name: string) => name === ".cosm" || name === ".git";

/** Every file and link under `root`. Names and bytes are read as Latin-1, so that no difference hides in decoding. */
export function filesUnder(root: string) {
  const files: [string, string][] = [];
  const onDisk = (path: string) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);
  const visit = (prefix: string) => {
    for (const name of readdirSync(onDisk(prefix), "latin1")) {
      const path = prefix + name;
      const stats = lstatSync(onDisk(path));
      if (isState(path)) continue;
      if (stats.isDirectory()) visit(`${path}/`);
      else if (stats.isSymbolicLink()) files.push([path, `link to ${readlinkSync(onDisk(path), "latin1")}`]);
      else files.push([path, (stats.mode & 0o100 ? "runs " : "") + readFileSync(onDisk(path), "latin1")]);
    }
  };
  visit("");
  return Object.fromEntries(files);
}

export function deleteWorkingFiles(root: string) {
  for (const name of readdirSync(root, "buffer")) {
    if (!isState(name.toString())) rmSync(Buffer.concat([Buffer.from(join(root, "/")), name]), { recursive: true });
  }
}
