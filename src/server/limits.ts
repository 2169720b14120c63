/** What one server allows. Each server of a database counts for itself. */
export interface Limits {
  bodyBytes: number;
  jsonBytes: number;
  /** For each token that has no rate of its own. Ten seconds' worth may come at once. */
  requestsPerSecond: number;
  /** For each address. */
  failedLoginsPerMinute: number;
  /** Event streams and other requests that wait. */
  waitsPerToken: number;
  /** Those that no request is using are closed, least recently used first, to stay within this. */
  openUniverses: number;
  auditDays: number;
  /** How long a deleted universe can be restored. */
  deletedDays: number;
  /** How long an upload may take. */
  uploadHours: number;
  /** How long requests in flight get when the server stops. */
  shutdownSeconds: number;
}

export const DEFAULT_LIMITS: Readonly<Limits> = {
  bodyBytes: 128_000_000,
  jsonBytes: 16_000_000,
  requestsPerSecond: 5000,
  failedLoginsPerMinute: 60,
  waitsPerToken: 2000,
  openUniverses: 64,
  auditDays: 365,
  deletedDays: 7,
  uploadHours: 24,
  shutdownSeconds: 25,
};

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

export const timeIn = (ms: number): string => new Date(Date.now() + ms).toISOString();
