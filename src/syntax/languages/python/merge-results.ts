import type { Deferral, ResultRules, ResultUse } from "../../merge-rules.ts";

const READ_AFTER = /^\s*(?:\.(?!send\b|close\b|throw\b|add_done_callback\b|__)|[[+*/%<>-])/;
const READ_BEFORE = /(?:[+/%<>-]|\b(?:len|int|float|round|abs)\()\s*$/;
const SCHEDULER = /\b(?:asyncio\.\w+|gather|wait_for|create_task|ensure_future|run_until_complete)\(/;
const INNER_FUNCTION = /^([ \t]+)(?:async )?def .*\n(?:\1[ \t)].*\n|[ \t]*\n)*/gm;

export const results: ResultRules = {
  useOf,
  deferralOf,
  awaitedType: (type) => /^(?:Awaitable|Future|Task)\[(.+)\]$/.exec(type)?.[1] ?? type,
  isLazy: true,
};

function useOf(before: string, after: string): ResultUse | undefined {
  const lead = before.slice(before.lastIndexOf("\n") + 1);
  const isAwaited = /\bawait\s*$/.test(lead);
  const isInBrackets = before.split(/[([{]/).length > before.split(/[)\]}]/).length;
  if (!isInBrackets && /(?:^|[:;])\s*(?:await\s+)?$/.test(lead) && /^[ \t]*(?:[\n;]|$)/.test(after)) {
    return isAwaited || /\blambda\b/.test(lead) ? undefined : "dropped";
  }
  if (isAwaited) return "awaited";
  if (/\basync\s+(?:for|with)\b/.test(lead)) return undefined;
  if (READ_AFTER.test(after.split("\n", 1)[0] ?? "") || READ_BEFORE.test(lead)) return "read";
  const variable = /^\s*(\w+)\s*=\s*$/.exec(lead)?.[1];
  if (variable && new RegExp(String.raw`\bawait\s+${variable}\b`).test(after)) return "awaited";
  return SCHEDULER.test(before + after) ? undefined : "passed";
}

function deferralOf(head: string, body: string): Deferral | undefined {
  // A decorator may turn either kind of function into any other.
  if (/@(?!(?:staticmethod|classmethod|abstractmethod|override)\b)/.test(head)) return undefined;
  if (/\basync\s+def\b/.test(head)) return "async";
  const own = `${head.slice(head.lastIndexOf("\n") + 1)}${body}\n`.replace(INNER_FUNCTION, "");
  return /\byield\b/.test(own) ? "a generator" : "plain";
}
