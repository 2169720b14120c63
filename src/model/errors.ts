import { plural } from "./text.ts";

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
  | "unauthenticated"
  | "forbidden"
  | "protected"
  | "unverified"
  | "provider"
  | "incomplete"
  | "rate_limited"
  | "unreachable"
  | "timeout"
  | "not_installed"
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

export function tooLargeError(path: string, limitBytes: number, raiseWith: string): CosmError {
  const message = `${path} is over the limit of ${plural(limitBytes, "byte")} for a file`;
  return new CosmError("too_large", message, `Add it to .gitignore, or raise the limit: ${raiseWith}`, { path });
}

/** The `code` of an error from Node or SQLite, such as `ENOENT` or `SQLITE_BUSY`. */
export function systemCode(error: unknown): string {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : "";
}

const DISK_FULL = "Free some space, and try again. Nothing that was acknowledged is lost.";
const NO_ACCESS = "Check its permissions, or add it to .gitignore.";
const DAMAGED = "Restore a backup: cosm init --from BACKUP. The working files have not been touched.";

const SYSTEM_ERRORS: readonly [RegExp, ErrorCode, string][] = [
  [/^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL)/, "io", DISK_FULL],
  [/^SQLITE_IOERR/, "io", `The disk may be full or failing. ${DISK_FULL}`],
  [/^(EACCES|EPERM|EROFS|SQLITE_READONLY|SQLITE_CANTOPEN)/, "io", NO_ACCESS],
  [/^(ENOENT|ENOTDIR|EISDIR|ENAMETOOLONG|ELOOP)/, "not_found", "Check the path."],
  [/^SQLITE_(CORRUPT|NOTADB)/, "damaged", DAMAGED],
  [/^SQLITE_BUSY/, "busy", "Another program has the database locked. Try again when it is done."],
  // The only trigger is the seal on a universe that was pushed while this command waited.
  [/^SQLITE_CONSTRAINT_TRIGGER/, "busy", "Nothing was changed. Run the command again, and it works on the server."],
  [/^E[A-Z]+$/, "io", "Put that right, and try again."],
];

/** Gives any failure a code and a next step. What the system did not cause is a fault in cosm. */
export function asCosmError(error: unknown): CosmError {
  if (error instanceof CosmError) return error;
  const cause = systemCode(error);
  const [
    ,
    code = "internal",
    hint = "This is a fault in cosm. Run it again with COSM_DEBUG=1, and report what that prints.",
  ] = SYSTEM_ERRORS.find(([pattern]) => pattern.test(cause)) ?? [];
  const converted = new CosmError(
    code,
    error instanceof Error ? error.message : String(error),
    hint,
    cause ? { cause } : {},
  );
  converted.cause = error;
  return converted;
}
