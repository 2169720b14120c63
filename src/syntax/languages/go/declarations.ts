import type { Node } from "web-tree-sitter";
import type { SymbolKind } from "../../../model/code.ts";
import type { Span } from "../../outline.ts";
import type { Declaration, DeclaredName, Findings } from "../../parsing/build-outline.ts";
import type { Problem } from "../../parsing/scan.ts";
import { insideOf, spanOf } from "../../parsing/tree-sitter.ts";

export function findDeclarations(root: Node): Findings {
  const statements = root.namedChildren.filter(({ type }) => type !== "comment");
  return {
    declarations: statements.flatMap(declarationsIn),
    imports: statements.filter(({ type }) => type === "import_declaration").map(spanOf),
    problems: misplaced(statements),
  };
}

/** The grammar takes any statement anywhere in a file, so that it can read snippets. */
function misplaced(statements: readonly Node[]): Problem[] {
  const problems: Problem[] = [];
  let isPastImports = false;
  for (const [index, { type, startIndex: offset }] of statements.entries()) {
    const report = (message: string): number => problems.push({ offset, message });
    if (type === "package_clause") {
      if (index > 0) report("The package clause must come first, and only once");
      continue;
    }
    if (index === 0) report("Expected a package clause, such as `package main`");
    if (type !== "import_declaration") isPastImports = true;
    else if (isPastImports) report("Imports must come before other declarations");
    if (!/^(?:import|function|method|type|const|var)_declaration$/.test(type)) {
      report("A statement must be inside a function");
    }
  }
  return problems;
}

function declarationsIn(statement: Node): Declaration[] {
  switch (statement.type) {
    case "function_declaration":
      return callable(statement, "Function");
    case "method_declaration":
      return callable(statement, "Method").map((method) => ({ ...method, owner: receiverType(statement) }));
    case "type_declaration":
      return specsOf(statement).flatMap(([spec, span]) => typeSpec(spec, span));
    case "const_declaration":
      return specsOf(statement).flatMap(([spec, span]) => valueSpec(spec, span, "Constant"));
    case "var_declaration":
      return specsOf(statement).flatMap(([spec, span]) => valueSpec(spec, span, "Variable"));
    default:
      return [];
  }
}

function named(name: Node, kind: SymbolKind): DeclaredName {
  return { name: name.text, nameStart: name.startIndex, kind };
}

function callable(node: Node, kind: SymbolKind): Declaration[] {
  const name = node.childForFieldName("name");
  if (!name) return [];
  const body = node.childForFieldName("body");
  const receiver = node.childForFieldName("receiver")?.descendantsOfType("parameter_declaration")[0];
  const type = receiver?.childForFieldName("type");
  const header = { start: name.endIndex, end: body?.startIndex ?? node.endIndex };
  const signature = type ? [spanOf(type), header] : [header];
  return [{ ...named(name, kind), ...spanOf(node), signature, ...(body && { body: insideOf(body) }) }];
}

function receiverType(method: Node): string | undefined {
  return method.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0]?.text;
}

/** Each spec with its span: its own in a group, else that of the whole statement. */
function specsOf(statement: Node): [Node, Span][] {
  const second = statement.child(1);
  const list = second?.type === "var_spec_list" ? second : statement;
  const isGroup = list.children.some(({ type }) => type === "(");
  const specs = list.namedChildren.filter(({ type }) => type !== "comment");
  return specs.map((spec) => [spec, spanOf(isGroup ? spec : statement)]);
}

function typeSpec(spec: Node, span: Span): Declaration[] {
  const [name, type] = [spec.childForFieldName("name"), spec.childForFieldName("type")];
  if (!name || !type) return [];
  const base = { ...span, signature: [spanOf(spec)] };
  if (type.type === "struct_type" && type.lastChild) {
    return [{ ...base, ...named(name, "Struct"), body: insideOf(type.lastChild) }];
  }
  if (type.type !== "interface_type") return [{ ...base, ...named(name, "Type"), body: spanOf(type) }];
  const { children } = type;
  const body = { start: children.find((child) => child.type === "{")?.endIndex ?? span.end, end: type.endIndex - 1 };
  const members = children.flatMap((child) => (child.type === "method_elem" ? callable(child, "Method") : []));
  return [{ ...base, ...named(name, "Interface"), body, members }];
}

function valueSpec(spec: Node, span: Span, kind: SymbolKind): Declaration[] {
  const names = spec.childrenForFieldName("name").filter(({ isNamed }) => isNamed);
  const [first, ...alsoDeclares] = names.map((name) => named(name, kind));
  if (!first) return [];
  const [type, value] = [spec.childForFieldName("type"), spec.childForFieldName("value")];
  const signature = type ? [spanOf(type)] : [];
  const literal = value?.namedChildCount === 1 ? value.firstNamedChild : null;
  const block = literal?.type === "func_literal" && names.length === 1 ? literal.childForFieldName("body") : null;
  if (!literal || !block)
    return [{ ...first, ...span, signature, alsoDeclares, ...(value && { body: spanOf(value) }) }];
  signature.push({ start: literal.startIndex, end: block.startIndex });
  return [{ ...first, ...span, kind: "Function", signature, body: insideOf(block) }];
}
