import { ownNamespace } from "../../../classes/resolution.ts";
import { type Handler, type Position, skip, type Walker } from "../../../classes/walk/walker.ts";
import { IMPORTED } from "../../../facts/builder.ts";
import { declaration } from "../../../facts/expressions.ts";
import { type Declaration, type Expr, PROJECT_OPENS } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { moduleTag } from "../../../facts/stored.ts";
import { typeNameOf } from "./types.ts";

function inside(walk: Walker, node: PlainNode): Position {
  let { namespace, namespaces } = walk.position;
  for (const segment of walk.text(field(node, "name")).split(/\s*\.\s*/)) {
    // A namespace that holds only other namespaces exists all the same.
    if (namespace !== "") walk.facts.tags.push([moduleTag(namespace), ""]);
    namespace = namespace === "" ? segment : `${namespace}.${segment}`;
    namespaces = [...namespaces, ownNamespace(namespace)];
  }
  return { ...walk.position, namespace, namespaces };
}

function importedType(walk: Walker, target: PlainNode): Expr {
  const { expr, at } = typeNameOf(walk, target, IMPORTED);
  return at ? walk.facts.use(expr, at, IMPORTED) : expr;
}

function aliasOf(walk: Walker, name: string, target: PlainNode): Declaration {
  const isNamed = /^(?:identifier|\w*qualified_name)$/.test(target.type) && !walk.text(target).endsWith(">");
  return isNamed
    ? declaration("alias", name, { value: importedType(walk, target), renames: true })
    : declaration("type", name, { value: walk.type(target, IMPORTED) });
}

function openedBy(walk: Walker, target: PlainNode, isStatic: boolean): Expr {
  const specifier = walk.text(target).replace(/^global::| /g, "");
  // Inside a namespace, a name may be relative to it.
  const isAbsolute = !isStatic && (walk.position.namespace === "" || /^(?:System|Microsoft)\b/.test(specifier));
  return isAbsolute ? { op: "module", specifier } : importedType(walk, target);
}

const using: Handler = (walk, node) => {
  const { facts, position } = walk;
  const [name, target] = [field(node, "name"), node.children.at(-1)];
  if (!target) return;
  const [, isGlobal, isStatic] = /^(global )?using (static )?/.exec(walk.text(node)) ?? [];
  const alias = name && name !== target ? aliasOf(walk, walk.text(name), target) : undefined;
  const opened: Expr = alias
    ? { op: "shape", declaration: declaration("namespace", "", { members: [alias] }) }
    : openedBy(walk, target, isStatic !== undefined);
  if (isGlobal)
    facts.declarations.push(declaration("variable", PROJECT_OPENS, { module: PROJECT_OPENS, bases: [opened] }));
  else if (alias) facts.declarations.push({ ...alias, visibility: "file" });
  else if (position.namespace === "" || opened.op === "module") facts.header.opens.push(opened);
  else walk.position = { ...position, namespaces: position.namespaces.toSpliced(-1, 0, opened) };
};

/** Reads a file, whose loose statements are the body of its `Main`. */
export function readStatements(walk: Walker, nodes: readonly PlainNode[]): void {
  const isLoose = ({ type }: PlainNode): boolean => type === "global_statement";
  const loose = nodes.filter(isLoose).flatMap(({ children }) => children);
  const { position } = walk;
  walk.all(nodes.filter((node) => !isLoose(node)));
  walk.at(position, () => walk.all(loose));
}

export const NAMESPACES: Record<string, Handler> = {
  using_directive: using,
  extern_alias_directive: skip,
  namespace_declaration: (walk, node) => walk.at(inside(walk, node), () => walk.all(field(node, "body")?.children)),
  file_scoped_namespace_declaration: (walk, node) => {
    walk.position = inside(walk, node);
  },
};
