import { BOOLEAN } from "../../../classes/walk/typed.ts";
import {
  childOf,
  childrenOf,
  type Handler,
  passThrough,
  returnStatement,
  skip,
  visitInScope,
  type Walker,
} from "../../../classes/walk/walker.ts";
import { READ } from "../../../facts/builder.ts";
import { declaration, functionOf, hookOf, itemOf, memberOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { readFunction, signatureIn } from "./members.ts";

/** Binds a name, or the names of `(a, (b, c))`. */
function bind(walk: Walker, target: PlainNode | undefined, value: Expr): Expr {
  if (target?.type === "identifier") return walk.declare(target, value);
  for (const [at, inner] of target?.children.entries() ?? []) bind(walk, inner, itemOf(value, at));
  return value;
}

/** Many nodes have a type and may give a name to a value of it: patterns, `catch`, `out` variables, `default`. */
export const typedOrPlain: Handler = (walk, node, expected) => {
  const [type, name] = [field(node, "type"), field(node, "name")];
  const isPattern = /pattern|^declaration_expression$/.test(node.type);
  const declared = walk.type(type);
  const value = isPattern && declared.op === "unknown" ? (expected ?? UNKNOWN) : declared;
  if (name?.type === "identifier") walk.declare(name, value);
  for (const child of node.children) {
    if (child.type === "parenthesized_variable_designation") bind(walk, child, value);
    else if (child !== type && child !== name) walk.value(child, isPattern ? value : undefined);
  }
  return value;
};

const variables: Handler = (walk, node) => {
  const declared = walk.type(field(node, "type"));
  for (const { children } of childrenOf(node, "variable_declarator")) {
    const [target, initial] = children;
    if (declared.op === "unknown") bind(walk, target, walk.value(initial));
    else walk.value(initial, bind(walk, target, declared));
  }
};

/** A local function may be called above its declaration. */
const block: Handler = (walk, node) =>
  walk.inScope(() => {
    const { facts } = walk;
    for (const local of childrenOf(node, "local_function_statement")) {
      const value = facts.scopes.within(() => facts.silently(() => functionOf(signatureIn(walk, local))));
      walk.declare(field(local, "name"), value);
    }
    walk.all(node.children);
  });

const localFunction: Handler = (walk, node) =>
  walk.inScope(() => {
    const name = field(node, "name");
    const signature = signatureIn(walk, node);
    const symbol = name && !walk.position.owner ? walk.facts.symbolAt(name.start, walk.text(name)) : undefined;
    const value = functionOf(signature);
    if (symbol)
      walk.facts.declarations.push(declaration("function", walk.text(name), { symbol, value, visibility: "file" }));
    readFunction(walk, node, signature);
  });

const forEach: Handler = (walk, node) =>
  walk.inScope(() => {
    const [declared, target] = [walk.type(field(node, "type")), field(node, "left")];
    const element = hookOf(walk.value(field(node, "right")), "element");
    if (target?.type === "tuple_expression") walk.value(target, element);
    else bind(walk, target, declared.op === "unknown" ? element : declared);
    walk.value(field(node, "body"));
  });

/** In `{ Owner.Name: pattern }` the names are members of what is tested. */
const subpattern: Handler = (walk, { children }, tested = UNKNOWN) => {
  const pathTo = (path: PlainNode): Expr => {
    const [before, name = path] = [field(path, "expression"), field(path, "name")];
    return walk.facts.use(memberOf(before ? pathTo(before) : tested, walk.text(name)), name, READ);
  };
  const [path, pattern] = children;
  const isShort = path && path.end - path.start < 500;
  walk.value(children.at(-1), pattern && isShort ? pathTo(path) : undefined);
};

/** A query's range variables are locals of the whole query. */
const rangeVariable: Handler = (walk, node) => {
  const name = field(node, "name") ?? childOf(node, "identifier");
  const [source, ...keys] = node.children.filter((child) => child !== name && child.field !== "type");
  const [declared, value] = [walk.type(field(node, "type")), walk.value(source)];
  const element = node.type === "let_clause" ? value : hookOf(value, "element");
  walk.declare(name, declared.op === "unknown" ? element : declared);
  walk.all(keys);
};

export const STATEMENTS: Record<string, Handler> = {
  block,
  "for_statement using_statement catch_clause fixed_statement query_expression": visitInScope,
  "goto_statement discard": skip,
  labeled_statement: passThrough,
  return_statement: returnStatement,
  variable_declaration: variables,
  local_function_statement: localFunction,
  foreach_statement: forEach,
  subpattern,
  "from_clause let_clause join_clause join_into_clause": rangeVariable,
  is_pattern_expression: (walk, node) => {
    walk.value(field(node, "pattern"), walk.value(field(node, "expression")));
    return BOOLEAN;
  },
  switch_expression: (walk, node, expected) => {
    const subject = walk.value(node.children.find(({ type }) => type !== "switch_expression_arm"));
    const armOf = ({ children }: PlainNode): Expr =>
      walk.facts.scopes.within(() => {
        for (const test of children.slice(0, -1)) walk.value(test, subject);
        return walk.value(children.at(-1), expected);
      });
    return unionOf(childrenOf(node, "switch_expression_arm").map(armOf));
  },
  switch_statement: (walk, node) => {
    const subject = walk.value(field(node, "value"));
    for (const { children } of field(node, "body")?.children ?? [])
      for (const child of children) walk.value(child, child.type.endsWith("pattern") ? subject : undefined);
  },
};
