import { addressOf, leafOf } from "../model/code.ts";
import { compareText } from "../model/collections.ts";
import type { Code } from "./position.ts";

export interface SymbolName {
  /** A name, a qualified name or an address. */
  text: string;
  kind: string;
  path: string;
}

/** The ways to name a symbol that start with `prefix`. Addresses are given once a `#` has been typed. */
export async function symbolNames(code: Code, prefix: string, limit: number): Promise<SymbolName[]> {
  const found = new Map<string, SymbolName>();
  for (const symbol of await (await code.view()).allSymbols()) {
    const { name, kind, path } = symbol;
    const address = addressOf(symbol);
    const texts = prefix.includes("#") ? [address, address.slice(path.lastIndexOf("/") + 1)] : [name, leafOf(name)];
    const text = texts.find((one) => one.startsWith(prefix));
    if (text !== undefined && !found.has(text)) found.set(text, { text, kind, path });
  }
  return [...found.values()].sort((left, right) => compareText(left.text, right.text)).slice(0, limit);
}
