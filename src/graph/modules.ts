import { folderOf } from "../model/files.ts";
import { sourceReaderOf } from "../syntax/readers.ts";

/** A file's path or, where the files of a folder are one module, the folder's with a final slash. */
export function moduleOf(path: string): string {
  return sourceReaderOf(path)?.language.folderIsModule ? `${folderOf(path) || "."}/` : path;
}
