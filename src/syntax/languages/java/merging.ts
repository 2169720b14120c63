import type { Node } from "web-tree-sitter";
import {
  bindsResults,
  compact,
  declaratorNames,
  fieldsNamed,
  lexiconOf,
  NAME_SET,
  numberTypes,
  overload,
} from "../../classes/merging.ts";
import { type EntryTraits, named } from "../../merge-rules.ts";
import { codeChildren, fieldText, type ListShape, mergeRulesOf } from "../../merge-tables.ts";
import { scan } from "./scan.ts";

/** Overloads that differ only in type arguments clash, since those are erased. */
function erasedType(parameter: Node): string {
  const type = fieldText(parameter, "type") || `${codeChildren(parameter).at(-2)?.text}[]`;
  return type.replace(/<.*>/s, "") + fieldText(parameter, "dimensions");
}

function callable(node: Node): EntryTraits {
  return overload(fieldText(node, "name"), codeChildren(node.childForFieldName("parameters")).map(erasedType));
}

function importOf(node: Node): EntryTraits {
  const key = node.text.replace(/^import\s+|\s*;$/g, "");
  const isOneType = !/^static\s|\*$/.test(key);
  return { role: "import", key, declares: [isOneType ? key.slice(key.lastIndexOf(".") + 1) : compact(key)] };
}

/** Lombok makes a constructor whose parameters are the fields, in their order. */
function isConstructedInOrder(field: Node): boolean {
  const modifiers = field.parent?.parent?.firstNamedChild;
  return (
    modifiers?.type === "modifiers" &&
    /@(?:lombok\.)?(?:(?:All|Required)ArgsConstructor|Value|Data)\b/.test(modifiers.text)
  );
}

/** An enum's constants, whose order gives their ordinals, and then its members. */
function enumLists(body: Node): ListShape[] {
  const children = codeChildren(body).filter(({ type }) => type === "enum_constant");
  const rest = codeChildren(body).find(({ type }) => type === "enum_body_declarations");
  const end = body.endIndex - 1;
  const span = { start: body.startIndex + 1, end: rest?.startIndex ?? end };
  const constants: ListShape = { separator: ",", positional: true, children, span };
  return rest ? [constants, { children: codeChildren(rest), span: { start: rest.startIndex + 1, end } }] : [constants];
}

export const merging = mergeRulesOf({
  lists: {
    class_body: () => ({}),
    interface_body: () => ({}),
    annotation_type_body: () => ({}),
    enum_body: enumLists,
    block: () => ({}),
    constructor_body: () => ({}),
    type_list: () => NAME_SET,
  },
  entries: {
    package_declaration: () => ({ role: "header", key: "package" }),
    import_declaration: importOf,
    method_declaration: callable,
    constructor_declaration: callable,
    field_declaration: (node) => ({ ...fieldsNamed(declaratorNames(node)), positional: isConstructedInOrder(node) }),
    constant_declaration: (node) => fieldsNamed(declaratorNames(node)),
    enum_constant: (node) => named(fieldText(node, "name")),
    local_variable_declaration: (node) => ({ declares: declaratorNames(node) }),
  },
  lexicon: lexiconOf(scan),
  contracts: {
    isHoisted: () => true,
    isPrivate: (head) => /\bprivate\b/.test(head),
    primitives: {
      ...numberTypes("byte short int long float double"),
      boolean: ["a boolean"],
      String: ["a string", "a null"],
    },
    containers: [/^(.+)\[\]$/],
    bindsResults,
    builtInMethods: /^(toString|equals|hashCode|clone|finalize)$/,
  },
});
