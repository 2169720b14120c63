// PostgreSQL's failures, as errors that say what to do next.
import { CosmError, type ErrorCode, systemCode } from "../../model/errors.ts";

const TRY_AGAIN = "Nothing was changed. Try again in a moment.";
const CHECK_URL = "Check the database's URL, and that its user may create schemas there.";

/** By SQLSTATE. */
const FAILURES: readonly [RegExp, ErrorCode, string][] = [
  [/^(08|57P|25P03|25006)/, "unreachable", TRY_AGAIN],
  [/^(40|55P03|57014|53300|53200)/, "busy", TRY_AGAIN],
  [/^(53|58)/, "io", "The database's disk may be full or failing. Nothing that was acknowledged is lost."],
  [/^(28|3D|42501)/, "io", CHECK_URL],
  [/^XX00[12]/, "damaged", "Restore the database from a backup."],
  [/^54000/, "too_large", "Use a shorter name."],
  [/^22(003|P02|01[WX])/, "invalid", "Give a whole number of an ordinary size."],
];

/** What PostgreSQL did not say itself is a fault of the connection. An unknown SQLSTATE is a fault in cosm. */
export function describeFailure(error: unknown): unknown {
  if (error instanceof CosmError || !(error instanceof Error)) return error;
  const cause = systemCode(error);
  const [, code, hint] =
    "severity" in error
      ? (FAILURES.find(([pattern]) => pattern.test(cause)) ?? [])
      : ([undefined, "unreachable", TRY_AGAIN] as const);
  if (!code || !hint) return error;
  const what = code === "unreachable" ? "The database cannot be reached" : "The database refused";
  return Object.assign(new CosmError(code, `${what}: ${error.message || cause}`, hint, cause ? { cause } : {}), {
    cause: error,
  });
}

/** For a commit that was sent, and not answered. */
export function unknownOutcomeError(cause: unknown): CosmError {
  const message = "The database was lost during a commit, so the change may or may not have been made";
  const hint = "Run the command again: a request that is sent twice is applied once.";
  return Object.assign(new CosmError("unreachable", message, hint, { outcome: "unknown" }), { cause });
}
