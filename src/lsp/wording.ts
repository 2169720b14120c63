// Names and intents come from other people and programs. Here they become text that an editor shows and cannot act on.
import { clipped } from "../model/text.ts";

export function oneLine(text: string, longest = 200): string {
  return clipped(text.replace(/[\s\p{Cc}]+/gu, " "), longest);
}

/** An intent from git is a whole commit message. */
export function subjectOf(intent: string, longest?: number): string {
  return oneLine(intent.trim().split(/[\r\n]/, 1)[0] ?? "", longest);
}

export function asMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** VS Code makes `[label](command:…)` a link even in a notification or a prompt, where nothing can be escaped. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** In the local time zone. */
export function clockTime(time: string): string {
  return new Date(time).toTimeString().slice(0, 8);
}

const UNITS: readonly [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];
const relative = new Intl.RelativeTimeFormat("en");

export function ago(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const unit = UNITS.find(([, length]) => seconds >= length);
  return unit ? relative.format(-Math.floor(seconds / unit[1]), unit[0]) : "just now";
}

/** `: intent`, for the end of a sentence about a lease. */
export function purposeOf({ intent }: { intent: string }, longest?: number): string {
  const subject = subjectOf(intent, longest);
  return subject && `: ${subject}`;
}
