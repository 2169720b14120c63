import type { Node } from "web-tree-sitter";
import {
  bindsResults,
  compact,
  declaratorNames,
  fieldsNamed,
  lexiconOf,
  numberTypes,
  overload,
} from "../../classes/merging.ts";
import {
  type Entry,
  type EntryList,
  type EntryTraits,
  type MergeRules,
  named,
  valueDeclared,
} from "../../merge-rules.ts";
import { codeChildren, fieldText, type ListShape, mergeRulesOf } from "../../merge-tables.ts";
import type { Span } from "../../outline.ts";
import { holds, spanAt } from "../../parsing/spans.ts";
import { directivesIn } from "./directives.ts";
import { scan } from "./scan.ts";

const childOf = (node: Node, type: string): Node | undefined => codeChildren(node).find((child) => child.type === type);

function nameOf(node: Node): string {
  const arity = childOf(node, "type_parameter_list")?.namedChildCount;
  const name = fieldText(node, "name") || fieldText(node, "operator") || fieldText(node, "type");
  return (childOf(node, "explicit_interface_specifier")?.text ?? "") + name + (arity ? `\`${arity}` : "");
}

function callable(node: Node): EntryTraits {
  const types = codeChildren(node.childForFieldName("parameters")).flatMap((each) => {
    if (each.type !== "parameter") return each.type === "identifier" ? [] : each.text;
    return (/\b(?:ref|out|in)\s/.test(each.text) ? "&" : "") + fieldText(each, "type");
  });
  return overload(node.type === "indexer_declaration" ? "this" : nameOf(node), types);
}

function fieldsOf(node: Node): EntryTraits {
  const traits = fieldsNamed(declaratorNames(childOf(node, "variable_declaration")));
  const attributes = node.parent?.parent && childOf(node.parent.parent, "attribute_list");
  return { ...traits, positional: attributes?.text.includes("StructLayout") };
}

/** Members that state their values may stand anywhere, but two new ones with the same value are a mistake. */
function enumMembers(list: Node): ListShape {
  const positional = codeChildren(list).some((member) => !member.childForFieldName("value"));
  const traits = (member: Node): EntryTraits => {
    const [name, value] = [fieldText(member, "name"), compact(fieldText(member, "value"))];
    return { ...named(name), declares: value ? [name, valueDeclared(value)] : [name] };
  };
  return { separator: ",", positional, traits };
}

function usingOf(node: Node): EntryTraits {
  const key = node.text.replace(/^using\s+|\s*;$/g, "");
  return { role: "import", key, declares: [fieldText(node, "name") || compact(key)] };
}

const byName = (node: Node): EntryTraits => named(nameOf(node));

const rules = mergeRulesOf({
  lists: { declaration_list: () => ({}), block: () => ({}), enum_member_declaration_list: enumMembers },
  entries: {
    using_directive: usingOf,
    file_scoped_namespace_declaration: () => ({ role: "import", key: "~namespace" }),
    namespace_declaration: (node) => ({ role: "declaration", key: `namespace ${fieldText(node, "name")}` }),
    class_declaration: byName,
    record_declaration: byName,
    struct_declaration: byName,
    interface_declaration: byName,
    property_declaration: byName,
    method_declaration: callable,
    constructor_declaration: callable,
    indexer_declaration: callable,
    operator_declaration: callable,
    conversion_operator_declaration: callable,
    field_declaration: fieldsOf,
    event_field_declaration: fieldsOf,
    local_declaration_statement: (node) => ({ declares: declaratorNames(childOf(node, "variable_declaration")) }),
  },
  lexicon: lexiconOf(scan),
  contracts: {
    isHoisted: () => true,
    // A partial type's other files see its private members.
    isPrivate: (head, { parent }, { text, outline }) =>
      /^(?:Class|Struct)$/.test(outline.symbols[parent]?.kind ?? "") &&
      !/\b(?:public|internal|protected)\b/.test(head) &&
      !/\bpartial\b/.test(text),
    primitives: {
      ...numberTypes("byte short int long float double"),
      decimal: ["a number", "byte", "short", "int", "long"],
      bool: ["a boolean"],
      string: ["a string", "a null"],
    },
    containers: [/^(.+)\[\]$/],
    bindsResults,
    builtInMethods: /^(ToString|Equals|GetHashCode|Finalize)$/,
  },
});

/** Makes entries of the directives in a list, which would otherwise travel with the next member as its comment. */
function withDirectives(entries: readonly Entry[], directives: readonly Span[]): Entry[] {
  const within = (list: EntryList): EntryList => {
    const inside = directives.filter((directive) => holds(list, directive));
    return inside.length > 0 ? { ...list, entries: withDirectives(list.entries, inside) } : list;
  };
  const loose = directives.filter(({ start }) => !spanAt(entries, start));
  return [
    ...entries.map((entry) => ({ ...entry, lists: () => entry.lists().map(within) })),
    ...loose.map(({ start, end }): Entry => ({ start, end, role: "statement", declares: [], lists: () => [] })),
  ].sort((left, right) => left.start - right.start);
}

export const merging: MergeRules<Node> = {
  ...rules,
  entries: (root, text) => withDirectives(rules.entries(root, text), directivesIn(text, scan(text))),
};
