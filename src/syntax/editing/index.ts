// Edits to one file's text. Each returns the whole new text, and changes no byte that it need not.
import type { Document } from "../document.ts";
import { sourceReaderOf } from "../readers.ts";

export { addImport, removeImport } from "./imports.ts";
export { insertSource } from "./insert.ts";
export { removeSymbol } from "./remove.ts";
export { replaceBody, replaceSymbol, replaceWithin } from "./replace.ts";
export type { Placement } from "./rules.ts";
export { sourceOf } from "./source.ts";

/** What a new file starts with. `sibling` is a file of the same language in its folder, if there is one. */
export async function newFileText(path: string, sibling: Document | undefined): Promise<string> {
  const rules = await sourceReaderOf(path)?.language.editing();
  return rules?.newFileText?.(path, sibling) ?? "";
}
