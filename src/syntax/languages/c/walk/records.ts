// Structs, unions, classes and enums.
import { declaration, instanceOf, memberOf } from "../../../facts/expressions.ts";
import { type Declaration, type Expr, type TypeParameter, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { hasWord, pathOf, spellingOf } from "../declarators.ts";
import { expression } from "./expressions.ts";
import { type Holder, tie, walkItems } from "./items.ts";
import { prefixOf, type Scope } from "./scope.ts";
import { typeOf, wordsOf } from "./types.ts";

export interface RecordOptions {
  /** The class that it is declared in. */
  holder?: Holder;
  /** The name that a typedef gives it. */
  alias?: string;
  typeParameters?: TypeParameter[];
}

/** The scope that a qualified name is defined in: `void Shape::draw() {` is inside `Shape`. */
export function scopeOfDefinition(scope: Scope, name: PlainNode): Scope {
  const written = pathOf(name).scopes.map((each) => spellingOf(scope.facts.text, each));
  const qualifier = pathOf(name).scopes.at(-1);
  if (!qualifier) return scope;
  const words = wordsOf(scope, name).slice(0, -1);
  const owner = scope.read(words, { role: "uses_type" }, "type");
  const outer = written.length > 1 ? [scope.meaning(written.slice(0, 1), "type")] : [];
  const repeated = written.length > 1 && written[0] === scope.path[0] ? scope.path.length : 0;
  return scope.inner(written.slice(repeated), [...outer, owner]);
}

/** Declares a type that has a body, and gives a value of it. */
export function recordOf(outer: Scope, node: PlainNode, { holder, alias, typeParameters }: RecordOptions = {}): Expr {
  const { facts } = outer;
  const [written, body] = [field(node, "name"), field(node, "body")];
  if (!body) return UNKNOWN;
  const scope = written ? scopeOfDefinition(outer, written) : outer;
  const tag = written && spellingOf(facts.text, pathOf(written).leaf);
  const name = tag ?? alias;
  const isEnum = node.type === "enum_specifier";
  const isLocal = facts.scopes.current.frame !== undefined;
  const symbol = isLocal ? undefined : facts.symbolAt(body.start, alias ?? name ?? "");
  const clause = node.children.find(({ type }) => type === "base_class_clause");
  const bases = (clause?.children ?? [])
    .filter(({ type }) => /identifier$|^template_type$/.test(type))
    .map((base) => typeOf(scope, base, { role: "extends" }));
  const members: Declaration[] = [];
  const declared = declaration(isEnum ? "interface" : "class", name ?? "", { symbol, members, bases, typeParameters });
  const type = nameOf(scope, declared, isLocal, holder);
  const isNamed = name !== undefined && !isLocal;
  if (isEnum) enumerators(scope, node, declared, holder);
  else {
    const inner = isNamed ? scope.inner([name], scope.file.tree.isCpp ? [type] : []) : scope;
    facts.scopes.within(() => walkItems(inner, body, { name: name ?? "", members, bases, isNamed }));
  }
  if (isNamed && holder) holder.members.push(declared);
  else if (isNamed) {
    const full = { ...declared, name: prefixOf(scope.path) + name };
    scope.declare(full);
    tie(scope, full, body);
  } else {
    declared.symbol = isLocal || !holder ? facts.holderAt(body.start) : undefined;
    if (name) facts.scopes.declare(name, { value: type }, "type");
  }
  return instanceOf(type);
}

function nameOf(scope: Scope, declared: Declaration, isLocal: boolean, holder: Holder | undefined): Expr {
  const { name } = declared;
  if (name === "" || isLocal) return { op: "shape", declaration: declared };
  const owner = holder && scope.classes.at(-1);
  return owner
    ? memberOf(owner, name, "type")
    : { op: "included", name, scopes: [prefixOf(scope.path)], space: "type" };
}

/** Those of a plain enum are also names of the scope around it. A use of one is a use of the enum. */
function enumerators(scope: Scope, node: PlainNode, declared: Declaration, holder: Holder | undefined): void {
  const { facts } = scope;
  const body = field(node, "body");
  const isScoped = hasWord(scope.file.tree.code, node, body, /\benum\s+(?:class|struct)\b/);
  for (const enumerator of body?.children ?? []) {
    const written = field(enumerator, "name");
    if (!written) continue;
    expression(scope, field(enumerator, "value"));
    const name = facts.source(written);
    const constant = declaration("variable", name, { symbol: facts.holderAt(written.start), visibility: "module" });
    declared.members?.push(declaration("variable", name));
    if (isScoped) continue;
    if (facts.scopes.current.frame) facts.scopes.declare(name, { value: UNKNOWN });
    else if (holder && scope.classes.length > 0) holder.members.push(constant);
    else scope.declare({ ...constant, name: prefixOf(holder ? [] : scope.path) + name });
  }
}
