// Saying why a server did not do as it was asked.
import type { IncomingMessage } from "node:http";
import { CosmError, type ErrorCode, systemCode } from "../model/errors.ts";

const REASONS: Record<string, string> = {
  ECONNREFUSED: "nothing is listening there",
  ECONNRESET: "the connection was dropped",
  EPIPE: "the connection was dropped",
  ENOTFOUND: "no host has that name",
  ETIMEDOUT: "it does not answer",
  EPROTO: "it does not speak https",
};

/** Whether a change that failed so may have been applied all the same. */
export function isInDoubt(error: unknown): error is CosmError {
  return error instanceof CosmError && error.details.may_be_applied === true;
}

export function unreachableError(server: string, cause: unknown, mayBeApplied: boolean): CosmError {
  const code = systemCode(cause);
  const reason = REASONS[code] ?? (cause instanceof Error ? cause.message : String(cause));
  const step = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)
    ? "If a private authority signed its certificate, name that in NODE_EXTRA_CA_CERTS."
    : "Check the URL and that the server is running, then try again.";
  const outcome = mayBeApplied
    ? "The change may or may not have been applied: cosm status and cosm op log will show which."
    : "This request changed nothing.";
  const hint = `${step} ${outcome} Your files have not been touched.`;
  return new CosmError("unreachable", `Cannot reach ${server}: ${reason}`, hint, {
    server,
    may_be_applied: mayBeApplied,
  });
}

function errorIn(body: Buffer): CosmError | undefined {
  try {
    const { code, message, hint, details } = JSON.parse(body.toString()).error;
    if (![code, message, hint].every((one) => typeof one === "string")) return undefined;
    return new CosmError(code as ErrorCode, message, hint, { ...details });
  } catch {
    return undefined;
  }
}

/** The server's own refusal or, where the answer is not one of a topocosm's, what it says of the URL. */
export function refusalOf(server: string, response: IncomingMessage, body: Buffer, mayBeApplied: boolean): CosmError {
  const { statusCode: status = 0, headers } = response;
  const own = errorIn(body);
  if (own?.code === "unauthenticated") {
    const hint = `Get a token from the server's admin. Set COSM_TOKEN to it, or unset that and run: cosm login ${server}`;
    return new CosmError(own.code, own.message, hint, own.details);
  }
  if (own && mayBeApplied) own.details.may_be_applied = true;
  if (own && status !== 503) return own;
  if (status >= 500) return unreachableError(server, own ?? `it answers ${status}`, mayBeApplied);
  if (status === 413) {
    const hint = "A proxy before the server must let bodies of 32 MB through.";
    return new CosmError("too_large", `${server} refuses a request as too large`, hint);
  }
  if (status === 429) return new CosmError("rate_limited", `${server} has too many requests`, "Try again shortly.");
  const [message, hint] = headers.location
    ? [`${server} redirects to ${headers.location}`, "A token is never sent on. If that is the server, use its URL."]
    : [`${server} answers ${status}, and not as a topocosm does`, "Check the URL, and any proxy before the server."];
  return new CosmError("unreachable", message, hint, { server, may_be_applied: false });
}
