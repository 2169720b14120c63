// One file's tokens, with what its names stand for: the language's own word for those that it resolves, and the
// nearest assignment for the locals.
import { groupBy, once } from "../../../model/collections.ts";
import type { Use } from "../../facts/builder.ts";
import { pack } from "../../facts/packing.ts";
import type { Outline, OutlineSymbol } from "../../outline.ts";
import { countBefore } from "../../parsing/spans.ts";
import type { Name, Text } from "../form.ts";
import { Places } from "../places.ts";
import { type Call, callAt, expressionFrom, isGroup, isMark, itemsOf, receiverOf } from "./phrases.ts";
import type { Token } from "./tokens.ts";

/** `target = value`, or `target: value` in an object. */
export interface Binding {
  target: Token;
  value(): Token[];
  isProperty: boolean;
  /** The string that the value builds, once it has been worked out. */
  text?: Text;
}

/** Each link of a chain of calls holds all the earlier ones, so without a limit their facts would be quadratic. */
const LONGEST_NAME = 1500;

const TYPED_CLIENT = /\b(\w+):? +\*?(?:http\.Client|httpx\.(?:Async)?Client|requests\.Session)\b(?![({])/g;

export class Source extends Places {
  readonly tokens: Token[];
  private readonly uses: readonly Use[];

  constructor(text: string, outline: Outline, uses: readonly Use[], tokens: Token[]) {
    super(text, outline);
    this.tokens = tokens;
    this.uses = uses;
  }

  readonly calls = once((): Call[] => this.tokens.flatMap((token) => callAt(token) ?? []));

  readonly bindings = once((): Binding[] =>
    this.tokens.flatMap((token) => {
      if (!isMark(token, "=", ":=", ":")) return [];
      const isProperty = token.text === ":";
      const target = isProperty ? propertyBefore(token) : assigned(token);
      if (target?.kind !== "word") return [];
      return { target, isProperty, value: once(() => expressionFrom(token.next)) };
    }),
  );

  /** The fields and parameters that are declared as an HTTP library's client. */
  readonly typedClients = once(() => new Set([...this.text.matchAll(TYPED_CLIENT)].map(([, name]) => name)));

  /** Undefined for a local, which the language does not resolve. */
  nameOf({ start, kind }: Token): Name | undefined {
    const use = this.usesByStart().get(start) ?? (kind === "string" ? this.usesByStart().get(start + 1) : undefined);
    const packed = use && pack([{ op: "reference", role: "references", expr: use.expr, lines: [] }]);
    return packed && packed.length <= LONGEST_NAME ? { packed } : undefined;
  }

  /** The last assignment to a local before this use of it. */
  bindingOf(word: Token): Binding | undefined {
    const named = this.bindingsByName().get(word.text) ?? [];
    const place = this.symbolAt(word.start);
    const last = countBefore(named, ({ target }) => target.start < word.start) - 1;
    for (let at = last; at >= 0 && at > last - 50; at--) {
      const binding = named[at] as Binding;
      const { target } = binding;
      const isInSight = (target.parent?.end ?? 0) >= word.end && this.symbolAt(target.start) === place;
      if (isInSight && (binding.value().at(-1)?.end ?? 0) <= word.start) return binding;
    }
    return undefined;
  }

  /** Every assignment to a name of this spelling, field or variable. */
  bindingsNamed(name: string): Binding[] {
    return this.allByName().get(name) ?? [];
  }

  /** Which parameter of the symbol around it a local is, not counting a receiver. */
  parameterOf(word: Token): { position: number; tokens: Token[] } | undefined {
    const symbol = this.symbolAt(word.start);
    if (!symbol || receiverOf(word)) return undefined;
    const isCallable = symbol.kind === "Function" || symbol.kind === "Method";
    const parameters = isCallable ? this.parametersOf(symbol) : (this.propertyAround(word)?.parameters ?? []);
    const position = parameters.findIndex((tokens) => tokens.some(({ text }) => text === word.text));
    return position < 0 ? undefined : { position, tokens: parameters[position] ?? [] };
  }

  /** The function around `token` that is a property of a top-level object, and so no symbol. */
  propertyAround(token: Token): { name: string; parameters: Token[][] } | undefined {
    if (!/^(?:Variable|Constant)$/.test(this.symbolAt(token.start)?.kind ?? "")) return undefined;
    let inner = token;
    while (inner.parent?.parent?.parent) inner = inner.parent;
    if (!isGroup(inner.parent, "{")) return undefined;
    while (inner.previous && !isMark(inner.previous, ",")) inner = inner.previous;
    const [name, ...rest] = expressionFrom(inner).filter(({ text }) => !/^(?:async|function|:)$/.test(text));
    const [head] = rest;
    return name && head && { name: name.text, parameters: isGroup(head, "(") ? itemsOf(head) : [[head]] };
  }

  private parametersOf({ nameStart, body, end }: OutlineSymbol): Token[][] {
    let token = this.tokens[countBefore(this.tokens, ({ start }) => start < nameStart)];
    for (; token && token.start < (body?.start ?? end); token = token.next) {
      if (isGroup(token, "(")) return itemsOf(token).filter((item) => !/^(?:self|cls)$/.test(item.at(-1)?.text ?? ""));
      if (isMark(token.next, "=>")) return [[token]];
    }
    return [];
  }

  private readonly usesByStart = once(() => new Map(this.uses.map((use) => [use.start, use])));

  private readonly allByName = once(() => groupBy(this.bindings(), ({ target }) => target.text));

  private readonly bindingsByName = once(() =>
    groupBy(
      this.bindings().filter(({ target, isProperty }) => !isProperty && !receiverOf(target)),
      ({ target }) => target.text,
    ),
  );
}

/** The name on the left of `=`: before its type, if it has one, and the first of `value, err`. */
function assigned(mark: Token): Token | undefined {
  const last = mark.previous;
  if (/^(?:err|_|ok)$/.test(last?.text ?? "") && isMark(last?.previous, ",")) return last?.previous?.previous;
  for (let token = last, steps = 0; token && steps < 8 && !token.startsLine; token = token.previous, steps++) {
    if (isMark(token, ":")) return token.previous;
    if (isMark(token, ",", ";", "=")) break;
  }
  return last;
}

function propertyBefore({ parent, previous }: Token): Token | undefined {
  return isGroup(parent, "{") ? previous : undefined;
}
