import type { ImportDeclaration, Node, VariableDeclarator } from "oxc-parser";
import type { Document } from "../../document.ts";
import type { ImportEntry, ImportItem, ImportStatement } from "../../editing/rules.ts";
import { textIn } from "../../parsing/spans.ts";
import { attemptParse } from "./oxc.ts";

// An entry's `name` is "default" or "*" where those are imported. Its `form` is "type", "require" or "equals".

export function statementsIn({ text, outline }: Document): ImportStatement[] {
  return outline.imports.map((span) => {
    const items = itemsIn(textIn(text, span));
    return {
      ...span,
      items: items.map((item) => ({ ...item, start: span.start + item.start, end: span.start + item.end })),
    };
  });
}

export function entriesOf(spec: string): ImportEntry[] {
  const bare = /^["']?([^\s"'{};]+)["']?$/.exec(spec)?.[1];
  return bare && bare !== "import" ? [{ module: bare }] : itemsIn(spec);
}

export function nameOf(node: Node): string {
  if (node.type === "Identifier") return node.name;
  return node.type === "Literal" ? String(node.value) : "";
}

function itemsIn(source: string): ImportItem[] {
  const { result, problems } = attemptParse(source, ".ts");
  if (!result || problems.length > 0) return [];
  return result.program.body.flatMap((node): ImportItem[] => {
    if (node.type === "ImportDeclaration") return imported(node, source);
    if (node.type === "VariableDeclaration") return node.declarations.flatMap(required);
    if (node.type !== "TSImportEqualsDeclaration" || node.moduleReference.type !== "TSExternalModuleReference")
      return [];
    const module = node.moduleReference.expression.value;
    return [{ start: node.start, end: node.end, module, name: "*", alias: node.id.name, form: "equals" }];
  });
}

function imported(node: ImportDeclaration, source: string): ImportItem[] {
  const attributes = source.slice(node.source.end, node.end).replace(/\s*;$/, "") || undefined;
  const base = { module: node.source.value, attributes };
  if (node.specifiers.length === 0) return [{ ...base, start: node.start, end: node.end }];
  return node.specifiers.map((specifier) => {
    const { start, end, local } = specifier;
    const isNamed = specifier.type === "ImportSpecifier";
    const isType = node.importKind === "type" || (isNamed && specifier.importKind === "type");
    const whole = specifier.type === "ImportDefaultSpecifier" ? "default" : "*";
    const name = isNamed ? nameOf(specifier.imported) : whole;
    return {
      ...base,
      start,
      end,
      name,
      alias: name === local.name ? undefined : local.name,
      form: isType ? "type" : undefined,
    };
  });
}

function required({ id, init, start, end }: VariableDeclarator): ImportItem[] {
  const call = init?.type === "MemberExpression" ? init.object : init;
  const [argument] = call?.type === "CallExpression" && nameOf(call.callee) === "require" ? call.arguments : [];
  if (argument?.type !== "Literal") return [];
  const base = { module: nameOf(argument), form: "require" };
  if (id.type === "Identifier") {
    const name = init?.type === "MemberExpression" ? nameOf(init.property) : "*";
    return [{ ...base, start, end, name, alias: name === id.name ? undefined : id.name }];
  }
  if (id.type !== "ObjectPattern") return [];
  return id.properties.map((property) => {
    const [name, local] = property.type === "Property" ? [nameOf(property.key), nameOf(property.value)] : ["", ""];
    return { ...base, start: property.start, end: property.end, name, alias: name === local ? undefined : local };
  });
}
