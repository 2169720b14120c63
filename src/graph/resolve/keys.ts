// The integers under which files are filed. A collision costs a needless resolution, never a wrong one.
import { fileNameOf, folderOf } from "../../syntax/facts/paths.ts";

/** 47 bits, which SQLite stores in six bytes. Two multiplicative hashes: a cryptographic one would dominate a lookup. */
function keyOf(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x2545f491;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul((high ^ (high >>> 15)) + code, 0x9e3779b1);
  }
  return (high >>> 17) * 2 ** 32 + (low >>> 0);
}

/** Looked for `name` in a module, or among what one file keeps to itself. */
export const nameKey = (scope: string, name: string): number => keyOf(`n${scope}\0${name}`);

/** Read the headers of a module's files. */
export const headerKey = (module: string): number => keyOf(`h${module}`);

/** Asked which file stands for a module. */
export const leadKey = (module: string): number => keyOf(`l${module}`);

/** Asked for the declarations with a tag. */
export const tagReaderKey = (tag: string): number => keyOf(`r${tag}`);

/** Has a declaration with a tag. */
export const tagHolderKey = (tag: string): number => keyOf(`t${tag}`);

/** Has a use of `name`, in any letter case, that could not be resolved, and is not known to lead outside the tree. */
export const unresolvedKey = (name: string): number => keyOf(`u${name.toLowerCase()}`);

/** Asked whether a file or folder exists. All the places that one import may mean share a key, by their last name. */
export function existenceKey(path: string, folderFiles: readonly string[]): number {
  const stemOf = (of: string): string => fileNameOf(of).replace(/(?!^)\..*/, "");
  const stem = stemOf(path);
  return keyOf(`e${folderFiles.includes(stem) ? stemOf(folderOf(path)) : stem}`);
}
