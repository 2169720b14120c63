// Which values a setting can hold.
import { CosmError } from "../../model/errors.ts";
import { engram } from "../../signals/participants/engram.ts";
import { checkName } from "../../signals/participants/names.ts";
import type { Setting, SettingType, Value } from "./kinds.ts";

const FITS: Record<SettingType, (value: unknown) => boolean> = {
  text: (value) => typeof value === "string",
  trigger: (value) => typeof value === "string",
  count: (value) => typeof value === "number",
  flag: (value) => typeof value === "boolean",
  names: Array.isArray,
  words: Array.isArray,
};

export const fits = (type: SettingType, value: unknown): boolean => FITS[type](value);

export function checkValue({ name, label, type, isRequired }: Setting, value: Value | undefined): void {
  const refuse = (hint: string): never => {
    throw new CosmError("invalid", `${label} cannot be ${JSON.stringify(value) ?? "empty"}`, hint);
  };
  if (value === undefined && isRequired) refuse("Give it a value.");
  if (value === undefined) return;
  if (!fits(type, value)) refuse(type === "count" ? "Give a whole number." : `Give it as ${type}.`);
  const [least, most] = name === "port" ? [0, 65_535] : [1, 2 ** 31 - 1];
  if (typeof value === "number" && !(Number.isInteger(value) && value >= least && value <= most))
    refuse(`Give a whole number from ${least} to ${most}.`);
  if (type === "names" || type === "trigger") for (const one of [value].flat()) checkName("a name", one);
  if (name === "store") engram({ id: "here", store: String(value) });
}
