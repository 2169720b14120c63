import { type ParseResult, type ParserOptions, parseSync, rawTransferSupported } from "oxc-parser";
import type { Problem } from "../../parsing/scan.ts";
import { scan } from "./scan.ts";

export interface Attempt {
  /** Absent when the parser gave up. After lesser errors it goes on, and the tree is whole. */
  result?: ParseResult;
  problems: Problem[];
}

function dialectOf(extension: string): ParserOptions["lang"] {
  if (extension.startsWith(".d.")) return "dts";
  if (extension === ".tsx") return "tsx";
  return extension.endsWith("ts") ? "ts" : "jsx";
}

/** Reading oxc's memory directly is four times as fast as through JSON, but takes as long to load as this much text. */
const WORTH_RAW_TRANSFER = 200_000;
let parsedLength = 0;

/** Parses as a module, and failing that as a script, which may use `with` or a top-level `return`. */
export function attemptParse(text: string, extension: string): Attempt {
  const { problem } = scan(text);
  if (problem) return { problems: [problem] };
  // oxc takes a shebang only at offset 0. As a comment it keeps its length.
  const source = text.replace(/^\uFEFF#!/, "\uFEFF//");
  const lang = dialectOf(extension);
  parsedLength += text.length;
  const rawTransfer = parsedLength > WORTH_RAW_TRANSFER && rawTransferSupported();
  const result = parseSync(`file${extension}`, source, { lang, sourceType: "module", rawTransfer });
  if (result.errors.length === 0) return { result, problems: [] };
  if (lang === "jsx" && extension !== ".mjs") {
    const script = parseSync(`file${extension}`, source, { lang, sourceType: "commonjs" });
    if (script.errors.length === 0) return { result: script, problems: [] };
  }
  const problems = result.errors.map(({ message, labels }) => ({
    offset: Math.min(text.length, Math.max(0, ...labels.map(({ start }) => start))),
    message,
  }));
  return result.program.body.length > 0 ? { result, problems } : { problems: problems.slice(-1) };
}
