// The built-in gate: changed source and JSON have no syntax error that the trunk did not have.
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { isRegular } from "../../model/files.ts";
import type { GateResult } from "../../model/gates.ts";
import { openDocument } from "../../syntax/document.ts";
import { newSyntaxErrors } from "../../syntax/new-errors.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import { matcherOf } from "./config.ts";
import type { Assessment } from "./describe.ts";

/** Where comments and trailing commas are customary. */
const JSONC =
  /\.jsonc$|(^|\/)(\.(vscode|devcontainer|zed)\/.*|([jt]sconfig|appsettings|launchSettings|api-extractor|language-configuration)[^/]*|\.[^/]*|turbo|deno|biome|typedoc|tslint|rush|nx|devcontainer|global)\.json$/;
/** Such files are often broken on purpose. */
const SAMPLES = /(^|\/)(testdata|_*fixtures_*)\//;
const LARGEST_PARSED = 5_000_000;

function jsonErrors(path: string, text: string): string[] {
  const errors: ParseError[] = [];
  const isLenient = JSONC.test(path);
  parse(text, errors, { disallowComments: !isLenient, allowTrailingComma: isLenient, allowEmptyContent: isLenient });
  return errors
    .slice(0, 1)
    .map(({ error, offset }) => `${path}:${text.slice(0, offset).split("\n").length}: ${printParseErrorCode(error)}`);
}

async function newErrorsIn(path: string, before: string | undefined, after: string): Promise<string[]> {
  if (/\.jsonc?$/.test(path))
    return before !== undefined && jsonErrors(path, before).length > 0 ? [] : jsonErrors(path, after);
  const document = await openDocument(path, after);
  if (!document || document.outline.errors.length === 0) return [];
  const old = before === undefined ? undefined : await openDocument(path, before);
  return newSyntaxErrors(old, document).map(({ line, message }) => `${path}:${line}: ${message}`);
}

/** Undefined if no such file changed. */
export async function parseGate({ changes, trunk, candidate, plan }: Assessment): Promise<GateResult | undefined> {
  const started = performance.now();
  const isRead = (path: string): boolean => {
    const language = sourceReaderOf(path)?.language;
    return /\.jsonc?$/.test(path) || (language !== undefined && !language.isData);
  };
  const isExempt = matcherOf(plan.config.exempt);
  const paths = changes
    .filter(({ path, after }) => isRegular(after) && isRead(path) && !SAMPLES.test(path) && !isExempt(path))
    .map(({ path }) => path)
    .filter((path) => (candidate.entries.get(path)?.size ?? 0) <= LARGEST_PARSED);
  if (paths.length === 0) return undefined;
  const errors: string[] = [];
  for (const path of paths)
    errors.push(
      ...(await newErrorsIn(path, trunk.has(path) ? await trunk.text(path) : undefined, await candidate.text(path))),
    );
  const passed = errors.length === 0;
  const seconds = Math.round((performance.now() - started) / 10) / 100;
  const output = errors.slice(0, 50).join("\n");
  return {
    name: "parse",
    command: "(built in)",
    folder: "",
    passed,
    outcome: passed ? "passed" : "failed",
    seconds,
    output,
  };
}
