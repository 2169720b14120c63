import { textOf } from "../model/text.ts";
import { type Analysis, analyse } from "../syntax/analyse.ts";
import type { Outline } from "../syntax/outline.ts";
import { readerOf } from "../syntax/readers.ts";

export { resolveShare } from "./resolve-in-threads.ts";

/** An analysis as it is stored, and as it crosses between threads. */
export interface PackedAnalysis {
  outline: string;
  declarations: string;
  references: string;
}

export interface AnalysedContent extends PackedAnalysis {
  cuts: number[];
}

/** The byte offsets at which the symbols of `text` start and end. */
export function cutsOf(text: string, { symbols }: Outline): number[] {
  const offsets = [...new Set(symbols.flatMap(({ start, end }) => [start, end]))].sort((left, right) => left - right);
  let bytes = 0;
  return offsets.map((offset, at) => {
    bytes += Buffer.byteLength(text.slice(offsets[at - 1] ?? 0, offset));
    return bytes;
  });
}

export function packed(text: string, { outline, facts }: Analysis): AnalysedContent {
  return { ...facts, outline: JSON.stringify(outline), cuts: cutsOf(text, outline) };
}

export interface FileToAnalyse {
  path: string;
  bytes: Uint8Array;
  /** Leaves the facts empty, which saves half the time. Such an analysis must not be stored. */
  outlineOnly?: boolean;
}

const NO_FACTS = { declarations: "", references: "" };

/** Undefined for a file that no language reads, that is not UTF-8, or that its parser fails on. */
export default async function analyseContent(file: FileToAnalyse): Promise<AnalysedContent | undefined> {
  const reader = readerOf(file.path);
  const text = reader && textOf(file.bytes);
  if (!reader || text === undefined) return undefined;
  // A parser that cannot load is a broken installation, and is reported. One that fails on a file must not stop it being stored.
  if (reader.type === "source") await reader.language.parser();
  await reader.language.factReader();
  const analysing = async (): Promise<Analysis> =>
    file.outlineOnly && reader.type === "source"
      ? (await reader.language.parser()).parse(text, reader.extension, (_, outline) => ({ outline, facts: NO_FACTS }))
      : analyse(reader, text);
  const analysis = await analysing().catch(() => undefined);
  return analysis && packed(text, analysis);
}
