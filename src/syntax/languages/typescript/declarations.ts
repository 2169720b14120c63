import type {
  ArrowFunctionExpression,
  AssignmentExpression,
  CallExpression,
  Class,
  Function as FunctionNode,
  Node,
  Program,
  VariableDeclaration,
} from "oxc-parser";
import type { SymbolKind } from "../../../model/code.ts";
import type { Span } from "../../outline.ts";
import type { Declaration, Findings } from "../../parsing/build-outline.ts";
import { skipSpaceBack, startsLine } from "../../parsing/lines.ts";
import { textIn } from "../../parsing/spans.ts";
import { boundIdentifiers, chainStart, dottedNames, functionIn, isRequire, unwrapped } from "./expressions.ts";

/** A declaration's span and name, before its kind is known. */
type Named = Span & { name: string; nameStart: number };

const TEST_FUNCTION = /^(?:[xf]?(?:describe|it)|x?test|suite|context|specify)$/;
const FILE_HEADER = /^\uFEFF?(?:#!.*)?(?:\s*(?:\/\/\/\s*<.*|\/\/\s*@ts-(?:no)?check.*|\/\*\*?\s*@jsx.*\*\/))*/;

/** Where the shebang and the comments that instruct the compiler end. */
export function headerEndOf(text: string): number {
  return FILE_HEADER.exec(text)?.[0].length ?? 0;
}

export function findDeclarations(program: Program, text: string): Omit<Findings, "problems"> {
  return {
    declarations: new Finder(text).within(program.body),
    imports: program.body.filter(isImport).map(spanOf),
    headerEnd: headerEndOf(text),
  };
}

function isImport(statement: Node): boolean {
  if (statement.type === "VariableDeclaration") return statement.declarations.every(({ init }) => isRequire(init));
  return statement.type === "ImportDeclaration" || statement.type === "TSImportEqualsDeclaration";
}

function spanOf({ start, end }: Span): Span {
  return { start, end };
}

function insideOf({ start, end }: Span): Span {
  return { start: start + 1, end: end - 1 };
}

function callable(
  named: Named,
  kind: SymbolKind,
  node: FunctionNode | ArrowFunctionExpression,
  from: number,
): Declaration {
  const { body } = node;
  if (!body) return { ...named, kind, signature: [{ start: from, end: named.end }], isOverload: true };
  const signature = [{ start: from, end: body.start }];
  return { ...named, kind, signature, body: body.type === "BlockStatement" ? insideOf(body) : spanOf(body) };
}

/** Where a class or a member starts, its decorators aside. */
function afterDecorators(node: Span & { decorators?: Span[] }): number {
  return Math.max(node.start, node.decorators?.at(-1)?.end ?? 0);
}

class Finder {
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  within(statements: readonly Node[]): Declaration[] {
    return statements.flatMap((statement) => {
      const isExport = statement.type === "ExportNamedDeclaration" || statement.type === "ExportDefaultDeclaration";
      const node = isExport ? statement.declaration : statement;
      if (!node || isImport(statement)) return [];
      // Decorators may stand before `export`, outside the statement's own span.
      const decorated = node.type === "ClassDeclaration" ? node.decorators[0] : undefined;
      const span = {
        start: Math.min(statement.start, decorated?.start ?? statement.start),
        end: this.endOf(statement),
      };
      if (statement.type !== "ExportDefaultDeclaration" || /Declar/.test(node.type)) return this.declared(node, span);
      return node.type === "Identifier" ? [] : [this.bound(this.named(null, span), node, "Constant")];
    });
  }

  /** In code without semicolons, one that starts a line guards the statement after it, not the one that it ends. */
  private endOf({ end }: Span): number {
    return this.text[end - 1] === ";" && startsLine(this.text, end - 1) ? skipSpaceBack(this.text, end - 1) : end;
  }

  private named(key: Node | null, span: Span): Named {
    if (!key) {
      const keyword = textIn(this.text, span).search(/\bdefault\b/);
      return { ...span, name: "default", nameStart: span.start + Math.max(0, keyword) };
    }
    if (key.type === "Identifier") return { ...span, name: key.name, nameStart: key.start };
    const isQuoted = key.type === "TemplateLiteral" || (key.type === "Literal" && typeof key.value === "string");
    const written = isQuoted ? insideOf(key) : key;
    const name = key.type === "Literal" && isQuoted ? String(key.value) : textIn(this.text, written);
    return { ...span, name: name.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim() || '""', nameStart: written.start };
  }

  private declared(node: Node, span: Span): Declaration[] {
    switch (node.type) {
      case "FunctionDeclaration":
      case "TSDeclareFunction":
        return [callable(this.named(node.id, span), "Function", node, span.start)];
      case "ClassDeclaration":
        return [this.class(this.named(node.id, span), node)];
      case "VariableDeclaration":
        return this.variables(node, span);
      case "TSInterfaceDeclaration": {
        const members = node.body.body.flatMap((member) => this.member(member));
        return [
          { ...this.named(node.id, span), kind: "Interface", signature: [span], body: insideOf(node.body), members },
        ];
      }
      case "TSTypeAliasDeclaration":
        return [{ ...this.named(node.id, span), kind: "Type", signature: [span], body: spanOf(node.typeAnnotation) }];
      case "TSEnumDeclaration":
        return [{ ...this.named(node.id, span), kind: "Enum", signature: [span], body: insideOf(node.body) }];
      case "TSModuleDeclaration": {
        const contents = node.body && { body: insideOf(node.body), members: this.within(node.body.body) };
        return [{ ...this.named(node.id, span), kind: "Namespace", signature: [], ...contents }];
      }
      case "ExpressionStatement":
        if (node.expression.type === "AssignmentExpression") return this.assigned(node.expression, span);
        return node.expression.type === "CallExpression" ? this.test(node.expression, span) : [];
      default:
        return [];
    }
  }

  private class(named: Named, node: Class): Declaration {
    const fields = node.body.body.flatMap((member) => {
      if (!/Property/.test(member.type) || !("key" in member) || functionIn(member.value)) return [];
      if (member.accessibility === "private" || member.key.type === "PrivateIdentifier") return [];
      return [{ start: afterDecorators(member), end: member.value?.start ?? member.end }];
    });
    const header = { start: node.decorators.length > 0 ? afterDecorators(node) : named.start, end: node.body.start };
    const members = node.body.body.flatMap((member) => this.member(member));
    return { ...named, kind: "Class", signature: [header, ...fields], body: insideOf(node.body), members };
  }

  private member(node: Node): Declaration[] {
    if (!("key" in node)) return [];
    const named = this.named(node.key, spanOf(node));
    if ("computed" in node && node.computed && node.key.type !== "Literal") named.name = `[${named.name}]`;
    const isAccessor = "kind" in node && (node.kind === "get" || node.kind === "set");
    if (node.type === "TSMethodSignature") {
      return [{ ...named, kind: "Method", signature: [spanOf(node)], isOverload: !isAccessor }];
    }
    if (node.type === "MethodDefinition" || node.type === "TSAbstractMethodDefinition") {
      const method = callable(named, "Method", node.value, afterDecorators(node));
      return [isAccessor ? { ...method, isOverload: false } : method];
    }
    const value = node.type === "PropertyDefinition" ? functionIn(node.value) : undefined;
    return value ? [callable(named, "Method", value, afterDecorators(node))] : [];
  }

  /** One declarator is its whole statement; each of several is only itself. */
  private variables({ declarations, kind: keyword }: VariableDeclaration, statement: Span): Declaration[] {
    const kind: SymbolKind = keyword === "let" || keyword === "var" ? "Variable" : "Constant";
    const modifiers = { start: statement.start, end: declarations[0]?.start ?? statement.start };
    return declarations.flatMap((declarator): Declaration[] => {
      const { id, init } = declarator;
      const span = declarations.length === 1 ? statement : spanOf(declarator);
      const [first, ...rest] = isRequire(init) ? [] : boundIdentifiers(id);
      if (!first) return [];
      const named = this.named(first, span);
      if (id.type === "Identifier" && init) {
        const declaration = this.bound(named, init, kind);
        return [
          span === statement ? declaration : { ...declaration, signature: [modifiers, ...declaration.signature] },
        ];
      }
      const alsoDeclares = rest.map(({ name, start }) => ({ name, nameStart: start, kind }));
      return [{ ...named, kind, signature: [modifiers, id], alsoDeclares, ...(init && { body: spanOf(init) }) }];
    });
  }

  /** A name that is given a value: a function or a class if the value is one, else of the `plain` kind. */
  private bound(named: Named, value: Node, plain: SymbolKind): Declaration {
    const inner = unwrapped(value);
    if (inner.type === "ClassExpression") return this.class(named, inner);
    const literal = functionIn(inner);
    if (literal) return callable(named, "Function", literal, named.start);
    return { ...named, kind: plain, signature: [{ start: named.start, end: value.start }], body: spanOf(value) };
  }

  /** CommonJS exports, and methods put on a prototype. */
  private assigned({ left, right, operator }: AssignmentExpression, span: Span): Declaration[] {
    const value = unwrapped(right);
    const isDefinition = value.type === "ClassExpression" || functionIn(value) !== undefined;
    if (operator !== "=" || !isDefinition || left.type !== "MemberExpression") return [];
    const names = dottedNames(left);
    const owner = names.slice(0, -1).join(".");
    const named = this.named(left.property, span);
    if (owner === "exports" || owner === "module.exports") return [this.bound(named, value, "Constant")];
    if (names.join(".") === "module.exports") {
      const id = "id" in value ? value.id : null;
      return [this.bound(id ? this.named(id, span) : { ...named, name: "default" }, value, "Constant")];
    }
    if (names.length < 3 || names.at(-2) !== "prototype") return [];
    return [{ ...this.bound(named, value, "Constant"), kind: "Method", owner: names.slice(0, -2).join(".") }];
  }

  private tests(statements: readonly Node[]): Declaration[] {
    return statements.flatMap((statement) =>
      statement.type === "ExpressionStatement" && statement.expression.type === "CallExpression"
        ? this.test(statement.expression, { start: statement.start, end: this.endOf(statement) })
        : [],
    );
  }

  private test(call: CallExpression, span: Span): Declaration[] {
    const [title, ...rest] = call.arguments;
    const start = chainStart(call);
    if (start.type !== "Identifier" || !TEST_FUNCTION.test(start.name)) return [];
    const isTitled =
      title?.type === "TemplateLiteral" || (title?.type === "Literal" && typeof title.value === "string");
    if (!isTitled || (rest.length === 0 && dottedNames(call.callee).at(-1) !== "todo")) return [];
    const test: Declaration = { ...this.named(title, span), kind: "Test", signature: [] };
    const body = rest.map(functionIn).find(Boolean)?.body;
    if (body?.type === "BlockStatement") return [{ ...test, body: insideOf(body), members: this.tests(body.body) }];
    return [body ? { ...test, body: spanOf(body) } : test];
  }
}
