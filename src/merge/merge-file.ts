import { isUtf8 } from "node:buffer";
import { DEFAULT_SETTINGS } from "../model/settings.ts";
import { type Chunk, type Conflict, cleanText, isDispute, type Settle, settled } from "./chunks.ts";
import { type Grammar, grammarOf } from "./grammar.ts";
import { withMergedLineEnds } from "./line-ends.ts";
import { mergeTexts } from "./text-merge.ts";
import { allOf, anyChange, mapVersions, type Side, type Versions } from "./versions.ts";
import { type Labels, withMarkers } from "./write-markers.ts";

export type { Conflict } from "./chunks.ts";

export interface MergeInput extends Versions<Uint8Array> {
  path: string;
  labels?: Labels;
  markerSize?: number;
  /** Larger files merge by lines. */
  mostParsedBytes?: number;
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

const PLAIN_LABELS: Labels = { ours: "ours", theirs: "theirs" };

async function grammarFor(input: MergeInput): Promise<Grammar | undefined> {
  const { path, mostParsedBytes = DEFAULT_SETTINGS["limits.parse_bytes"] } = input;
  const isParsed = allOf(input).every(
    (bytes) => bytes.length <= mostParsedBytes && isUtf8(bytes) && !bytes.includes(0),
  );
  return isParsed ? grammarOf(path) : undefined;
}

/** Whether cosm knows more of these versions than their lines. Errors that all three have are the grammar's gaps. */
export async function canParse(input: MergeInput): Promise<boolean> {
  const grammar = await grammarFor(input);
  if (!grammar) return false;
  const errorsIn = (bytes: Uint8Array): number =>
    grammar(new TextDecoder().decode(bytes), ({ outline }) => outline.errors.length);
  return new Set(allOf(input).map(errorsIn)).size === 1;
}

export async function mergeFile(input: MergeInput): Promise<MergeResult> {
  const { path, base, ours, theirs, prefer, labels = PLAIN_LABELS } = input;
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
  const grammar = await grammarFor(input);

  let chunks = await mergeTexts({ path, texts, grammar, settle, lineEnd });
  const clean = cleanText(chunks);
  if (input.contracts && grammar && clean !== undefined) {
    const { disputeBrokenContracts } = await import("./file-contracts.ts");
    chunks = settled(await disputeBrokenContracts(path, texts, clean), settle);
  }
  const encoded = (label: string): string => Buffer.from(label).toString(encoding);
  const style = {
    labels: { ours: encoded(labels.ours), theirs: encoded(labels.theirs), base: labels.base && encoded(labels.base) },
    size: input.markerSize,
    lineEnd,
  };
  const text = cleanText(chunks) ?? withMarkers(chunks, texts.base, style);
  return { bytes: Buffer.from(anyChange(marks) + text, encoding), conflicts: conflictsOf(chunks) };
}

function conflictsOf(chunks: readonly Chunk[]): Conflict[] {
  const conflicts = chunks.filter(isDispute).map(({ conflict }) => conflict);
  return [...new Map(conflicts.map((conflict) => [`${conflict.symbol}\n${conflict.reason}`, conflict])).values()];
}
