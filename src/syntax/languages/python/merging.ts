import type { Node } from "web-tree-sitter";
import { type EntryTraits, type Fault, named } from "../../merge-rules.ts";
import { codeChildren, fieldText, type ListShape, mergeRulesOf, spanOf } from "../../merge-tables.ts";
import type { Span } from "../../outline.ts";
import { results } from "./merge-results.ts";
import { isDocString, scan } from "./scan.ts";

export const merging = mergeRulesOf({
  lists: {
    block: blockOf,
    import_from_statement: importedNames,
    future_import_statement: importedNames,
    dictionary: () => ({ separator: "," }),
    argument_list: () => ({ separator: "," }),
    set: setOf,
    list: (node) => (isExportList(node) ? setOf() : undefined),
    tuple: (node) => (isExportList(node) ? setOf() : undefined),
  },
  entries: {
    future_import_statement: (node) => ({ ...importOf(node), role: "header" }),
    import_from_statement: importOf,
    import_statement: (node) => ({ role: "import", key: node.text, declares: boundNames(node) }),
    function_definition: definitionOf,
    class_definition: definitionOf,
    decorated_definition: definitionOf,
    expression_statement: statementOf,
    pair: (node) => named(unquoted(fieldText(node, "key"))),
    keyword_argument: (node) => named(fieldText(node, "name")),
  },
  faults: (root) => [
    ...lateFutureImports(root),
    ...root.descendantsOfType(["class_definition", "function_definition"]).flatMap(definitionFaults),
  ],
  lexicon: {
    literals: literalsOf,
    keywords: /^(False|None|True|and|as|elif|else|for|if|in|is|not|or|pass|raise|return|with)$/,
    hasTwoQuotes: true,
    indents: true,
  },
  contracts: {
    isHoisted: () => false,
    results,
    builtInMethods: /^__\w+__$/,
    primitives: {
      str: ["a string"],
      bytes: ["a string"],
      bool: ["a boolean"],
      int: ["a number", "a boolean", "bool"],
      float: ["a number", "a boolean", "bool", "int"],
      None: ["a null"],
    },
    containers: [/^[lL]ist(?:\[(.+)\])?$/, /^[sS]et(?:\[(.+)\])?$/, /^[dD]ict(?:\[.+\])?$/, /^[tT]uple(?:\[.+\])?$/],
  },
});

function literalsOf(text: string): { strings: Span[]; prose: Span[] } {
  const { strings, comments, lines } = scan(text);
  const docs = lines.filter(isDocString);
  const isDoc = ({ start, end }: Span): boolean => docs.some((line) => line.start <= start && end <= line.end);
  return { strings: strings.filter((span) => !isDoc(span)), prose: [...comments, ...strings.filter(isDoc)] };
}

function unquoted(text: string): string {
  return text.replace(/^(["'])(.*)\1$/, '"$2"');
}

function blockOf(block: Node): ListShape {
  // The grammar leaves the comments above a block's first statement outside the block.
  const colon = block.parent?.children.findLast(({ type, endIndex }) => type === ":" && endIndex <= block.startIndex);
  return { span: { start: colon?.endIndex ?? block.startIndex, end: block.endIndex } };
}

function setOf(): ListShape {
  return { separator: ",", traits: ({ text }) => ({ ...named(unquoted(text)), role: "import" }) };
}

function isExportList(node: Node): boolean {
  return fieldText(node.parent, "left") === "__all__";
}

function importedNames(statement: Node): ListShape | undefined {
  const children = statement.childrenForFieldName("name").filter((child) => child.isNamed);
  return children.length > 0 ? { ...setOf(), children } : undefined;
}

function boundNames(statement: Node): string[] {
  const names = statement.childrenForFieldName("name").filter((child) => child.isNamed);
  return names.map((name) => fieldText(name, "alias") || name.text);
}

function importOf(statement: Node): EntryTraits {
  const declares = boundNames(statement);
  // Of two `import *`, the later wins wherever they share a name.
  if (declares.length === 0) return { role: "statement", key: statement.text };
  return { role: "import", key: `from ${fieldText(statement, "module_name")}`, declares, unites: true };
}

function definitionOf(node: Node): EntryTraits {
  const name = fieldText(node.childForFieldName("definition") ?? node, "name");
  const decorators = codeChildren(node).flatMap(({ type, text }) => (type === "decorator" ? [text] : []));
  const accessor = decorators.find((decorator) => decorator.startsWith(`@${name}.`));
  if (accessor) return named(accessor.slice(1));
  // Overloads are tried in order.
  if (decorators.some((decorator) => /\boverload$/.test(decorator))) {
    return { role: "statement", key: name, declares: [] };
  }
  return name === "_" ? { ...named(name), declares: [] } : named(name);
}

function statementOf(statement: Node): EntryTraits {
  const expression = statement.firstNamedChild;
  if (expression?.type === "string" && codeChildren(statement.parent)[0]?.id === statement.id) {
    return { role: "header", key: "docstring", declares: ["the docstring"] };
  }
  const target = expression?.type === "assignment" ? expression.childForFieldName("left") : undefined;
  const owner = statement.parent?.parent;
  if (target?.type !== "identifier" || (owner && owner.type !== "class_definition")) return {};
  if (!owner) return named(target.text);
  const value = fieldText(expression, "right");
  if (isEnum(owner) && !/\bauto\(/.test(value)) return { ...named(target.text), declares: [target.text, value] };
  const positional = isEnum(owner) || (isRecord(owner) && isField(statement));
  return { ...named(target.text), positional };
}

function isEnum(definition: Node): boolean {
  return /(Enum|Flag)\b/.test(fieldText(definition, "superclasses"));
}

/** Whether a class takes its annotated fields as positional arguments. */
function isRecord(definition: Node): boolean {
  const decorators = definition.parent?.type === "decorated_definition" ? codeChildren(definition.parent) : [];
  const marks = decorators.flatMap(({ type, text }) => (type === "decorator" ? [text] : [])).join();
  if (/kw_only\s*=\s*True/.test(marks)) return false;
  return (
    /\b(dataclass|define|frozen|mutable|attrs?)\b/.test(marks) ||
    /\b(NamedTuple|Struct)\b/.test(fieldText(definition, "superclasses"))
  );
}

function isField(statement: Node): boolean {
  const type = statement.type === "expression_statement" ? fieldText(statement.firstNamedChild, "type") : "";
  return type !== "" && !/\bClassVar\b/.test(type);
}

function lateFutureImports(root: Node): Fault[] {
  const statements = codeChildren(root);
  const isFuture = (node: Node): boolean => node.type === "future_import_statement";
  const firstOther = statements.findIndex((node, at) => !isFuture(node) && (at > 0 || !/^\w*["']/.test(node.text)));
  return (firstOther < 0 ? [] : statements.slice(firstOther))
    .filter(isFuture)
    .map((node) => ({ ...spanOf(node), message: "a __future__ import is not first" }));
}

function definitionFaults(definition: Node): Fault[] {
  const body = definition.childForFieldName("body");
  const fault = (problem: string): Fault[] => [
    { ...spanOf(definition), message: `${fieldText(definition, "name")} ${problem}` },
  ];
  if (!body || body.startIndex === body.endIndex) return fault("has an empty body");
  if (definition.type === "class_definition") {
    const fields = isRecord(definition) ? codeChildren(body).filter(isField) : [];
    const defaults = fields.map((field) => fieldText(field.firstNamedChild, "right") !== "");
    return hasRequiredAfterDefault(defaults) ? fault("has a required field after one with a default") : [];
  }
  if (definition.firstChild?.type !== "async" && awaitsIn(body)) return fault("awaits, and is not async");
  // Reading every parameter of every function is slow, and two edits to a list on one line conflict anyway.
  const list = definition.childForFieldName("parameters");
  const parameters = list?.text.includes("\n") ? codeChildren(list) : [];
  const names = parameters.map(({ text }) => /^\**\w*/.exec(text)?.[0] ?? "");
  if (new Set(names).size < names.length) return fault("has two parameters of one name");
  const star = names.findIndex((name) => name.startsWith("*"));
  const positional = parameters.slice(0, star < 0 ? undefined : star).filter(({ text }) => text !== "/");
  const defaults = positional.map(({ type }) => type.endsWith("default_parameter"));
  return hasRequiredAfterDefault(defaults) ? fault("has a required parameter after one with a default") : [];
}

function awaitsIn(body: Node): boolean {
  if (!body.text.includes("await")) return false;
  const inner = body.descendantsOfType("function_definition");
  const isOwn = ({ startIndex: at }: Node): boolean =>
    !inner.some(({ startIndex, endIndex }) => startIndex <= at && at < endIndex);
  return body.descendantsOfType("await").some(isOwn);
}

function hasRequiredAfterDefault(defaults: readonly boolean[]): boolean {
  return defaults.includes(true) && defaults.lastIndexOf(false) > defaults.indexOf(true);
}
