// Paths as the file system takes and gives them. A name need not be UTF-8; model/path-bytes.ts says how it is escaped.
import { type Dirent, readdirSync } from "node:fs";
import { hasEscapes, pathBytes, pathName } from "../model/path-bytes.ts";

const NEEDS_BYTES = /[\ufffd\uef80-\uefff]/;

export type DiskPath = string | Buffer;

export function diskPath(root: string, path: string): DiskPath {
  if (!hasEscapes(path)) return path === "" ? root : `${root}/${path}`;
  return Buffer.concat([Buffer.from(`${root}/`), pathBytes(path)]);
}

export function listFolder(root: string, folder: string): { name: string; dirent: Dirent<string> | Dirent<Buffer> }[] {
  const path = diskPath(root, folder);
  const entries = readdirSync(path, { withFileTypes: true });
  if (!entries.some(({ name }) => NEEDS_BYTES.test(name)))
    return entries.map((dirent) => ({ name: dirent.name, dirent }));
  const raw = readdirSync(path, { withFileTypes: true, encoding: "buffer" }) as unknown as Dirent<Buffer>[];
  return raw.map((dirent) => ({ name: pathName(dirent.name), dirent }));
}
