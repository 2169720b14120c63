import { expressionFrom, isMark, literalOf } from "../../layers/code/phrases.ts";
import { type Token, tokenize } from "../../layers/code/tokens.ts";
import { type Setting, VARIABLE } from "./settings.ts";

/** What providers call the blocks and attributes that hold a program's environment. */
const HOLDER = /^(?:\w+_)?(?:env|environment|secrets?|app_settings|config_vars)(?:_variables?|_vars)?$/;
const NEAREST = 4;

export function terraformSettings(text: string): Setting[] {
  return tokenize(text.replace(/(^|\s)\/\//g, "$1# "), "#").flatMap((token) =>
    token.kind !== "group" && token.kind !== "mark" && isInEnvironment(token) ? (settingAt(token) ?? []) : [],
  );
}

function isInEnvironment({ parent }: Token): boolean {
  for (let group = parent, steps = 0; group && steps < NEAREST; group = group.parent, steps++) {
    const before = group.text === "(" ? group.previous?.previous : group.previous;
    const label = isMark(before, "=", ":") ? before?.previous : before;
    if (label && HOLDER.test(literalOf([label]) ?? label.text)) return true;
  }
  return false;
}

/** `NAME = value`, `{ name = "NAME", … }` or `"NAME=value"`. */
function settingAt(token: Token): Setting | undefined {
  const { start, next, parent } = token;
  const [lead] = token.parts ?? [];
  if (!isMark(next, "=", ":")) {
    const name = typeof lead === "string" && parent?.text === "[" ? /^(\w+)=/.exec(lead)?.[1] : undefined;
    return name === undefined ? undefined : { name, start, end: token.end };
  }
  const key = literalOf([token]) ?? token.text;
  const value = expressionFrom(next?.next);
  const name = key === "name" || key === "key" ? (literalOf(value) ?? "") : key;
  const isVariable = VARIABLE.test(name) && !/[a-z]/.test(name);
  if (!isVariable) return undefined;
  return name === key || !parent
    ? { name, start, end: value.at(-1)?.end ?? token.end }
    : { name, start: parent.start, end: parent.end };
}
