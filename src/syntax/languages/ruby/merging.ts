import type { Node } from "web-tree-sitter";
import { type Entry, type EntryTraits, type Fault, type MergeRules, named } from "../../merge-rules.ts";
import { codeChildren, fieldText, type ListShape, mergeRulesOf, spanOf } from "../../merge-tables.ts";
import type { Span } from "../../outline.ts";
import { heredocEnds } from "./heredocs.ts";
import { SECTION } from "./idioms.ts";
import { scan } from "./scan.ts";

const rules = mergeRulesOf({
  lists: {
    class: bodyOf,
    module: bodyOf,
    singleton_class: bodyOf,
    method: bodyOf,
    singleton_method: bodyOf,
    do_block: bodyOf,
    hash: (node) => (node.descendantsOfType("heredoc_beginning").length > 0 ? undefined : { separator: "," }),
    argument_list: (node) =>
      isAttributeList(node.parent) ? { separator: ",", traits: ({ text }) => named(text) } : undefined,
  },
  entries: {
    call: callOf,
    method: (node) => named(fieldText(node, "name")),
    singleton_method: (node) => named(`${fieldText(node, "object")}.${fieldText(node, "name")}`),
    singleton_class: () => ({ role: "declaration", key: "class << self", declares: [] }),
    // Either may be opened again.
    class: () => ({ declares: [] }),
    module: () => ({ declares: [] }),
    identifier: ({ text }) => (SECTION.test(text) ? { key: text } : {}),
    pair: (node) => named(fieldText(node, "key").replace(/^:/, "")),
  },
  faults: (root) => root.descendantsOfType("body_statement").flatMap(sectionsIn),
  lexicon: {
    literals(text): { strings: Span[]; prose: Span[] } {
      const found = scan(text);
      return { strings: found.strings, prose: found.comments };
    },
    keywords:
      /^(and|begin|break|case|def|do|else|elsif|end|false|if|next|nil|not|or|return|self|true|unless|when|while)$/,
  },
  contracts: {
    isHoisted: () => false,
    primitives: {},
    containers: [],
    builtInMethods: /^(?:to_s|inspect|hash|eql\?|==)$/,
  },
});

export const merging: MergeRules<Node> = {
  ...rules,
  entries: (root, text) => withHeredocs(rules.entries(root, text), heredocEnds(root, text)),
};

function withHeredocs(entries: readonly Entry[], endOf: (statement: Span) => number): Entry[] {
  return entries.map((entry) => ({
    ...entry,
    end: endOf(entry),
    lists: () => entry.lists().map((list) => ({ ...list, entries: withHeredocs(list.entries, endOf) })),
  }));
}

function bodyOf(block: Node): ListShape | undefined {
  const [body, closer] = [block.childForFieldName("body"), block.lastChild];
  if (closer?.type !== "end" || closer.startPosition.row === block.startPosition.row) return undefined;
  const head = block.children.findLast((child) => !child.isExtra && child.endIndex <= (body ?? closer).startIndex);
  return head && { children: codeChildren(body), span: { start: head.endIndex, end: closer.startIndex } };
}

function isAttributeList(call: Node | null): boolean {
  return /^attr_(?:reader|writer|accessor)$/.test(fieldText(call, "method"));
}

function callOf(call: Node): EntryTraits {
  const verb = call.childForFieldName("receiver") ? "" : fieldText(call, "method");
  const first = call.childForFieldName("arguments")?.firstNamedChild;
  if (/^require(?:_relative)?$/.test(verb) && first?.type === "string" && call.parent?.type === "program") {
    return { role: "import", key: `${verb} ${first.text.slice(1, -1)}` };
  }
  if (isAttributeList(call))
    return { role: "declaration", declares: codeChildren(first?.parent).map(({ text }) => verb + text) };
  if (/^let!?$/.test(verb) && first) return verb === "let" ? named(`let ${first.text}`) : { key: `let ${first.text}` };
  return {};
}

/**
 * One side may add `private` above the place where the other adds a method. Every method is listed with its section,
 * so that one which ends up in a section that neither side gave it shows as new.
 */
function sectionsIn(body: Node): Fault[] {
  const members = codeChildren(body);
  const owner = fieldText(body.parent, "name") || fieldText(body.parent, "value");
  if (!owner) return [];
  let section = "public";
  return members.flatMap((member) => {
    if (member.type === "identifier" && SECTION.test(member.text)) section = member.text;
    const names = isAttributeList(member) ? codeChildren(member.childForFieldName("arguments")) : [];
    const own = member.type === "method" ? [fieldText(member, "name")] : names.map(({ text }) => text);
    return own.map((name) => ({ ...spanOf(member), message: `${name} would be ${section} in ${owner}` }));
  });
}
