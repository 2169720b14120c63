const LOCALE = "en-US";
const UNKNOWN = "unknown";

export const count = (value: number): string => value.toLocaleString(LOCALE);

export const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export const firstLine = (text: string): string => text.trim().split(/\r\n?|\n/, 1)[0] ?? "";

export const shortHash = (hash: string): string => hash.slice(0, 8);

export function tokens(value: number | null | undefined): string {
  return value?.toLocaleString(LOCALE, { notation: "compact", maximumFractionDigits: 1 }) ?? UNKNOWN;
}

/** A cost that nobody gave is unknown, not zero, and one below a cent is not zero either. */
export function dollars(value: number | null | undefined): string {
  const digits = value && value < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return value?.toLocaleString(LOCALE, { style: "currency", currency: "USD", ...digits }) ?? UNKNOWN;
}

export function countdown(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function ago(time: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  if (minutes < 30 * 24 * 60) return `${plural(Math.floor(minutes / (24 * 60)), "day")} ago`;
  return new Date(time).toLocaleDateString(LOCALE, { dateStyle: "medium" });
}
