import { isUtf8 } from "node:buffer";
import { type Chunk, type Conflict, cleanText, isDispute, type Settle, settled, withMarkers } from "./chunks.ts";
import { grammarOf } from "./grammar.ts";
import { withMergedLineEnds } from "./line-ends.ts";
import { mergeTexts } from "./text-merge.ts";
import { allOf, anyChange, mapVersions, type Side, type Versions } from "./versions.ts";

export type { Conflict } from "./chunks.ts";

export interface MergeInput extends Versions<Uint8Array> {
  path: string;
  labels?: { ours: string; theirs: string };
  /** Settles conflicts for one side instead of marking them; a function may leave some marked. */
  prefer?: Side | ((conflict: Conflict) => Side | undefined);
  /** Also treats a contract broken within the file as a conflict. */
  contracts?: boolean;
}

export interface MergeResult {
  /** With git's markers around each conflict. A binary file in conflict is ours as it was. */
  bytes: Uint8Array;
  /** The conflicts that are left. */
  conflicts: Conflict[];
}

/** Larger files are stored without being parsed, and so merge by lines. */
const MOST_PARSED_BYTES = 2 * 1024 * 1024;

export async function mergeFile(input: MergeInput): Promise<MergeResult> {
  const { path, base, ours, theirs, prefer, labels = { ours: "ours", theirs: "theirs" } } = input;
  if (Buffer.compare(base, ours) === 0) return { bytes: theirs, conflicts: [] };
  if (Buffer.compare(base, theirs) === 0 || Buffer.compare(ours, theirs) === 0) return { bytes: ours, conflicts: [] };
  const settle: Settle = typeof prefer === "function" ? prefer : () => prefer;
  if (allOf(input).some((bytes) => bytes.includes(0))) {
    const conflict = { symbol: "", reason: "both sides changed a binary file" };
    const winner = settle(conflict);
    return { bytes: input[winner ?? "ours"], conflicts: winner ? [] : [conflict] };
  }

  // Latin-1 gives every byte a character of its own, so any other encoding comes back as it was.
  const encoding = allOf(input).every(isUtf8) ? "utf8" : "latin1";
  const decoded = mapVersions(input, (bytes) => Buffer.from(bytes).toString(encoding));
  const bom = Buffer.from("\uFEFF").toString(encoding);
  const marks = mapVersions(decoded, (text) => (text.startsWith(bom) ? bom : ""));
  const { texts, lineEnd } = withMergedLineEnds(
    mapVersions(decoded, (text, version) => text.slice(marks[version].length)),
  );
  const isParsed = encoding === "utf8" && allOf(input).every(({ length }) => length <= MOST_PARSED_BYTES);
  const grammar = isParsed ? await grammarOf(path) : undefined;

  let chunks = await mergeTexts({ path, texts, grammar, settle, lineEnd });
  const clean = cleanText(chunks);
  if (input.contracts && grammar && clean !== undefined) {
    const { disputeBrokenContracts } = await import("./file-contracts.ts");
    chunks = settled(await disputeBrokenContracts(path, texts, clean), settle);
  }
  const encodedLabels = {
    ours: Buffer.from(labels.ours).toString(encoding),
    theirs: Buffer.from(labels.theirs).toString(encoding),
  };
  const text = cleanText(chunks) ?? withMarkers(chunks, encodedLabels, lineEnd);
  return { bytes: Buffer.from(anyChange(marks) + text, encoding), conflicts: conflictsOf(chunks) };
}

function conflictsOf(chunks: readonly Chunk[]): Conflict[] {
  const conflicts = chunks.filter(isDispute).map(({ conflict }) => conflict);
  return [...new Map(conflicts.map((conflict) => [`${conflict.symbol}\n${conflict.reason}`, conflict])).values()];
}
