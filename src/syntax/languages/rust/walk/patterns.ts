import { READ } from "../../../facts/builder.ts";
import { firstOf, hookOf, instanceOf, itemOf, memberOf } from "../../../facts/expressions.ts";
import { type Expr, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { bare, isCapital, lastNameOf, nameAt, readPath, segmentsOf, type Walk } from "./paths.ts";
import { typeOf } from "./types.ts";

/** A field may share its name with a method. That of an enum's variant is filed under the variant's name too. */
export const fieldKey = (name: string | number, variant = ""): string => `${variant}.${name}`;

/** Declares the names that a pattern takes from `value`. */
export function bind(walk: Walk, pattern: PlainNode | undefined, value: Expr): void {
  if (pattern) walk.facts.nested(() => readPattern(walk, pattern, value), undefined);
}

function readPattern(walk: Walk, node: PlainNode, value: Expr): void {
  const { facts } = walk;
  switch (node.type) {
    case "identifier":
    case "shorthand_field_identifier":
      if (isCapital(facts.source(node))) nameAt(walk, node, READ);
      else facts.scopes.declare(facts.source(node), { value });
      break;
    case "scoped_identifier":
      readPath(walk, segmentsOf(node), READ);
      break;
    case "tuple_pattern":
      bindInOrder(walk, node, node.children, (at) => itemOf(value, at));
      break;
    case "slice_pattern":
      for (const child of node.children)
        bind(walk, child, child.type === "captured_pattern" ? value : hookOf(value, "element"));
      break;
    case "tuple_struct_pattern":
      bindInOrder(walk, node, node.children.slice(1), fieldsOf(walk, node, value));
      break;
    case "struct_pattern": {
      const fieldAt = fieldsOf(walk, node, value);
      for (const child of node.children) {
        const name = field(child, "name");
        if (name && child.type === "field_pattern")
          bind(walk, field(child, "pattern") ?? name, fieldAt(facts.source(name)));
      }
      break;
    }
    default:
      for (const child of node.children) if (child.field !== "condition") bind(walk, child, value);
  }
}

/** The tree has no node for `_`, so a position is told by the commas. None is known after `..`. */
function bindInOrder(walk: Walk, list: PlainNode, items: readonly PlainNode[], itemAt: (at: number) => Expr): void {
  let [at, from, isKnown] = [0, list.type === "tuple_pattern" ? list.start : (list.children[0]?.end ?? 0), true];
  for (const item of items) {
    at += walk.facts.source({ start: from, end: item.start }).split(",").length - 1;
    from = item.end;
    isKnown &&= item.type !== "remaining_field_pattern";
    bind(walk, item, isKnown ? itemAt(at) : UNKNOWN);
  }
}

function fieldsOf(walk: Walk, pattern: PlainNode, value: Expr): (name: string | number) => Expr {
  const path = bare(field(pattern, "type") ?? pattern);
  const variant = lastNameOf(walk, path);
  if (variant === "Self") {
    const self = typeOf(walk, path);
    return (name) => memberOf(self, fieldKey(name));
  }
  const { target, owner } = readPath(walk, segmentsOf(path), READ);
  return (name) => {
    const key = fieldKey(name, variant);
    const declared = memberOf(value, key);
    if (variant === "Some" || variant === "Ok") return firstOf(hookOf(value, "element"), declared);
    if (variant === "Err") return firstOf(memberOf(value, "@error"), declared);
    // The value knows its type's arguments; the pattern's own path serves where nothing is known of the value.
    const byPath = [memberOf(owner ?? UNKNOWN, key), memberOf(instanceOf(target), fieldKey(name))];
    return firstOf(declared, memberOf(value, fieldKey(name)), ...byPath);
  };
}
