// A Neuron's function: where it is in its module, and replacing it.
import { CosmError } from "../../model/errors.ts";
import { type Document, openDocument, symbolNamed } from "../../syntax/document.ts";
import { replaceSymbol } from "../../syntax/editing/index.ts";
import { splice } from "../../syntax/editing/splice.ts";
import type { OutlineSymbol, Span } from "../../syntax/outline.ts";
import { withLineFeeds } from "../../syntax/parsing/lines.ts";
import { textIn } from "../../syntax/parsing/spans.ts";
import { type Declaration, type Module, parseModule } from "./declarations.ts";
import { staleError } from "./files.ts";
import { bare, propertyOf } from "./literals.ts";

interface Place {
  span: Span;
  /** Absent where it is written inside the axon. */
  named?: { doc: Document; symbol: OutlineSymbol };
}

/** Undefined for one that is imported. */
async function placeOf({ path, text }: Module, { spec, role }: Declaration): Promise<Place | undefined> {
  const property = spec && role === "neuron" ? propertyOf(spec, "neuron") : undefined;
  if (!property) return undefined;
  const value = bare(property.value);
  if (value.type !== "Identifier") return { span: property.method ? property : property.value };
  const doc = await openDocument(path, text);
  const symbol = doc && symbolNamed(doc, value.name);
  return doc && symbol && { span: symbol, named: { doc, symbol } };
}

export async function neuronCode(module: Module, declaration: Declaration): Promise<string | undefined> {
  const place = module.problem ? undefined : await placeOf(module, declaration);
  return place && withLineFeeds(textIn(module.text, place.span));
}

/** `was` is the code that the person began with. The rest of the module may have changed since. */
export async function withNeuronCode(
  module: Module,
  declaration: Declaration,
  { was, code }: { was: string; code: string },
): Promise<string> {
  const place = await placeOf(module, declaration);
  if (!place || withLineFeeds(textIn(module.text, place.span)) !== was) throw staleError(module.path);
  const { span, named } = place;
  const text = named
    ? await replaceSymbol(named.doc, named.symbol, code)
    : splice(module.text, [{ start: span.start, end: span.end, text: withLineFeeds(code).trim() }]);
  const after = parseModule(module.path, text);
  const end = text.length - (module.text.length - span.end);
  if (after.comments.some((comment) => comment.start < end && end < comment.end)) {
    const hint = "Move the last comment inside the function.";
    throw new CosmError("invalid", "A comment would swallow the code that follows the function", hint);
  }
  const same = after.declarations.find(({ name }) => name === declaration.name);
  if (after.problem || (same && (await placeOf(after, same)))) return text;
  const hint = named ? `Keep the name ${named.symbol.name}, which its axon uses.` : "Give one function.";
  throw new CosmError("invalid", "The axon would be left without its function", hint);
}
