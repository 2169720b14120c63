import { type FactBuilder, IMPORTED } from "../../../facts/builder.ts";
import { declaration, functionOf, instanceOf, memberOf } from "../../../facts/expressions.ts";
import { type Declaration, type Expr, UNNAMED_IMPORT } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { functionBody } from "./expressions.ts";
import { declarationsIn } from "./statements.ts";
import { baseNameOf, methodOf, typeOf } from "./types.ts";

export function walkFile(facts: FactBuilder, root: PlainNode): void {
  const pending = root.children.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (["ERROR", "import_declaration", "import_spec_list"].includes(node.type)) {
      for (const child of node.children.toReversed()) pending.push(child);
    } else topLevel(facts, node);
  }
}

function topLevel(facts: FactBuilder, node: PlainNode): void {
  const name = field(node, "name");
  if (node.type === "package_clause") {
    facts.header.package = facts.source(node.children[0] ?? node);
    facts.header.condition = /^\uFEFF?\/\/go:build (.*)/m.exec(facts.text.slice(0, node.start))?.[1]?.trim();
  } else if (node.type === "import_spec") importSpec(facts, node);
  else if (node.type === "method_declaration" && name) method(facts, node, name);
  else if (node.type === "function_declaration" && name) {
    add(facts, declaration("function", facts.source(name), { value: functionOf(functionBody(facts, node)) }), name);
  } else if (/^(?:var|const|type)_declaration$/.test(node.type)) {
    declarationsIn(facts, node, (declared, at) => add(facts, declared, at));
  }
}

function add(facts: FactBuilder, declared: Declaration, at: PlainNode): void {
  const { name, kind } = declared;
  if (name === "_" || name === "init") return;
  facts.declarations.push({ ...declared, symbol: facts.symbolAt(at.start, name) });
  if (kind === "interface") facts.markStructural(declared);
  if (kind === "class") facts.use(instanceOf(facts.scopes.outerName(name)), at, { role: "satisfies" });
  facts.markCombining(declared);
}

/** The name that a package at this path most likely has. Where it has another, the resolver finds that out. */
function likelyName(path: string): string {
  const last = path.replace(/\/v\d+$/, "").replace(/.*\//, "");
  return last.replace(/\.v\d+$|[.-]go$/, "").replace(/.*[-.]/, "");
}

function importSpec(facts: FactBuilder, node: PlainNode): void {
  const [path, alias] = [field(node, "path"), field(node, "name")];
  if (!path) return;
  const span = { start: path.start + 1, end: path.end - 1 };
  const specifier = facts.source(span);
  const value = facts.use({ op: "module", specifier }, span, IMPORTED);
  const name = alias ? facts.source(alias) : likelyName(specifier);
  if (name === ".") facts.header.opens.push(value);
  else if (name !== "_") facts.declarations.push(declaration("alias", name, { value, visibility: "file" }));
  if (!alias) facts.declarations.push(declaration("alias", UNNAMED_IMPORT, { value, visibility: "file" }));
}

function method(facts: FactBuilder, node: PlainNode, name: PlainNode): void {
  const receiver = field(node, "receiver")?.children[0];
  const written = field(receiver, "type");
  const ownerName = baseNameOf(written);
  if (!ownerName) return;
  const owner = instanceOf(facts.scopes.outerName(facts.source(ownerName)));
  const signature = facts.scopes.within(() => {
    const generic = written?.type === "pointer_type" ? written.children[0] : written;
    for (const [at, parameter] of (field(generic, "type_arguments")?.children ?? []).entries()) {
      const value: Expr = { op: "typeParameter", name: `#${at}`, bound: memberOf(owner, `@#${at}`) };
      facts.scopes.declare(facts.source(parameter), { value, fixed: true });
    }
    const value = typeOf(facts, written);
    const self = field(receiver, "name");
    if (self) facts.scopes.declare(facts.source(self), { value, fixed: true });
    return functionBody(facts, node);
  });
  facts.use(memberOf(owner, facts.source(name)), name, { role: "overrides" });
  facts.declarations.push(
    declaration("part", facts.source(ownerName), { members: [methodOf(facts, name, node, signature)] }),
  );
}
