import type { Node } from "web-tree-sitter";
import { bindsResults, compact, fieldsNamed, lexiconOf, NAME_SET } from "../../classes/merging.ts";
import { type Entry, type EntryTraits, type MergeRules, named } from "../../merge-rules.ts";
import { codeChildren, fieldText, mergeRulesOf } from "../../merge-tables.ts";
import { markupIn, scan } from "./scan.ts";
import { itemsIn } from "./use-statements.ts";

/** The names of functions and classes are the same in any case. */
function caseless(node: Node): EntryTraits {
  const name = fieldText(node, "name");
  const brackets = /^(?:function|method)_/.test(node.type) ? "()" : "";
  return { ...named(name), declares: [name.toLowerCase() + brackets] };
}

function useOf({ text }: Node): EntryTraits {
  const declares = itemsIn(text).map(({ module, alias, form = "" }) =>
    `${form} ${alias ?? module.slice(module.lastIndexOf("\\") + 1)}`.trim(),
  );
  const group = /^use\s+([^{]*)\{/.exec(text)?.[1];
  return { role: "import", key: group ?? text.replace(/^use\s+|;$/g, ""), unites: group !== undefined, declares };
}

function namesOf(node: Node, type: string): string[] {
  return codeChildren(node).flatMap((child) => (child.type === type ? (child.firstNamedChild?.text ?? []) : []));
}

/** `cases()` gives the cases in order, so only those that state their values may go anywhere. */
function caseOf(node: Node): EntryTraits {
  const [name, value] = [fieldText(node, "name"), fieldText(node, "value")];
  return value ? { ...named(name), declares: [name, `the value ${value}`] } : { ...named(name), role: "statement" };
}

function elementOf(element: Node): EntryTraits {
  const [key, value] = codeChildren(element);
  return key && value ? named(key.text.replaceAll('"', "'")) : {};
}

const rules = mergeRulesOf({
  lists: {
    declaration_list: () => ({}),
    enum_declaration_list: () => ({}),
    compound_statement: () => ({}),
    namespace_use_group: () => NAME_SET,
    class_interface_clause: () => NAME_SET,
    array_creation_expression: () => ({ separator: ",", traits: elementOf }),
  },
  entries: {
    declare_statement: () => ({ role: "header" }),
    namespace_definition: (node) => ({
      role: node.childForFieldName("body") ? "declaration" : "header",
      key: `namespace ${fieldText(node, "name")}`,
    }),
    namespace_use_declaration: useOf,
    use_declaration: ({ text }) => ({ role: "import", key: compact(text), declares: [compact(text)] }),
    function_definition: caseless,
    method_declaration: caseless,
    class_declaration: caseless,
    const_declaration: (node) => fieldsNamed(namesOf(node, "const_element")),
    property_declaration: (node) => fieldsNamed(namesOf(node, "property_element")),
    enum_case: caseOf,
  },
  lexicon: lexiconOf(scan),
  contracts: {
    isHoisted: ({ kind, parent }) => kind !== "Constant" || parent >= 0,
    isPrivate: (head) => /\bprivate\b/i.test(head),
    primitives: {
      int: ["a number"],
      float: ["a number", "int"],
      string: ["a string"],
      bool: ["a boolean"],
      array: [],
      null: ["a null"],
    },
    containers: [],
    bindsResults,
    builtInMethods: /^__/,
  },
});

function entries(root: Node, text: string): Entry[] {
  const markup = markupIn(text, scan(text));
  const [head] = markup;
  // In a template the code is placed by the markup around it, so the file is one statement and merges by lines.
  const isTemplate = markup.some(({ start, end }) => start > 0 && text.slice(start, end).trim() !== "?>");
  if (isTemplate) return [{ start: 0, end: text.length, declares: [], lists: () => [] }];
  const own = rules.entries(root, text);
  return head?.start === 0 ? [{ ...head, role: "header", key: "<?php", declares: [], lists: () => [] }, ...own] : own;
}

export const merging: MergeRules<Node> = { ...rules, entries };
