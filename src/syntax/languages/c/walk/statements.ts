import { firstOf, hookOf, itemOf, memberOf } from "../../../facts/expressions.ts";
import { type Expr, UNKNOWN } from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import { type Declarator, declaratorOf, hasWord, SPECIFIER } from "../declarators.ts";
import { callingOf, construction, expression, initializer } from "./expressions.ts";
import { catchUp, readLoose } from "./loose.ts";
import type { Scope } from "./scope.ts";
import { declaredType, signatureOf, typeOf, wordsOf } from "./types.ts";

export function statement(scope: Scope, node: PlainNode | undefined): void {
  if (node) scope.facts.nested(() => readStatement(scope, node), undefined);
}

function readStatement(scope: Scope, node: PlainNode): void {
  const { facts } = scope;
  const { scopes } = facts;
  const children = (): void => {
    for (const child of node.children) statement(scope, child);
    catchUp(scope, node.end);
  };
  switch (node.type) {
    case "declaration":
      variables(scope, node, (name, value) => scopes.declare(facts.source(name), { value, fixed: true }));
      break;
    case "type_definition":
    case "alias_declaration":
      localTypes(scope, node);
      break;
    case "using_declaration":
    case "namespace_alias_definition":
      using(scope, node, (name, value) => scopes.declare(name, { value, imported: "named" }));
      break;
    case "for_range_loop":
      scopes.within(() => rangeLoop(scope, node));
      break;
    case "return_statement":
      scopes.current.frame?.returns.push(expression(scope, node.children[0]));
      break;
    case "catch_clause":
      scopes.within(() => {
        signatureOf(scope, node, UNKNOWN);
        statement(scope, field(node, "body"));
      });
      break;
    case "function_definition":
      statement(scope, field(node, "body"));
      break;
    case "case_statement":
    case "labeled_statement":
    case "condition_clause":
    case "init_statement":
    case "else_clause":
      children();
      break;
    default:
      if (SPECIFIER.test(node.type)) typeOf(scope, node);
      else if (node.type.endsWith("_statement")) scopes.within(children);
      else expression(scope, node);
  }
}

/** `using namespace a;`, `using a::b;` and `namespace a = b;`. Gives `bind` the name that the second declares. */
export function using(scope: Scope, node: PlainNode, bind: (name: string, value: Expr) => void): void {
  const written = node.children.at(-1);
  if (!written) return;
  const names = scope.facts.source(written).match(/\w+/g) ?? [];
  const alias = field(node, "name");
  if (alias) scope.file.namespaceAliases.set(scope.facts.source(alias), names);
  else if (hasWord(scope.file.tree.code, node, written, /\b(?:namespace|enum)\b/)) {
    const prefixes = scope.open(names);
    if (scope.path.length > 0 || scope.facts.scopes.current.frame) return;
    for (const name of prefixes) scope.facts.header.opens.push({ op: "name", name });
  } else if (names[0] === "std") scope.open(["std"]);
  else bind(names.at(-1) ?? "", scope.read(wordsOf(scope, written), { role: "imports", inImport: true }));
}

function localTypes(scope: Scope, node: PlainNode): void {
  const type = typeOf(scope, field(node, "type"));
  for (const declarator of [...fields(node, "declarator"), ...fields(node, "name")].map(declaratorOf)) {
    const value: Expr = { op: "classOf", of: declaredType(scope, type, declarator) };
    if (declarator.name) scope.facts.scopes.declare(scope.facts.source(declarator.name), { value }, "type");
  }
}

function bindAll(name: PlainNode, value: Expr, bind: (name: PlainNode, value: Expr) => void): void {
  if (name.type !== "structured_binding_declarator") bind(name, value);
  for (const [at, each] of name.children.entries()) {
    bind(each, firstOf(memberOf(value, at === 0 ? "first" : "second"), itemOf(value, at)));
  }
}

function rangeLoop(scope: Scope, node: PlainNode): void {
  const { facts } = scope;
  statement(scope, field(node, "initializer"));
  const element = hookOf(expression(scope, field(node, "right")), "element");
  const declarator = declaratorOf(field(node, "declarator"));
  const type = typeOf(scope, field(node, "type"));
  const value = type === UNKNOWN ? element : declaredType(scope, type, declarator);
  if (declarator.name)
    bindAll(declarator.name, value, (name, own) => facts.scopes.declare(facts.source(name), { value: own }));
  statement(scope, field(node, "body"));
}

/** In a function, `Lock lock(mutex);` reads as a prototype, and is none. */
function argumentsOf(scope: Scope, { callable, value, layers }: Declarator): PlainNode[] | undefined {
  if (!scope.file.tree.isCpp) return undefined;
  if (!callable) {
    if (layers.length > 0 || (value && !value.type.endsWith("_list"))) return undefined;
    return value?.children.some(({ type }) => type === "initializer_pair") ? undefined : (value?.children ?? []);
  }
  const parameters = field(callable, "parameters")?.children ?? [];
  const isArgument = (each: PlainNode): boolean => !/^\w+\s+\w|^(?:void|int|char)\b/.test(scope.facts.source(each));
  return parameters.length > 0 && parameters.every(isArgument) ? parameters : undefined;
}

/** Walks a declaration of variables, and gives `bind` each name with its type. */
export function variables(scope: Scope, node: PlainNode, bind: (name: PlainNode, value: Expr) => void): void {
  const written = field(node, "type");
  const isExtern = hasWord(scope.file.tree.code, node, written, /\bextern\b/);
  const isLocal = scope.facts.scopes.current.frame !== undefined;
  const isNamed = written !== undefined && /identifier$|^template_type$/.test(written.type);
  let base: Expr | undefined;
  for (const each of fields(node, "declarator")) {
    const declarator = { ...declaratorOf(each), ...(field(node, "value") && { value: field(node, "value") }) };
    const { name, callable, value } = declarator;
    const args = isExtern || !isNamed || (callable && !isLocal) ? undefined : argumentsOf(scope, declarator);
    if (!name || (callable && !isLocal)) continue;
    if (args) {
      bindAll(name, construction(scope, written, callingOf(scope, args, callable ? readLoose : expression)), bind);
      continue;
    }
    base ??= typeOf(scope, written);
    const type = declaredType(scope, base, declarator);
    const given = initializer(scope, value, type);
    const isAuto = written?.type === "placeholder_type_specifier";
    if (!isLocal || !(callable || isExtern)) bindAll(name, isAuto ? given : type, bind);
  }
}

/** `Base(a), size_(b)` before a constructor's body. A name there is a field, or else a class that is constructed. */
export function memberInitializers(scope: Scope, list: PlainNode | undefined): void {
  for (const { children } of list?.children ?? []) {
    const [name] = children;
    const { usage, refine } = callingOf(scope, children.at(-1)?.children ?? []);
    if (!name) continue;
    const words = wordsOf(scope, name);
    const [word, ...others] = words;
    // A parameter of the field's name does not hide it here.
    if (word && others.length === 0) scope.facts.use(refine(scope.meaning([word.name], undefined)), word, usage);
    else scope.read(words, usage, "type", refine);
  }
}
