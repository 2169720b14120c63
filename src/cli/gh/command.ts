import { CosmError } from "../../model/errors.ts";
import { readText } from "../read-input.ts";
import type { Session } from "./session.ts";

/** By their names in camel case. */
export type Flags = Record<string, string | boolean | undefined>;

/** As gh does, it keeps what a script reads on standard output, and tells people on standard error. */
export interface Reply {
  stdout?: string | Uint8Array;
  notices?: string[];
  status?: number;
}

export interface GhCommand {
  /** Its words and arguments: `pr view [proposal]`. */
  usage: string;
  alias?: string;
  summary: string;
  /** As commander writes them. Any other is refused by name. */
  flags: string[];
  run(session: Session, flags: Flags, args: string[]): Promise<Reply>;
}

export const BODY_FLAGS = ["-b, --body <text>", "-F, --body-file <file>"];

export const textOf = (flag: Flags[string]): string | undefined => (typeof flag === "string" ? flag : undefined);

export const linesText = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join("");

/** One row of a table, as gh writes it into a pipe. */
export const row = (...cells: (string | number)[]): string =>
  cells.map((cell) => String(cell).replace(/\s+/g, " ")).join("\t");

export function usageError(message: string, hint = "See: cosm gh --help"): CosmError {
  return new CosmError("usage", message, hint);
}

export function lackError(what: string, hint = "See what it has: cosm gh --help"): CosmError {
  return usageError(`cosm's gh does not support ${what}`, hint);
}

export async function bodyOf({ cwd }: Session, { body, bodyFile }: Flags): Promise<string | undefined> {
  if (body !== undefined && bodyFile !== undefined) throw usageError("--body cannot go with --body-file");
  return textOf(body) ?? readText(bodyFile, cwd);
}
