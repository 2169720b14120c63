// How a failure is told to a client.
import { asCosmError, CosmError, type ErrorCode } from "../model/errors.ts";

const STATUSES: Partial<Record<ErrorCode, number>> = {
  usage: 400,
  unauthenticated: 401,
  forbidden: 403,
  protected: 403,
  not_found: 404,
  no_universe: 404,
  leased: 409,
  stale: 409,
  conflict: 409,
  contract: 409,
  exists: 409,
  in_use: 409,
  unrecorded: 409,
  unlanded: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  damaged: 500,
  newer_format: 500,
  io: 500,
  busy: 503,
  unreachable: 503,
};

const statusOf = ({ code }: CosmError): number => STATUSES[code] ?? 422;

export function noUniverseError(name: string): CosmError {
  const hint = "Check the name. If it is right, ask an admin for a token that may read it.";
  return new CosmError("not_found", `No universe named ${name.slice(0, 210)}`, hint);
}

export function rateLimitedError(message: string, seconds: number): CosmError {
  return new CosmError("rate_limited", message, `Try again in ${seconds} s.`, { retry_after: seconds });
}

/** What goes wrong inside the server may name its files and tables, so that goes to the log alone. */
export function publicError(thrown: unknown, requestId: string): CosmError {
  if (thrown instanceof CosmError && statusOf(thrown) < 500 && thrown.cause === undefined) return thrown;
  const { code, hint: advice, details: known } = asCosmError(thrown);
  const details = { request_id: requestId, outcome: known.outcome };
  if (code === "invalid" || code === "too_large")
    return new CosmError(code, "The request has a value that cannot be stored", advice, details);
  if (code === "busy" || code === "unreachable") {
    const message = "The server cannot serve this now: it is stopping, or its database does not answer";
    return new CosmError(code, message, "Try again in a moment.", details);
  }
  const hint = `Its log has the cause, under the request id ${requestId}. Tell whoever runs it.`;
  return new CosmError(STATUSES[code] === 500 ? code : "internal", "The server failed", hint, details);
}

export function errorResponse(error: CosmError, status = statusOf(error), more: Record<string, string> = {}): Response {
  const { code, message, hint, details } = error;
  const headers: Record<string, string> = { "content-type": "application/json", ...more };
  if (status === 401) headers["www-authenticate"] = "Bearer";
  if (status === 429 || status === 503) headers["retry-after"] = String(details.retry_after ?? 1);
  return new Response(JSON.stringify({ error: { code, message, hint, details } }), { status, headers });
}
