// How statements and members are told apart in a merge, and which of them may change places.
import type { Node } from "oxc-parser";
import { type EntryTraits, named } from "../../merge-rules.ts";

export function statementTraits(node: Node, text: string): EntryTraits {
  switch (node.type) {
    case "ImportDeclaration": {
      const declares = node.specifiers.flatMap((specifier) => boundNames(specifier));
      // An import with no names is there for its effects, which happen in order.
      if (declares.length === 0) return { role: "statement", key: node.source.value, declares: [node.source.value] };
      return { role: "import", key: `${node.source.value} ${node.importKind}`, declares, unites: true };
    }
    case "ExportNamedDeclaration": {
      if (node.declaration) return statementTraits(node.declaration, text);
      const declares = node.specifiers.flatMap((specifier) => boundNames(specifier));
      return { role: "declaration", key: `export ${node.source?.value} ${node.exportKind}`, declares, unites: true };
    }
    case "ExportAllDeclaration":
      return named(`export ${node.exported ? boundNames(node.exported) : "*"} from ${node.source.value}`);
    case "ExportDefaultDeclaration": {
      const traits = statementTraits(node.declaration, text);
      if (node.declaration.type === "TSDeclareFunction") return traits;
      return { ...traits, key: "export default", declares: ["the default export", ...(traits.declares ?? [])] };
    }
    case "FunctionDeclaration":
    case "ClassDeclaration":
    case "TSEnumDeclaration":
      return node.id ? named(node.id.name) : {};
    case "TSInterfaceDeclaration":
    case "TSTypeAliasDeclaration":
      return named(`type ${node.id.name}`);
    case "TSModuleDeclaration":
      return { ...named(`namespace ${text.slice(node.id.start, node.id.end)}`), declares: [] };
    case "TSDeclareFunction":
      return overloadOf(node.id?.name ?? "");
    case "VariableDeclaration": {
      const names = node.declarations.flatMap(({ id }) => boundNames(id));
      const [first] = node.declarations;
      const init = first?.init?.type === "MemberExpression" ? first.init.object : first?.init;
      const isRequire =
        init?.type === "CallExpression" && init.callee.type === "Identifier" && init.callee.name === "require";
      return { key: names.join(), declares: names, ...(isRequire && { role: "import" }) };
    }
    case "ExpressionStatement":
      return node.directive ? { ...named(node.directive), role: "header" } : exportTraits(node.expression, text);
    default:
      return {};
  }
}

/** `exports.name = …` */
function exportTraits(node: Node, text: string): EntryTraits {
  const target = node.type === "AssignmentExpression" ? text.slice(node.left.start, node.left.end) : "";
  return /^(module\.)?exports\.[\w$]+$/.test(target) ? named(target) : {};
}

/** Overloads are tried in order. */
function overloadOf(key: string): EntryTraits {
  return { role: "statement", key, declares: [] };
}

/** For a member of a class, an interface or an object. */
export function memberTraits(node: Node, text: string): EntryTraits {
  if (!("key" in node)) return { role: "statement", declares: [] };
  const { key } = node;
  const written = key.type === "Literal" ? String(key.value) : text.slice(key.start, key.end);
  const name = [
    "static" in node && node.static ? "static " : "",
    "kind" in node && (node.kind === "get" || node.kind === "set") ? `${node.kind} ` : "",
    "computed" in node && node.computed ? `[${written}]` : written,
  ].join("");
  if (node.type === "MethodDefinition" && !node.value.body) return overloadOf(name);
  // Fields are initialised in order, which shows once an initialiser calls something.
  const calls = node.type === "PropertyDefinition" && /^(Call|Update|Assignment)Expr/.test(node.value?.type ?? "");
  return calls ? { ...named(name), role: "statement" } : named(name);
}

export function boundNames(node: Node | null): string[] {
  switch (node?.type) {
    case "Identifier":
      return [node.name];
    case "Literal":
      return [String(node.value)];
    case "ImportSpecifier":
    case "ImportDefaultSpecifier":
    case "ImportNamespaceSpecifier":
      return [node.local.name];
    case "ExportSpecifier":
      return boundNames(node.exported).map((name) => `export ${name}`);
    case "ObjectPattern":
      return node.properties.flatMap((property) => boundNames(property));
    case "ArrayPattern":
      return node.elements.flatMap((element) => boundNames(element));
    case "Property":
      return boundNames(node.value);
    case "AssignmentPattern":
      return boundNames(node.left);
    case "RestElement":
      return boundNames(node.argument);
    default:
      return [];
  }
}
