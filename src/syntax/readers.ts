import { groupBy } from "../model/collections.ts";
import type { Language } from "./language.ts";
import { dataLanguages } from "./languages/data.ts";
import { languages } from "./languages/index.ts";

/** How a file is read. Two files with the same `key` and the same bytes have the same analysis. */
export type Reader = SourceReader | ManifestReader;

export interface SourceReader {
  type: "source";
  key: string;
  language: Language;
  extension: string;
  /** `Go`, `TSX`, … */
  displayName: string;
}

export interface ManifestReader {
  type: "manifest";
  key: string;
  language: Language;
  kind: string;
}

const allLanguages = [...languages, ...dataLanguages];

const sourceReaders = allLanguages
  .flatMap((language) =>
    Object.entries(language.extensions).map(
      ([extension, displayName]): SourceReader => ({
        type: "source",
        key: extension,
        language,
        extension,
        displayName,
      }),
    ),
  )
  .sort((left, right) => right.extension.length - left.extension.length);

/** As long as the shortest extension. */
const endingOf = (name: string): string => name.slice(-2);
const byEnding = groupBy(sourceReaders, ({ extension }) => endingOf(extension));

export function readerOf(path: string): Reader | undefined {
  const fileName = path.slice(path.lastIndexOf("/") + 1);
  const lowerCase = fileName.toLowerCase();
  const source = byEnding.get(endingOf(lowerCase))?.find(({ extension }) => lowerCase.endsWith(extension));
  if (source) return source;
  for (const language of allLanguages) {
    const extension = language.extensionFor?.(lowerCase);
    if (extension) return sourceReaders.find((reader) => reader.extension === extension);
    const kind = language.manifestKind(fileName);
    if (kind) return { type: "manifest", key: kind, language, kind };
  }
  return undefined;
}

export function sourceReaderOf(path: string): SourceReader | undefined {
  const reader = readerOf(path);
  return reader?.type === "source" ? reader : undefined;
}
