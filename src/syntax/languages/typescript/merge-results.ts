import type { Deferral, ResultRules, ResultUse } from "../../merge-rules.ts";

/** A member that a promise or a generator has too says nothing about what the caller expects. */
const READ_AFTER =
  /^!?(?:\s*\??\.(?!(?:then|catch|finally|next|return|map|filter|forEach|reduce|some|every|find|flatMap)\b)|[ \t]*[[+*/%<>-])/;
const READ_BEFORE = /(?:[+*%!-]|\s[/<>]|\$\{)\s*$/;
const STATEMENT_START = /(?:^|[;{})]|\b(?:else|void)|(?<!\b(?:return|await))(?<=[\w"\]])[ \t]*\n)\s*(?:await\s+)?$/;
const GUARDED_STATEMENT = /(?:^|\n)(?!\s*(?:return|throw)\b)[^=(\n]*(?:&&|\|\|)\s*$/;

export const results: ResultRules = {
  useOf,
  deferralOf,
  awaitedType: (type) => /^Promise(?:Like)?<(.+)>$/.exec(type)?.[1] ?? type,
  isLazy: false,
};

function useOf(before: string, after: string): ResultUse | undefined {
  const lead = before.slice(-200);
  const isAwaited = /\bawait\s*$/.test(lead);
  if (READ_AFTER.test(after) || READ_BEFORE.test(lead))
    return isAwaited && !/^\s*[.[]/.test(after) ? "awaited" : "read";
  if (/^\s*\??\./.test(after)) return "passed";
  if (/^[ \t]*(?:[;}\n]|$)/.test(after) && (STATEMENT_START.test(lead) || GUARDED_STATEMENT.test(lead))) {
    return isAwaited ? undefined : "dropped";
  }
  if (isAwaited || /\bPromise\.\w+\([^;]*$/.test(lead)) return "awaited";
  // A callback with no result type of its own is often run only for its effect.
  if (/=>\s*$/.test(lead) && !/\)\s*:[^=()]+=>\s*$/.test(lead)) return undefined;
  if (/(?:\breturn|=>)\s*$/.test(lead) && /\basync\b/.test(before)) return "awaited";
  if (/\b(?:if|while)\s*\($/.test(lead)) return "read";
  const variable = /\b(?:const|let)\s+(\w+)\s*=\s*$/.exec(lead)?.[1];
  return variable ? useOfVariable(variable, after) : "passed";
}

function useOfVariable(name: string, code: string): ResultUse {
  if (new RegExp(String.raw`\bawait\s+${name}\b`).test(code)) return "awaited";
  const [, ...tails] = code.split(new RegExp(String.raw`(?<![.\w$])${name}\b`));
  return tails.some((tail) => READ_AFTER.test(tail)) ? "read" : "passed";
}

function deferralOf(head: string): Deferral | undefined {
  if (head.startsWith("@")) return undefined;
  if (/^[^(]*\basync\b/.test(head)) return "async";
  return /^[^(]*\*/.test(head) ? "a generator" : "plain";
}
