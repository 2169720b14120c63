import { CosmError } from "../../model/errors.ts";

/** The error does not repeat the URL, since that may hold a password. */
export function databaseAt(url: string): { database: string } {
  // A URL for a Unix socket may have a user and no host.
  if (/^postgres(ql)?:\/\//.test(url) && URL.canParse(url.replace("@/", "@localhost/"))) return { database: url };
  const hint = "Write it as postgres://USER:PASSWORD@HOST/DATABASE, with any # / ? in the password percent-encoded.";
  throw new CosmError("usage", "That is not a PostgreSQL URL", hint);
}
