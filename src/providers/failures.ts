// Tells providers' failures apart. Statuses alone do not: an empty account is a 400, a 402 or a 429, by provider.
import { CosmError } from "../model/errors.ts";

/** `details.reason` of an error whose code is `provider`. */
export type FailureReason =
  "not_configured" | "key" | "quota" | "context" | "model" | "rate_limit" | "unavailable" | "unreachable" | "refused";

export function providerError(reason: FailureReason, message: string, hint: string, more: object = {}): CosmError {
  return new CosmError("provider", message, hint, { reason, ...more });
}

/** What the SDK throws, or the bare object of an error that came within a stream. */
interface Reported {
  message?: unknown;
  statusCode?: number;
  code?: unknown;
  url?: string;
  responseBody?: string;
  responseHeaders?: Record<string, string>;
}

const QUOTA =
  /insufficient[_ ](quota|balance|credits)|credit balance|exceeded_current_quota|billing_(error|hard_limit)|arrearage|API usage limits|per ?day/i;
const CONTEXT =
  /context[_ ](length|size|window)|prompt is too long|exceeds the maximum number of tokens|model token limit|request_too_large|range of input length/i;
const KEY = /api[_ -]?key[_ ](invalid|not valid|expired)|(invalid|incorrect)[_ ](x-)?api[_ -]?key/i;

function reasonOf(status: number | undefined, said: string): FailureReason {
  if (status === 402 || QUOTA.test(said)) return "quota";
  // Groq calls a request that is too large a rate limit, but no wait will let it through.
  if (status === 413) return "context";
  if (status === 429 || /rate_limit/.test(said)) return "rate_limit";
  if (status === 401 || status === 403 || KEY.test(said)) return "key";
  if (CONTEXT.test(said)) return "context";
  if (status === 404) return "model";
  if (status === undefined) return "unavailable";
  return status >= 500 || [200, 408, 409].includes(status) ? "unavailable" : "refused";
}

function secondsToWait({ responseHeaders: headers = {}, responseBody = "" }: Reported): number | undefined {
  const after = headers["retry-after"];
  const waits = [
    Number(headers["retry-after-ms"]) / 1000,
    Number(after || Number.NaN),
    (Date.parse(after ?? "") - Date.now()) / 1000,
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1]),
  ];
  const seconds = waits.find(Number.isFinite);
  return seconds === undefined ? undefined : Math.max(0, seconds);
}

interface Called {
  id: string;
  baseUrl: string;
  keyVariable: string | undefined;
}

function wordsFor({ id, baseUrl, keyVariable }: Called): Record<FailureReason, [what: string, hint: string]> {
  return {
    not_configured: ["is not set up", "See: cosm models"],
    key: ["refused the key", `Check ${keyVariable ?? "the provider's key_env"}, and that its account may use ${id}.`],
    quota: ["has no quota left", "Add credit, wait for the quota to renew, or choose another model."],
    context: ["was sent more than its context holds", "Ask for less at once, or choose a model with a longer context."],
    model: ["was not found", `Check the model's name, and the base URL ${baseUrl}.`],
    rate_limit: ["is limiting the rate of requests", "Wait, and try again."],
    unavailable: ["failed to answer", "Try again later, or choose another model."],
    unreachable: ["cannot be reached", `Check that ${baseUrl} is right, and running.`],
    refused: ["refused the request", `Check that the model can do this, and the base URL ${baseUrl}.`],
  };
}

const MOST_QUOTED = 400;

/** The original is not kept as a cause, since it holds the request and whatever the server echoed. */
export function failureOf(error: unknown, called: Called, redact: (text: string) => string): CosmError {
  if (error instanceof CosmError) return error;
  const reported: Reported = typeof error === "object" && error !== null ? error : { message: error };
  const { statusCode, code, url, responseBody, message } = reported;
  const status = statusCode ?? (typeof code === "number" ? code : undefined);
  const body = responseBody ?? (error instanceof Error ? "" : JSON.stringify(error));
  const reason = url && !status ? "unreachable" : reasonOf(status, `${message} ${body}`);
  const [what, hint] = wordsFor(called)[reason];
  const quoted = redact(String(message || body))
    .replace(/[\s\p{Cc}]+/gu, " ")
    .slice(0, MOST_QUOTED);
  const details = { model: called.id, status, retry_after_seconds: secondsToWait(reported) };
  return providerError(reason, `${called.id} ${what}${quoted && `: ${quoted}`}`, hint, details);
}
