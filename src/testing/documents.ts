import { type Document, openDocument } from "../syntax/document.ts";

export async function documentOf(path: string, text: string) {
  const doc = await openDocument(path, text);
  if (!doc) throw new Error(`No language reads ${path}`);
  return doc;
}

export function symbolOf(doc: Document, name: string) {
  const symbol = doc.outline.symbols.find(({ qualifiedName }) => qualifiedName === name);
  if (!symbol) throw new Error(`No ${name} among ${namesIn(doc)}`);
  return symbol;
}

export function namesIn(doc: Document) {
  return doc.outline.symbols.map(({ qualifiedName }) => qualifiedName);
}
