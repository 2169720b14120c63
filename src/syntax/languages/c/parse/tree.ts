// Puts back into the tree what the grammar was spared, so that each item's span is all of its text.
import type { PlainNode } from "../../../facts/plain-tree.ts";
import type { Span } from "../../../outline.ts";
import { countLineBreaks, skipSpace } from "../../../parsing/lines.ts";
import { countBefore, holds, textIn } from "../../../parsing/spans.ts";
import { looksLikeAttribute } from "../words.ts";
import type { Directive } from "./directives.ts";

export interface SourceTree {
  /** Among the children of its lists are nodes of the types `directive` and `loose`. */
  root: PlainNode;
  /** The whole file, from `plainCode`. */
  code: string;
  isCpp: boolean;
  directives: Directive[];
  /** In text order, and disjoint. */
  loose: Span[];
  /** The macro with its arguments, for each function that is really a block that a macro opens; by its start. */
  heads: ReadonlyMap<number, Span>;
}

export const HOLDS_DECLARATIONS = /^(?:translation_unit|(?:field_)?declaration_list)$/;
const HOLDS_ITEMS =
  /^(?:translation_unit|(?:field_)?declaration_list|compound_statement|(?:enumerator|initializer)_list)$/;

function disjoint(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.toSorted((left, right) => left.start - right.start)) {
    const last = joined.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else joined.push({ ...span });
  }
  return joined;
}

/** The grammars leave the semicolon of `struct A {};` and the colon of `public:` outside the node. */
function takeInEnds(code: string, root: PlainNode): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const isList = HOLDS_ITEMS.test(node.type);
    for (const child of node.children) {
      const next = isList && child.type.endsWith("_specifier") ? skipSpace(code, child.end) : -1;
      if (code[next] === ";" || code[next] === ":") child.end = next + 1;
      if (child.children.length > 0) pending.push(child);
    }
  }
}

function qualifies(text: string, macro: Span, item: PlainNode): boolean {
  const gap = text.slice(macro.end, item.start);
  if (item.type === "directive" || item.type === "loose" || !/^(?:\s|\/\*[^*]*\*\/)*$/.test(gap)) return false;
  const breaks = countLineBreaks(gap);
  const code = textIn(text, macro);
  return !code.endsWith(";") && (breaks === 0 || (breaks === 1 && looksLikeAttribute(/^\w*/.exec(code)?.[0] ?? "")));
}

function graft(text: string, root: PlainNode, extra: PlainNode): void {
  let parent = root;
  let at = 0;
  for (let inner: PlainNode | undefined = root; inner && holds(inner, extra); inner = parent.children[at - 1]) {
    parent = inner;
    at = countBefore(parent.children, ({ start }) => start <= extra.start);
  }
  const [previous, next] = [parent.children[at - 1], parent.children[at]];
  if (!HOLDS_ITEMS.test(parent.type) || (previous?.end ?? 0) > extra.start || (next?.start ?? extra.end) < extra.end)
    return;
  if (extra.type === "loose" && next && HOLDS_DECLARATIONS.test(parent.type) && qualifies(text, extra, next)) {
    next.start = extra.start;
  } else parent.children.splice(at, 0, extra);
}

/** A branch that was set aside may hold directives, which then cut it in pieces. */
function around(span: Span, directives: readonly Directive[], code: string): Span[] {
  const first = countBefore(directives, ({ start }) => start < span.start);
  const inner = directives.slice(
    first,
    countBefore(directives, ({ start }) => start < span.end),
  );
  return [span.start, ...inner.map(({ end }) => end)].flatMap((from, at) => {
    const piece = code.slice(from, inner[at]?.start ?? span.end);
    return piece.trim() === "" ? [] : { start: skipSpace(code, from), end: from + piece.trimEnd().length };
  });
}

export function completed(text: string, tree: SourceTree): SourceTree {
  const { root, code, directives } = tree;
  const loose = disjoint(tree.loose).flatMap((span) => around(span, directives, code));
  const nodeOf = (type: string, { start, end }: Span): PlainNode => ({
    type,
    field: undefined,
    start,
    end,
    children: [],
  });
  Object.assign(root, { start: 0, end: Math.max(root.end, text.length) });
  takeInEnds(code, root);
  for (const directive of directives) graft(text, root, nodeOf("directive", directive));
  // From the last, so that a row of macros can all join the declaration that they lead.
  for (const span of loose.toReversed()) graft(text, root, nodeOf("loose", span));
  return { ...tree, loose };
}
