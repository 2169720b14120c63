// Which line of a TOML text a value is on. The parser keeps no positions.
import { parse } from "smol-toml";
import { CosmError } from "../../model/errors.ts";

export type KeyPath = readonly PropertyKey[];

export interface FormulaText {
  file: string;
  /** With line feeds alone. */
  text: string;
}

/** Undefined where the text stops in the middle of a value. */
function holds(text: string, path: KeyPath): boolean | undefined {
  try {
    const within = (value: unknown, key: PropertyKey): unknown =>
      value && typeof value === "object" && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
    return path.reduce(within, parse(text)) !== undefined;
  } catch {
    return undefined;
  }
}

/**
 * Parses ever more of the text until the value is there. That is quadratic, and is paid only for a refusal. In a value
 * of several lines, `needle` picks one. A value that is missing is on the line of its table.
 */
function lineOf(text: string, path: KeyPath, needle = ""): number {
  if (path.length === 0) return 1;
  if (!holds(text, path)) return lineOf(text, path.slice(0, -1), needle);
  const lines = text.split("\n");
  let start = 0;
  for (let end = 1; ; end++) {
    const isThere = holds(lines.slice(0, end).join("\n"), path);
    if (isThere) {
      const offset = lines.slice(start, end).findIndex((line) => line.includes(needle));
      return start + 1 + Math.max(0, offset);
    }
    if (isThere === false) start = end;
  }
}

export function lineError(file: string, line: number, message: string, hint: string): CosmError {
  return new CosmError("invalid", `${file}, line ${line}: ${message}`, hint, { file, line });
}

export function formulaError(
  { file, text }: FormulaText,
  { path, needle }: { path: KeyPath; needle?: string },
  message: string,
  hint: string,
): CosmError {
  return lineError(file, lineOf(text, path, needle), message, hint);
}
