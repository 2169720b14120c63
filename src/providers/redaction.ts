import { type Environment, type ModelConfig, readConfig } from "./config.ts";
import { PRESETS } from "./presets.ts";

const MARK = "[redacted]";
/** Local servers are given words such as "ollama" or "not-needed" for a key, and code that has them must stay whole. */
const SHORTEST_KEY = 12;

export class Redactor {
  readonly #keys: string[];

  constructor(keys: readonly string[]) {
    const forms = keys.flatMap((key) => [key, encodeURIComponent(key), JSON.stringify(key).slice(1, -1)]);
    this.#keys = [...new Set(forms)].sort((left, right) => right.length - left.length);
  }

  text(text: string): string {
    return this.#keys.reduce((rest, key) => rest.replaceAll(key, MARK), text);
  }

  /** A copy in which every string, at any depth of arrays and plain objects, is redacted. */
  data<Value>(value: Value): Value {
    if (typeof value === "string") return this.text(value) as Value;
    if (Array.isArray(value)) return value.map((item) => this.data(item)) as Value;
    if (typeof value !== "object" || value === null) return value;
    if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [this.text(name), this.data(item)])) as Value;
  }

  /** For text that comes in pieces: what may be shown now, and an end that may be the start of a key. */
  split(text: string): [shown: string, held: string] {
    const redacted = this.text(text);
    let at = Math.max(0, redacted.length - (this.#keys[0]?.length ?? 0));
    while (at < redacted.length && !this.#keys.some((key) => key.startsWith(redacted.slice(at)))) at++;
    return [redacted.slice(0, at), redacted.slice(at)];
  }
}

export function redactorOf({ env, providers }: ModelConfig): Redactor {
  const variables = [
    ...[...PRESETS.values()].flatMap(({ keyVariables }) => keyVariables),
    ...[...providers.values()].flatMap(({ key_env }) => key_env ?? []),
  ];
  return new Redactor(variables.map((name) => env[name]?.trim() ?? "").filter((key) => key.length >= SHORTEST_KEY));
}

/** Hides the key of every provider, whether or not it is in use. */
export function keyRedactor(env?: Environment): Redactor {
  return redactorOf(readConfig(env));
}
