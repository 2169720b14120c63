import type { Outline, OutlineSymbol } from "./outline.ts";
import { type SourceReader, sourceReaderOf } from "./readers.ts";

/** A source file's text with its outline. */
export interface Document {
  path: string;
  text: string;
  reader: SourceReader;
  outline: Outline;
}

export async function parseDocument(path: string, text: string, reader: SourceReader): Promise<Document> {
  const parser = await reader.language.parser();
  return { path, text, reader, outline: parser.parse(text, reader.extension, (_tree, outline) => outline) };
}

/** Undefined when no language reads `path`. */
export async function openDocument(path: string, text: string): Promise<Document | undefined> {
  const reader = sourceReaderOf(path);
  return reader && parseDocument(path, text, reader);
}

const byName = new WeakMap<Outline, Map<string, OutlineSymbol>>();

export function symbolNamed({ outline }: Document, qualifiedName: string): OutlineSymbol | undefined {
  const symbols = byName.get(outline) ?? new Map(outline.symbols.map((symbol) => [symbol.qualifiedName, symbol]));
  byName.set(outline, symbols);
  return symbols.get(qualifiedName);
}

/** The symbols whose text holds `symbol`, innermost first. */
export function enclosingSymbols({ outline }: Document, symbol: OutlineSymbol): OutlineSymbol[] {
  const enclosing: OutlineSymbol[] = [];
  for (let one = outline.symbols[symbol.parent]; one; one = outline.symbols[one.parent]) enclosing.push(one);
  return enclosing;
}

/** `symbol` and all that its text holds. */
export function withMembers({ outline }: Document, symbol: OutlineSymbol): OutlineSymbol[] {
  const first = outline.symbols.indexOf(symbol);
  let end = first + 1;
  while ((outline.symbols[end]?.parent ?? -1) >= first) end++;
  return outline.symbols.slice(first, end);
}
