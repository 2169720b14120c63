import type { Node } from "web-tree-sitter";
import { type ContractRules, type Entry, type EntryTraits, type MergeRules, named } from "../../merge-rules.ts";
import { fieldText, mergeRulesOf } from "../../merge-tables.ts";
import { imports } from "./import-edits.ts";
import { attributesOf, conditionOf, faultsIn } from "./merge-faults.ts";
import { scan } from "./scan.ts";

const ATTRIBUTE = "#[]";
const NUMBERS = "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64".split(" ");

const contracts: ContractRules = {
  isHoisted: () => true,
  // What is private to a module is seen by the modules inside it.
  isPrivate: (head, _symbol, { path }, user) =>
    !/\b(?:pub|macro_rules)\b/.test(head) &&
    !user.startsWith(path.replace(/(?<=^|\/)(?:mod|lib|main)\.rs$/, "").replace(/\.rs$/, "/")),
  isHiddenAbove: ({ codeStart }, text) => text.startsWith("macro_rules!", codeStart),
  primitives: {
    ...Object.fromEntries(NUMBERS.map((name) => [name, ["a number"]])),
    "&str": ["a string"],
    String: [],
    bool: ["a boolean"],
  },
  containers: [/^Vec<(.+)>$/, /^Option<(.+)>$/, /^(?:\w+::)?Result<([^,]+).*>$/],
  // A call that is a statement of its own throws its result away.
  bindsResults: (lineStart) => !/^[\w.:]*$/.test(lineStart),
};

const rules = mergeRulesOf({
  lists: {
    declaration_list: () => ({}),
    block: () => ({}),
    use_list: () => ({ separator: ",", traits: importsOf }),
    field_declaration_list: (node) => ({ separator: ",", positional: hasOrderedFields(node) }),
    // A variant's place is its discriminant, and its rank where the enum is compared.
    enum_variant_list: () => ({ separator: ",", positional: true }),
    field_initializer_list: (node) =>
      node.descendantsOfType(SIDE_EFFECTS).length > 1 ? undefined : { separator: "," },
  },
  entries: {
    attribute_item: () => ({ key: ATTRIBUTE }),
    inner_attribute_item: (node) => ({ role: "header", key: node.text }),
    use_declaration: useOf,
    extern_crate_declaration: (node) => ({ role: "import", key: node.text }),
    mod_item: (node) => ({ ...itemOf(node, "type"), role: seesOrder(node) ? "statement" : roleOf(node) }),
    impl_item: implOf,
    function_item: (node) => itemOf(node, "value"),
    const_item: (node) => itemOf(node, "value"),
    static_item: (node) => itemOf(node, "value"),
    ...Object.fromEntries(
      ["struct", "enum", "union", "trait", "type"].map((kind) => [`${kind}_item`, (node) => itemOf(node, "type")]),
    ),
    field_declaration: (node) => named(fieldText(node, "name")),
    enum_variant: (node) => named(fieldText(node, "name")),
    field_initializer: (node) => named(fieldText(node, "field")),
    shorthand_field_initializer: (node) => named(node.text),
  },
  faults: faultsIn,
  lexicon: {
    literals(text) {
      const found = scan(text);
      return { strings: found.strings, prose: found.comments };
    },
    keywords: /^(as|break|continue|else|false|fn|for|if|in|let|loop|match|mut|pub|return|self|true|while)$/,
  },
  contracts,
});

const SIDE_EFFECTS = ["try_expression", "await_expression"];

export const merging: MergeRules<Node> = {
  ...rules,
  entries: (root, text) => withAttributes(rules.entries(root, text)),
};

/** Joins each attribute to the entry below it, from which it must never be parted. */
function withAttributes(entries: readonly Entry[]): Entry[] {
  const joined: Entry[] = [];
  let start: number | undefined;
  for (const entry of entries) {
    start ??= entry.start;
    if (entry.key === ATTRIBUTE) continue;
    const lists: Entry["lists"] = () =>
      entry.lists().map((list) => ({ ...list, entries: withAttributes(list.entries) }));
    joined.push({ ...entry, start, lists });
    start = undefined;
  }
  return joined;
}

/** A `mod` line is listed with the imports. */
function roleOf(item: Node): EntryTraits["role"] {
  return item.type === "mod_item" && !item.childForFieldName("body") ? "import" : "declaration";
}

function itemOf(item: Node, space: "type" | "value"): EntryTraits {
  const name = fieldText(item, "name");
  // A module may share its name with a function.
  const declared = (item.type === "mod_item" ? `mod ${name}` : name) + conditionOf(item);
  const isSymbol = roleOf(item) === "declaration" && item.parent?.type !== "block";
  return {
    role: "declaration",
    declares: name === "_" ? [] : [declared],
    ...(!isSymbol && { key: `${space} ${name}` }),
  };
}

function seesOrder(module: Node): boolean {
  return attributesOf(module).includes("macro_use");
}

/** Blocks for one type may differ in their bounds and conditions, and a member must stay in its own. */
function implOf(block: Node): EntryTraits {
  const header = block.text.slice(
    0,
    (block.childForFieldName("body")?.startIndex ?? block.endIndex) - block.startIndex,
  );
  const identity = header.replace(/\s+/g, " ").trim() + conditionOf(block);
  return { key: identity, declares: block.childForFieldName("trait") ? [identity] : [] };
}

function boundNames(tree: string): string[] {
  const names = imports
    .entriesOf(tree.replace(/\/\/.*/g, ""))
    .map(({ module, name, alias }) => alias ?? name ?? module);
  return names.filter((name) => name !== "*" && name !== "_");
}

function importsOf(branch: Node): EntryTraits {
  const isList = branch.type === "scoped_use_list";
  const key = isList ? `${fieldText(branch, "path")}::{}` : branch.text;
  return { role: "import", key, unites: isList, declares: boundNames(branch.text) };
}

function useOf(statement: Node): EntryTraits {
  const tree = statement.childForFieldName("argument") ?? statement;
  const { key, unites, declares = [] } = importsOf(tree);
  const lead = attributesOf(statement) + statement.text.slice(0, tree.startIndex - statement.startIndex);
  return { role: "import", key: lead + key, unites, declares: declares.map((name) => name + conditionOf(statement)) };
}

/** Whether the order of the fields decides the layout, the comparison or the encoding. */
function hasOrderedFields(fields: Node): boolean {
  const item = fields.parent?.type === "enum_variant" ? fields.parent.parent?.parent : fields.parent;
  return /\b(?:repr|PartialOrd|Ord|Encode|Decode|Borsh\w+)\b/.test(attributesOf(item ?? null));
}
