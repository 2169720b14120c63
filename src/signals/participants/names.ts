import { CosmError } from "../../model/errors.ts";

/** Ids and capabilities become the names of queue groups, where a space ends a name and a comma joins two. */
export function checkName(what: string, name: unknown): void {
  if (typeof name === "string" && /^[^\s,\p{Cc}]{1,200}$/u.test(name)) return;
  const hint = 'Use up to 200 characters, with no space or comma, such as "code-review".';
  throw new CosmError("invalid", `${JSON.stringify(name)} cannot be ${what}`, hint);
}

export function checkCount(what: string, count: number | undefined): void {
  if (count === undefined || count >= 1) return;
  throw new CosmError("invalid", `${what} is ${count}`, "Give a number of at least 1, or leave it out.");
}
