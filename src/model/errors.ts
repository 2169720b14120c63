/** Codes that mean "try again or merge", as opposed to a failure. */
export const COORDINATION_CODES = ["leased", "stale", "conflict", "contract"] as const;

export type ErrorCode =
  | (typeof COORDINATION_CODES)[number]
  | "usage"
  | "invalid"
  | "not_found"
  | "ambiguous"
  | "exists"
  | "syntax"
  | "secret"
  | "in_use"
  | "unrecorded"
  | "unlanded"
  | "too_large"
  | "unsafe_path"
  | "no_universe"
  | "newer_format"
  | "damaged"
  | "busy"
  | "io"
  | "internal";

/** A failure that is the caller's to handle: `code` is for programs, `hint` says what to do next. */
export class CosmError extends Error {
  readonly code: ErrorCode;
  readonly hint: string;
  readonly details: Record<string, unknown>;

  constructor(code: ErrorCode, message: string, hint: string, details: Record<string, unknown> = {}) {
    super(message);
    this.name = "CosmError";
    this.code = code;
    this.hint = hint;
    this.details = details;
  }
}

/** The `code` of an error from Node or SQLite, such as `ENOENT` or `SQLITE_BUSY`. */
export function systemCode(error: unknown): string {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : "";
}
