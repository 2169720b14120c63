import { CosmError } from "./errors.ts";

// HFS+ skips these code points when it compares names.
const IGNORED_BY_MACOS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
// Windows drops trailing dots and spaces, reads what follows a colon as a stream, and has short names.
const RESERVED = /^(\.git|\.cosm|git~\d+|cosm~\d+)[. ]*(:.*)?$/i;

/** Whether some file system would take this name for `.git` or `.cosm`. */
export function isReservedName(name: string): boolean {
  return name
    .replace(IGNORED_BY_MACOS, "")
    .split("\\")
    .some((part) => RESERVED.test(part));
}

export function unsafePathError(path: string, reason: string): CosmError {
  const hint = "Nothing was written there. Give the file another name in the workspace that it came from.";
  return new CosmError("unsafe_path", `Refusing the path ${JSON.stringify(path)}: ${reason}`, hint, { path });
}

/** Refuses a path that is unsafe on every machine. What depends on the file system is checked when writing. */
export function assertSafePath(path: string): void {
  for (const name of path.split("/")) {
    if (name === "" || name === "." || name === "..") throw unsafePathError(path, "it does not stay below the root");
    if (name.includes("\0")) throw unsafePathError(path, "it holds a NUL");
    if (isReservedName(name)) throw unsafePathError(path, "it enters .git or .cosm");
  }
}
