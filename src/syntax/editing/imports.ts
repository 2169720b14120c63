import { CosmError } from "../../model/errors.ts";
import { type Document, parseDocument } from "../document.ts";
import { cleaned } from "./indentation.ts";
import { deletion } from "./remove.ts";
import type { ImportEntry, ImportRules } from "./rules.ts";
import { splice } from "./splice.ts";

/** `spec` is an import statement, or a bare module. What the file already imports is left alone. */
export async function addImport(doc: Document, spec: string): Promise<string> {
  const { imports } = await doc.reader.language.editing();
  return (await withImports(doc, entriesOf(spec, imports))).text;
}

/** `spec` is an import statement, which may name only some of a list; or a bare module, for all that comes from it. */
export async function removeImport(doc: Document, spec: string): Promise<string> {
  const { imports } = await doc.reader.language.editing();
  const present = imports.statementsIn(doc).flatMap(({ items }) => items);
  const doomed = entriesOf(spec, imports).flatMap((entry) => {
    const fromModule = present.filter(({ module }) => module === entry.module);
    const named = fromModule.filter(({ name }) => name === entry.name);
    const exact = named.filter(({ alias }) => alias === entry.alias);
    const loose = entry.alias === undefined ? [named, entry.name === undefined ? fromModule : []] : [];
    const found = [exact, ...loose].find((items) => items.length > 0);
    if (found) return found;
    const what = entry.name === undefined ? entry.module : `${entry.alias ?? entry.name} from ${entry.module}`;
    throw new CosmError("not_found", `${doc.path} does not import ${what}`, "Give the import as the file writes it.");
  });
  return (await withoutImports(doc, doomed)).text;
}

function entriesOf(spec: string, imports: ImportRules): ImportEntry[] {
  const entries = imports.entriesOf(cleaned(spec).trim());
  if (entries.length > 0) return entries;
  throw new CosmError(
    "invalid",
    `Not an import: ${spec.trim()}`,
    `Give a module, or a statement like ${imports.example}`,
  );
}

export async function withImports(
  original: Document,
  entries: readonly ImportEntry[],
  model = original,
): Promise<Document> {
  const { imports } = await original.reader.language.editing();
  let doc = original;
  for (const entry of entries) {
    if (imports.statementsIn(doc).some(({ items }) => items.some((item) => imports.provides(item, entry)))) continue;
    doc = await parseDocument(doc.path, splice(doc.text, imports.add(doc, entry, model)), doc.reader);
  }
  return doc;
}

export async function withoutImports(original: Document, entries: readonly ImportEntry[]): Promise<Document> {
  const rules = await original.reader.language.editing();
  let doc = original;
  for (const entry of entries) {
    const isDoomed = (item: ImportEntry): boolean => isSameImport(item, entry);
    const statement = rules.imports.statementsIn(doc).find(({ items }) => items.some(isDoomed));
    const item = statement?.items.find(isDoomed);
    if (!statement || !item) continue;
    const isWhole = statement.items.length === 1;
    const edits = isWhole ? [deletion(doc.text, statement, rules)] : rules.imports.drop(doc, statement, item);
    doc = await parseDocument(doc.path, splice(doc.text, edits), doc.reader);
  }
  return doc;
}

export function isSameImport(left: ImportEntry, right: ImportEntry): boolean {
  return left.module === right.module && left.name === right.name && left.alias === right.alias;
}
