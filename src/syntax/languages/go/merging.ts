import type { Node } from "web-tree-sitter";
import { type EntryTraits, type Fault, named } from "../../merge-rules.ts";
import { codeChildren, fieldText, type ListShape, mergeRulesOf, spanOf } from "../../merge-tables.ts";
import { contracts } from "./merge-contracts.ts";
import { scan } from "./scan.ts";

const DECLARATIONS = ["const_declaration", "var_declaration", "type_declaration"];

export const merging = mergeRulesOf({
  lists: {
    import_declaration: (node) => (node.lastChild?.type === "import_spec" ? {} : undefined),
    import_spec_list: () => ({}),
    const_declaration: (node) => (isGroup(node) ? constantsOf(node) : undefined),
    type_declaration: (node) => (isGroup(node) ? {} : undefined),
    var_spec_list: () => ({}),
    field_declaration_list: (node) => (isBuiltByPosition(node) ? { positional: true } : {}),
    interface_type: () => ({}),
    literal_value: () => ({ separator: "," }),
    block: (node) => ({ children: codeChildren(node).flatMap(statementsOf) }),
    expression_switch_statement: casesOf,
  },
  entries: {
    package_clause: () => ({ role: "header", key: "package" }),
    import_declaration: (node) => ({
      role: "import",
      key: "import",
      unites: true,
      declares: node.descendantsOfType("import_spec").map(importedName),
    }),
    import_spec: (node) => ({ role: "import", key: node.text, declares: [importedName(node)] }),
    function_declaration: (node) => {
      const name = fieldText(node, "name");
      // These may repeat, and `init` functions run in file order.
      return name === "init" ? { role: "statement", declares: [] } : name === "_" ? { declares: [] } : {};
    },
    ...Object.fromEntries(DECLARATIONS.map((type) => [type, declarationOf])),
    const_spec: specOf,
    var_spec: specOf,
    type_spec: specOf,
    type_alias: specOf,
    field_declaration: specOf,
    method_elem: specOf,
    type_elem: specOf,
    keyed_element: (node) => named(fieldText(node, "key")),
    short_var_declaration: (node) => {
      // With several names on the left, `:=` may repeat some of them.
      const names = fieldText(node, "left");
      return { declares: names.includes(",") ? [] : [names] };
    },
  },
  faults: (root, text) => [...unusedImports(root, text), ...miscountedLiterals(root)],
  lexicon: {
    literals: (text) => {
      const { strings, comments } = scan(text);
      return { strings, prose: comments };
    },
    keywords: /^(break|case|continue|defer|else|false|for|func|go|if|nil|range|return|switch|true|var)$/,
  },
  contracts,
});

function isGroup(node: Node): boolean {
  return node.lastChild?.type === ")";
}

function statementsOf(node: Node): Node[] {
  return node.type === "statement_list" ? codeChildren(node) : [node];
}

function namesOf(spec: Node): string[] {
  const names = spec.childrenForFieldName("name").flatMap((name) => (name.isNamed ? [name.text] : []));
  return names.length > 0 ? names : [fieldText(spec, "type") || spec.text];
}

function specOf(spec: Node): EntryTraits {
  const names = namesOf(spec);
  return { role: "declaration", key: names.join(), declares: names.filter((name) => name !== "_") };
}

function declarationOf(node: Node): EntryTraits {
  const specs = codeChildren(node).flatMap((child) => (child.type === "var_spec_list" ? codeChildren(child) : [child]));
  const declares = specs.flatMap(namesOf).filter((name) => name !== "_");
  return { role: node.parent?.type === "source_file" ? "declaration" : "statement", declares };
}

function constantsOf(group: Node): ListShape {
  const counts = (spec: Node): boolean => /^$|\biota\b/.test(fieldText(spec, "value"));
  return { positional: codeChildren(group).some(counts) };
}

/** The cases of a switch on a value exclude each other, unless one falls through. */
function casesOf(node: Node): ListShape | undefined {
  if (!node.childForFieldName("value") || node.descendantsOfType("fallthrough_statement").length > 0) return undefined;
  return {
    children: node.namedChildren.filter(({ type }) => type.endsWith("_case")),
    traits: (child) => {
      const values = codeChildren(child.childForFieldName("value")).map(({ text }) => text);
      return { role: "declaration", key: values.join(), declares: values.length > 0 ? values : ["default"] };
    },
  };
}

/** The package's name where the import shows it, and otherwise the import itself. */
function importedName(spec: Node): string {
  const name = fieldText(spec, "name") || /^"(?:[a-z\d]+\/)*([a-z]\w*)(?<!\/v\d+)"$/.exec(fieldText(spec, "path"))?.[1];
  return name && name !== "_" && name !== "." ? name : spec.text;
}

/** Each side may remove one of a package's last two uses. */
function unusedImports(root: Node, text: string): Fault[] {
  return root.namedChildren
    .filter(({ type }) => type === "import_declaration")
    .flatMap((declaration) => declaration.descendantsOfType("import_spec"))
    .filter((spec) => /^\w+$/.test(importedName(spec)) && !new RegExp(`\\b${importedName(spec)}\\.`).test(text))
    .map((spec) => ({ ...spanOf(spec), message: `${spec.text} is imported and not used` }));
}

/** The literals such as `Point{1, 2}` and `[]Point{{1, 2}}`, each with the text of its type. */
function unkeyedLiterals(root: Node): { type: string; literal: Node }[] {
  return root.descendantsOfType("composite_literal").flatMap((composite) => {
    const [type, body] = [composite.childForFieldName("type"), composite.childForFieldName("body")];
    const element = type?.childForFieldName("element") ?? type?.childForFieldName("value");
    const literals = element
      ? codeChildren(body).map((child) => (child.childForFieldName("value") ?? child).firstNamedChild)
      : [body];
    return literals.flatMap((literal) =>
      literal?.type === "literal_value" && codeChildren(literal)[0]?.type === "literal_element"
        ? [{ type: (element ?? type)?.text.replace(/^\*/, "") ?? "", literal }]
        : [],
    );
  });
}

function typeTextOf(fields: Node): string {
  const struct = fields.parent;
  return struct?.parent?.type === "type_spec" ? fieldText(struct.parent, "name") : (struct?.text ?? "");
}

function isBuiltByPosition(fields: Node): boolean {
  const name = typeTextOf(fields);
  return unkeyedLiterals(fields.tree.rootNode).some(({ type }) => type === name);
}

function miscountedLiterals(root: Node): Fault[] {
  const structs = root.descendantsOfType("field_declaration_list");
  if (structs.length === 0) return [];
  const fieldsByType = new Map(structs.map((fields) => [typeTextOf(fields), fields]));
  return unkeyedLiterals(root).flatMap(({ type, literal }) => {
    const fields = fieldsByType.get(type);
    if (!fields || codeChildren(fields).flatMap(namesOf).length === codeChildren(literal).length) return [];
    return [{ ...spanOf(literal), message: "a struct literal without keys has the wrong number of values" }];
  });
}
