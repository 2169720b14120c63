// The constants that URLs and queries may be built from, and the client objects that hold a base URL.
import type { LayerFacts } from "../form.ts";
import { receiverOf } from "./phrases.ts";
import { clientMadeBy } from "./requests.ts";
import type { Source } from "./source.ts";
import { sketchOf, textOf } from "./texts.ts";

const URL_LIKE = /^(?:\0?\/|https?:\/\/)\S{0,200}$/;
const URL_NAME = /url|base|prefix|endpoint/i;

/** `keepsAll` is for a file with SQL, where any constant may be a table's name or a list of columns. */
export function readValues(source: Source, facts: LayerFacts, keepsAll: boolean): void {
  for (const { target, value } of source.bindings()) {
    const symbol = source.symbolAt(target.start);
    const isOwn = symbol?.nameStart === target.start;
    const isInCode = ["Function", "Method", "Test"].includes(symbol?.kind ?? "");
    if (!symbol || (isInCode && !receiverOf(target))) continue;
    const base = clientMadeBy(source, value().at(-1));
    const text = base ?? textOf(source, value());
    const isAlias = URL_NAME.test(target.text) && text.length === 1 && text[0] !== null && typeof text[0] === "object";
    const isWanted = isAlias || URL_LIKE.test(sketchOf(text)) || (keepsAll && isOwn && /[^\0]/.test(sketchOf(text)));
    if (!base && !isWanted) continue;
    const field = isOwn ? undefined : target.text;
    facts.values.push({ place: symbol.qualifiedName, field, text, isClient: base && true });
  }
  for (const { text, previous, next } of source.tokens) {
    const base = text === "default" && previous?.text === "export" && clientMadeBy(source, next?.next?.next?.next);
    if (base) facts.values.push({ place: source.placeAt(previous.start), text: base, isClient: true });
  }
}
