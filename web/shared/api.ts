// Requests to the server that gave this page, under the token that the person signed in with.
import { stored } from "./stored.ts";

export const token = stored("cosm.token");

/** A refusal in the server's words, or `unreachable`. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  readonly hint: string;

  constructor(status: number, { code, message, hint }: { code: string; message: string; hint: string }) {
    super(message);
    this.status = status;
    this.code = code;
    this.hint = hint;
  }

  /** Whether the same request might succeed in a moment. */
  get isPassing(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** Keeps a token that came in the address, and takes it out of there, so that the address is safe to share. */
export function takeTokenFromAddress(): void {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given === null) return;
  history.replaceState(null, "", location.pathname + location.search);
  token.set(given);
}

interface RequestOptions {
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

const UNREACHABLE = {
  code: "unreachable",
  message: "The server cannot be reached",
  hint: "Check that it is still running.",
};

export async function send(path: string, { body, headers, signal }: RequestOptions = {}): Promise<Response> {
  const response = await fetch(path, {
    ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
    headers: {
      // What a header cannot carry would fail as if the server were away. This way it is refused as a wrong token.
      Authorization: `Bearer ${token.get().replace(/[^!-~]/g, "?")}`,
      ...(body !== undefined && { "Content-Type": "application/json" }),
      ...headers,
    },
    signal,
  }).catch((error) => {
    throw signal?.aborted ? error : new ApiError(0, UNREACHABLE);
  });
  if (response.ok) return response;
  // A proxy in front of a server that is down answers with a page of its own.
  const { error = UNREACHABLE } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, error);
}

export async function request<Answer>(path: string, options?: RequestOptions): Promise<Answer> {
  return (await send(path, options)).json();
}
