import type { SymbolKind } from "../../../model/code.ts";
import { groupBy } from "../../../model/collections.ts";
import { field, fields, type PlainNode } from "../../facts/plain-tree.ts";
import type { Outline, Span } from "../../outline.ts";
import type { Declaration, DeclaredName, Findings } from "../../parsing/build-outline.ts";
import type { Problem } from "../../parsing/scan.ts";
import { textIn } from "../../parsing/spans.ts";
import {
  bareOf,
  type Declarator,
  declaratorOf,
  hasWord,
  isFriend,
  isMacroCall,
  macroHeadOf,
  pathOf,
  SPECIFIER,
  spellingOf,
  unwrapped,
} from "./declarators.ts";
import { type Directive, guardOf, includedBy, macroOf } from "./parse/directives.ts";
import type { SourceTree } from "./parse/tree.ts";

interface Scope {
  /** The qualified name of the namespace or class, without the number that a repeat gets. */
  path: string[];
  className?: string;
}

const DECLARES = /^(?:declaration|field_declaration|function_definition|type_definition)$/;
const ONLY_IN_FUNCTIONS = /^(?:if|for|while|do|switch|return|break|continue|goto|case)_statement$/;

const inside = ({ start, end }: Span): Span => ({ start: start + 1, end: end - 1 });

/** `prototypes` has where the name of each symbol starts that only announces a definition. */
export function findDeclarations(tree: SourceTree, text: string): Findings & { prototypes: Set<number> } {
  const finder = new Finder(tree, text);
  const declarations = finder.inList(tree.root, { path: [] });
  const imports = tree.directives.filter((each) => includedBy(text, each)).map(({ start, end }) => ({ start, end }));
  return { declarations, imports, problems: finder.problems, prototypes: finder.prototypes };
}

/** A definition keeps the plain name, and a prototype above it takes the number: `parse~2`. */
export function withDefinitionsFirst(outline: Outline, prototypes: ReadonlySet<number>): Outline {
  const parents = new Set(outline.symbols.map(({ parent }) => outline.symbols[parent]));
  const leaves = outline.symbols.filter((symbol) => !parents.has(symbol));
  for (const twins of groupBy(leaves, ({ qualifiedName }) => qualifiedName.replace(/~\d+$/, "")).values()) {
    const names = twins.map(({ qualifiedName }) => qualifiedName);
    twins.sort((left, right) => Number(prototypes.has(left.nameStart)) - Number(prototypes.has(right.nameStart)));
    for (const [at, symbol] of twins.entries()) symbol.qualifiedName = names[at] ?? symbol.qualifiedName;
  }
  return outline;
}

class Finder {
  readonly problems: Problem[] = [];
  readonly prototypes = new Set<number>();
  private readonly tree: SourceTree;
  private readonly text: string;
  private readonly directives: Map<number, Directive>;
  /** Tells `geo::area` from `Shape::area`, as far as one file can. */
  private readonly namespaces = new Set<string>();

  constructor(tree: SourceTree, text: string) {
    this.tree = tree;
    this.text = text;
    const guard = guardOf(tree.code, tree.directives)?.[1];
    const defines = tree.directives.filter((each) => each !== guard && !each.isDead);
    this.directives = new Map(defines.map((each) => [each.start, each]));
  }

  inList(list: PlainNode | undefined, scope: Scope): Declaration[] {
    return (list?.children ?? []).flatMap((item) =>
      this.inItem(item, scope).map((found) => ({
        owner: scope.path.join("."),
        ...found,
        end: Math.min(found.end, this.text.length),
      })),
    );
  }

  private inItem(item: PlainNode, scope: Scope): Declaration[] {
    const node = unwrapped(item);
    const span = { start: item.start, end: item.end };
    const name = field(node, "name");
    if (node.type === "directive") return this.macro(node);
    if (node.type === "declaration_list") return this.inList(node, scope);
    if (node.type === "namespace_definition") return this.namespace(node, span, scope);
    if (SPECIFIER.test(node.type)) return this.record(node, span, scope);
    if (isFriend(item) && node.type !== "function_definition") return [];
    if (DECLARES.test(node.type)) return this.declared(node, span, scope);
    if (name && (node.type === "alias_declaration" || node.type === "concept_definition")) {
      return [{ ...span, ...this.named(name, "Type"), signature: [span] }];
    }
    if (ONLY_IN_FUNCTIONS.test(node.type)) {
      this.problems.push({ offset: node.start, message: "A statement must be inside a function" });
    }
    return [];
  }

  private named(node: PlainNode, kind: SymbolKind): DeclaredName {
    const { leaf } = pathOf(node);
    return { name: spellingOf(this.text, leaf), nameStart: bareOf(leaf).start, kind };
  }

  private ownerOf(name: PlainNode, scope: Scope): string[] {
    const written = pathOf(name).scopes.map((each) => spellingOf(this.text, each));
    return written.length > 1 && written[0] === scope.path[0] ? written : [...scope.path, ...written];
  }

  private macro(node: PlainNode): Declaration[] {
    const directive = this.directives.get(node.start);
    const macro = directive && macroOf(this.tree.code, directive);
    if (!macro) return [];
    const { name, parameters } = macro;
    const declared = { name: textIn(this.text, name), nameStart: name.start, owner: "" };
    const kind = parameters ? "Function" : "Constant";
    return [{ start: node.start, end: node.end, ...declared, kind, signature: parameters ? [parameters] : [] }];
  }

  private namespace(node: PlainNode, span: Span, scope: Scope): Declaration[] {
    const [name, body] = [field(node, "name"), field(node, "body")];
    if (!name || !body) return this.inList(body, scope);
    const words = textIn(this.text, name).match(/[^\s:]+/g) ?? [];
    const path = [...scope.path, ...words];
    for (const word of words) this.namespaces.add(word);
    const last = words.at(-1) ?? "";
    const declared = { name: last, nameStart: name.end - last.length, owner: path.slice(0, -1).join(".") };
    const members = this.inList(body, { path });
    return [{ ...span, ...declared, kind: "Namespace", body: inside(body), signature: [], members }];
  }

  /** A struct, union, class or enum with a body. One that a typedef names goes by that name. */
  private record(node: PlainNode, span: Span, scope: Scope, alias?: PlainNode): Declaration[] {
    const body = field(node, "body");
    const isEnum = node.type === "enum_specifier";
    const first = isEnum && !scope.className ? body?.children.find(({ type }) => type === "enumerator") : undefined;
    const name = alias ?? field(node, "name") ?? field(first, "name");
    if (!body || !name) return [];
    const declared = this.named(name, isEnum ? "Enum" : node.type === "class_specifier" ? "Class" : "Struct");
    const owner = this.ownerOf(name, scope);
    const members = isEnum ? [] : this.inList(body, { path: [...owner, declared.name], className: declared.name });
    const shape = body.children.filter((child) => unwrapped(child).type !== "function_definition");
    const signature = [{ start: span.start, end: body.start }, ...shape];
    return [{ ...span, ...declared, owner: owner.join("."), body: inside(body), signature, members }];
  }

  private declared(node: PlainNode, span: Span, scope: Scope): Declaration[] {
    const head = this.tree.heads.get(field(node, "type")?.start ?? -1);
    const body = field(node, "body");
    if (head && body) {
      const { name, isTest } = macroHeadOf(this.text, this.tree.code, head);
      return [
        { ...span, name, nameStart: head.start, kind: isTest ? "Test" : "Function", body: inside(body), signature: [] },
      ];
    }
    const declarators = fields(node, "declarator").map(declaratorOf);
    const type = field(node, "type");
    const isTypedef = node.type === "type_definition";
    const alias = isTypedef ? declarators.find(({ layers }) => layers.length === 0)?.name : undefined;
    const [record] = type && SPECIFIER.test(type.type) ? this.record(type, span, scope, alias) : [];
    const others = declarators.filter(({ name }) => !alias || !record || name !== alias);
    const [first, ...rest] = [
      ...(record ? [record] : []),
      ...others.flatMap((each) => this.one(node, each, span, scope)),
    ];
    return first ? [{ ...first, alsoDeclares: first.members?.length ? [] : rest }] : [];
  }

  private one(node: PlainNode, declarator: Declarator, span: Span, scope: Scope): Declaration[] {
    const { name, callable, value } = declarator;
    if (!name || name.type === "structured_binding_declarator") return [];
    if (node.type === "type_definition") {
      const tag = field(field(node, "type"), "name");
      if (tag && textIn(this.text, tag) === textIn(this.text, name)) this.prototypes.add(name.start);
      return [{ ...span, ...this.named(name, "Type"), signature: [span] }];
    }
    if ((scope.className && !callable) || isMacroCall(this.text, node, declarator, scope.className)) return [];
    const { code } = this.tree;
    const qualifier = pathOf(name).scopes.at(-1);
    const isMethod = qualifier ? !this.namespaces.has(spellingOf(this.text, qualifier)) : scope.className !== undefined;
    const isConstant = hasWord(code, span, name, /\b(?:constexpr\b|const\b[^*]*$)/);
    const kind = callable ? (isMethod ? "Method" : "Function") : isConstant ? "Constant" : "Variable";
    const declared = this.named(name, kind);
    const block = field(node, "body") ?? (value?.type === "initializer_list" ? value : undefined);
    const isPrototype = callable
      ? node.type !== "function_definition"
      : !value && hasWord(code, span, name, /\bextern\b/);
    if (isPrototype) this.prototypes.add(declared.nameStart);
    const initializers = node.children.find(({ type }) => type === "field_initializer_list");
    const signature = [{ start: span.start, end: (initializers ?? block ?? value)?.start ?? span.end }];
    const body =
      block && code[block.start] === "{"
        ? inside(block)
        : value && code[value.start] !== "(" && { start: value.start, end: value.end };
    return [{ ...span, ...declared, owner: this.ownerOf(name, scope).join("."), signature, ...(body && { body }) }];
  }
}
