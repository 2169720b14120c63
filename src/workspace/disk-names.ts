// On Linux a file's name is bytes, and need not be UTF-8. A path is text all the same: in such a name every byte above
// 127 stands as one private-use character. A name that has those characters of its own is escaped too, so none collide.
import { isUtf8 } from "node:buffer";
import { type Dirent, readdirSync } from "node:fs";

const ESCAPE_BASE = 0xef00;
const ESCAPED = /[\uef80-\uefff]/;
const NEEDS_BYTES = /[\ufffd\uef80-\uefff]/;

export type DiskPath = string | Buffer;

export function pathName(bytes: Buffer): string {
  if (isUtf8(bytes) && !ESCAPED.test(bytes.toString())) return bytes.toString();
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 128 ? byte : ESCAPE_BASE + byte)));
}

export function diskPath(root: string, path: string): DiskPath {
  if (!ESCAPED.test(path)) return path === "" ? root : `${root}/${path}`;
  const bytes = [...path].map((char) =>
    ESCAPED.test(char) ? Buffer.of(char.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(char),
  );
  return Buffer.concat([Buffer.from(`${root}/`), ...bytes]);
}

export function listFolder(root: string, folder: string): { name: string; dirent: Dirent<string> | Dirent<Buffer> }[] {
  const path = diskPath(root, folder);
  const entries = readdirSync(path, { withFileTypes: true });
  if (!entries.some(({ name }) => NEEDS_BYTES.test(name)))
    return entries.map((dirent) => ({ name: dirent.name, dirent }));
  const raw = readdirSync(path, { withFileTypes: true, encoding: "buffer" }) as unknown as Dirent<Buffer>[];
  return raw.map((dirent) => ({ name: pathName(dirent.name), dirent }));
}
