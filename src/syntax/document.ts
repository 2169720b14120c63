import type { Outline } from "./outline.ts";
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
