// Reading a TOML file of a known shape, and refusing with its line one that has another.
import { closest } from "fastest-levenshtein";
import { parse, TomlError } from "smol-toml";
import type * as z from "zod";
import type { CosmError } from "../../model/errors.ts";
import { type FormulaText, formulaError, type KeyPath, lineError } from "./lines.ts";

export interface Layout<Data> {
  schema: z.ZodType<Data>;
  /** The keys of the table at a path. */
  keysAt(path: KeyPath): string[];
  /** The page that lists them. */
  page: string;
}

function tomlOf({ file, text }: FormulaText): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw lineError(file, error.line, error.message.split("\n", 1)[0] ?? "", "The file is written in TOML.");
  }
}

function shapeError(source: FormulaText, layout: Layout<unknown>, issues: readonly z.core.$ZodIssue[]): CosmError {
  const seeDocs = `${layout.page} lists the keys.`;
  // A misspelt key is also a missing one, and is the better thing to be told.
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  if (unknown) {
    const [key = ""] = unknown.keys;
    const hint = layout.keysAt([]).includes(key)
      ? "Put it at the top, before the first table."
      : `Did you mean ${closest(key, layout.keysAt(unknown.path))}? ${seeDocs}`;
    return formulaError(source, { path: [...unknown.path, key], needle: key }, `unknown key ${key}`, hint);
  }
  const { path = [], message = "" } = issues[0] ?? {};
  const key = String(path.findLast((part) => typeof part === "string"));
  return formulaError(source, { path, needle: key }, `${key} ${message.replace(/^(?=[A-Z])/, "is wrong. ")}`, seeDocs);
}

export function readToml<Data>(file: string, bytes: Uint8Array, layout: Layout<Data>): Data & FormulaText {
  const source = { file, text: new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n") };
  const shaped = layout.schema.safeParse(tomlOf(source), {
    error: ({ input }) => (input === undefined ? "is missing" : undefined),
  });
  if (!shaped.success) throw shapeError(source, layout, shaped.error.issues);
  return { ...shaped.data, ...source };
}
