// On Linux and in git a file's name is bytes, and need not be UTF-8. A path is text all the same: in such a name every
// byte above 127 stands as one private-use character. A name that has those of its own is escaped too, so none collide.
import { isUtf8 } from "node:buffer";

const ESCAPE_BASE = 0xef00;
const ESCAPED = /[\uef80-\uefff]/;

export const hasEscapes = (path: string): boolean => ESCAPED.test(path);

/** For one name, not a whole path. */
export function pathName(bytes: Buffer): string {
  if (isUtf8(bytes) && !hasEscapes(bytes.toString())) return bytes.toString();
  return [...bytes].map((byte) => String.fromCharCode(byte < 128 ? byte : ESCAPE_BASE + byte)).join("");
}

export function pathBytes(path: string): Buffer {
  if (!hasEscapes(path)) return Buffer.from(path);
  return Buffer.concat(
    [...path].map((char) => (hasEscapes(char) ? Buffer.of(char.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(char))),
  );
}
