// What parses and will not compile. Names are matched by their spelling within the file, which is enough: a fault
// counts only when neither side had it.
import type { Node } from "web-tree-sitter";
import { groupBy } from "../../../model/collections.ts";
import type { Fault } from "../../merge-rules.ts";
import { codeChildren, fieldText, spanOf } from "../../merge-tables.ts";

export function faultsIn(root: Node): Fault[] {
  const faults = [repeatedMembers, shortLiterals, shortMatches, shortImpls, unboundModules].flatMap((find) =>
    find(root),
  );
  // Both sides may add to a fault that they both had, and that must not make it look new.
  return [...groupBy(faults, ({ message }) => message).values()].flatMap((alike) => alike.slice(0, 1));
}

export function attributesOf(item: Node | null): string {
  let written = "";
  for (
    let at = item?.previousNamedSibling;
    at && /^attribute_item$|comment$/.test(at.type);
    at = at.previousNamedSibling
  )
    if (at.type === "attribute_item") written += at.text;
  return written;
}

/** Namesakes under different conditions do not clash. */
export function conditionOf(item: Node): string {
  return (attributesOf(item).match(/#\[cfg\(.*?\)\]/gs) ?? []).map((each) => ` ${each.replace(/\s/g, "")}`).join("");
}

const faultAt = (node: Node, message: string): Fault => ({ ...spanOf(node), message });
const membersOf = (item: Node | undefined): Node[] => codeChildren(item?.childForFieldName("body"));
const namesOf = (nodes: readonly Node[]): string[] => nodes.map((node) => fieldText(node, "name")).filter(Boolean);

function itemsByName(root: Node, type: string): Map<string, Node> {
  return new Map(root.descendantsOfType(type).map((item) => [fieldText(item, "name"), item]));
}

/** The name of a type as written at `node`, with `Self` spelled out. */
function typeNamed(written: string, node: Node): string {
  let block = written === "Self" ? node.parent : null;
  while (block && block.type !== "impl_item") block = block.parent;
  return (block ? fieldText(block, "type") : written).replace(/<.*/s, "");
}

/** A type's own members clash even when they are in different blocks. */
function repeatedMembers(root: Node): Fault[] {
  const blocks = codeChildren(root).filter((item) => item.type === "impl_item" && !item.childForFieldName("trait"));
  const members = blocks.flatMap((block) =>
    membersOf(block)
      .filter((member) => member.childForFieldName("name"))
      .map((member) => ({
        member,
        key: `${fieldText(block, "type")}::${fieldText(member, "name")}${conditionOf(block)}${conditionOf(member)}`,
      })),
  );
  return [...groupBy(members, ({ key }) => key)].flatMap(([key, [, twin]]) =>
    twin ? faultAt(twin.member, `${key} is declared twice`) : [],
  );
}

function shortLiterals(root: Node): Fault[] {
  const structs = itemsByName(root, "struct_item");
  return root.descendantsOfType(["struct_expression", "struct_pattern"]).flatMap((node) => {
    const isPattern = node.type === "struct_pattern";
    const name = typeNamed(fieldText(node, isPattern ? "type" : "name"), node);
    const parts = isPattern ? codeChildren(node) : membersOf(node);
    if (parts.some(({ type }) => type === "base_field_initializer" || type === "remaining_field_pattern")) return [];
    const given = parts.map((part) => fieldText(part, "field") || fieldText(part, "name") || part.text);
    const wanted = namesOf(membersOf(structs.get(name)));
    return [
      ...wanted.filter((each) => !given.includes(each)).map((each) => `a ${name} is written without ${each}`),
      ...(isPattern || wanted.length === 0 ? [] : given)
        .filter((each) => /^\w+$/.test(each) && !wanted.includes(each))
        .map((each) => `${name} has no field ${each}`),
    ].map((message) => faultAt(node, message));
  });
}

function shortMatches(root: Node): Fault[] {
  const enums = itemsByName(root, "enum_item");
  return root.descendantsOfType("match_block").flatMap((block) => {
    const patterns = codeChildren(block)
      .map((arm) => fieldText(arm, "pattern"))
      .filter(Boolean);
    const owners = patterns.map((pattern) => /^&?(\w+)::/.exec(pattern)?.[1]);
    const [first] = owners;
    if (!first || owners.includes(undefined)) return [];
    const name = typeNamed(first, block);
    const covered = new Set(patterns.join(" ").match(/(?<=::)\w+/g));
    return namesOf(membersOf(enums.get(name)))
      .filter((variant) => !covered.has(variant))
      .map((variant) => faultAt(block, `a match does not cover ${name}::${variant}`));
  });
}

function shortImpls(root: Node): Fault[] {
  const traits = itemsByName(root, "trait_item");
  return root.descendantsOfType("impl_item").flatMap((block) => {
    const trait = typeNamed(fieldText(block, "trait"), block);
    const given = namesOf(membersOf(block));
    const required = membersOf(traits.get(trait)).filter(
      (member) => member.type !== "function_item" && !member.childForFieldName("value"),
    );
    return namesOf(required)
      .filter((name) => !given.includes(name))
      .map((name) => faultAt(block, `${fieldText(block, "type")} lacks ${trait}::${name}`));
  });
}

const TYPE_ITEMS = ["struct_item", "enum_item", "union_item", "trait_item", "type_item"];

/** The resolver takes an unknown name for one from outside, so it cannot tell that an import of it was dropped. */
function unboundModules(root: Node): Fault[] {
  const bound = new Set(
    root
      .descendantsOfType(["use_declaration", "mod_item"])
      .flatMap((item) =>
        item.type === "mod_item" ? fieldText(item, "name") : (item.text.match(/\w+(?=\s*[,;}]|::\{\s*self\b)/g) ?? []),
      ),
  );
  for (const item of root.descendantsOfType(TYPE_ITEMS)) bound.add(fieldText(item, "name"));
  return root.descendantsOfType(["scoped_identifier", "scoped_type_identifier", "type_identifier"]).flatMap((path) => {
    const isBare = path.type === "type_identifier" && path.parent?.type !== "scoped_type_identifier";
    const head = isBare ? path.text : fieldText(path, "path");
    return /^\w+$/.test(head) && !bound.has(head) ? faultAt(path, `${head} is no longer imported`) : [];
  });
}
