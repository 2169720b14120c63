// The administrator's requests to a running server.
import { CosmError, systemCode } from "../../model/errors.ts";
import type { Flag } from "../command.ts";
import type { Given } from "./command.ts";

const TIMEOUT_MS = 60_000;

/** It has no default, so that the admin token never goes to whatever happens to be on some port. */
export const URL_FLAG: Flag = { flags: "--url <url>", help: "the server", env: "TOPOCOSM_URL", required: true };

function originOf({ url }: Given): string {
  const parsed = URL.canParse(String(url)) ? new URL(String(url)) : undefined;
  if (parsed && /^https?:$/.test(parsed.protocol)) return parsed.origin;
  throw new CosmError("usage", "--url is not an http or https URL", "Give the address that topocosm serve printed.");
}

function tokenGiven(): string {
  const token = (process.env.TOPOCOSM_ADMIN_TOKEN || process.env.COSM_TOKEN || "").trim();
  if (/^[!-~]+$/.test(token)) return token;
  throw new CosmError(
    "unauthenticated",
    "No token is set",
    "Put an admin token in TOPOCOSM_ADMIN_TOKEN or COSM_TOKEN.",
  );
}

export async function askServer<Answer>(given: Given, method: string, path: string, body?: object): Promise<Answer> {
  const origin = originOf(given);
  const response = await fetch(origin + path, {
    method,
    headers: { authorization: `Bearer ${tokenGiven()}`, "content-type": "application/json" },
    body: JSON.stringify(body),
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error) => {
    const message = `Cannot reach ${origin}: ${systemCode(error.cause) || error.message}`;
    throw new CosmError("unreachable", message, "Check --url, and that topocosm serve is running.");
  });
  const answer = (await response.json().catch(() => undefined)) as { error?: CosmError } | undefined;
  if (answer && response.ok) return answer as Answer;
  if (answer?.error?.code) {
    const { code, message, hint, details } = answer.error;
    throw new CosmError(code, message, details?.issues ? "See the command's --help." : hint, details);
  }
  const message = `${origin} did not answer as topocosm does (status ${response.status})`;
  throw new CosmError("unreachable", message, "Check --url, and any proxy in front of the server.");
}
