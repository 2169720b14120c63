import { type FactBuilder, IMPORTED } from "../../../facts/builder.ts";
import { declaration, memberOf } from "../../../facts/expressions.ts";
import type { Expr } from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import { bind } from "./bindings.ts";

function moduleNamed(facts: FactBuilder, node: PlainNode): Expr {
  return { op: "module", specifier: facts.source(node).replace(/[\s\\]/g, "") };
}

export function importStatement(facts: FactBuilder, node: PlainNode): void {
  const from = field(node, "module_name");
  const module = from && moduleNamed(facts, from);
  if (from && module && node.children.some(({ type }) => type === "wildcard_import")) {
    facts.header.opens.unshift(facts.use(module, from, IMPORTED));
    facts.header.reexports.unshift(module);
  }
  for (const item of fields(node, "name")) {
    const alias = field(item, "alias");
    const path = field(item, "name") ?? item;
    const imported = facts.use(
      module ? memberOf(module, facts.source(path)) : moduleNamed(facts, path),
      path,
      IMPORTED,
    );
    // `import a.b` binds `a`.
    const name = alias ?? path.children[0] ?? path;
    const value = module || alias ? imported : moduleNamed(facts, name);
    bind(facts, name, declaration("alias", facts.source(name), { value, renames: module && alias !== undefined }));
  }
}

/** The strings in `__all__` name what the module exports, and must follow a rename. */
export function exportList(facts: FactBuilder, list: PlainNode): void {
  for (const item of list.children) {
    const content = item.children.find(({ type }) => type === "string_content");
    if (content) facts.name(facts.source(content), content, IMPORTED);
  }
}
