// The text of `Facts`: one line for each name, so that a reader unpacks only what it looks up, and a comparison of two
// versions needs no unpacking at all.
import { groupBy, unique } from "../../model/collections.ts";
import type { Declaration, Header, Reference } from "./form.ts";
import { pack } from "./packing.ts";

/** Lets a top-level declaration be found from anywhere in the tree, by something other than its module. */
export type Tag = [tag: string, name: string];

const MODULE_MARK = "\u001f";

/** Also the tag of a declaration that names its module. */
export function entryOf(name: string, module?: string): string {
  return module === undefined ? name : module + MODULE_MARK + name;
}

export function splitEntry(entry: string): { name: string; module?: string } {
  const mark = entry.indexOf(MODULE_MARK);
  return mark < 0 ? { name: entry } : { module: entry.slice(0, mark), name: entry.slice(mark + 1) };
}

/** The tag of a file that declares something in the module. */
export function moduleTag(module: string): string {
  return `module ${module}`;
}

/** The tag of an interface that any type with the right methods satisfies, given one of those methods. */
export function methodTag(method: string): string {
  return `method ${method}`;
}

/** The tag of a type that may make the methods of its base `name` serve an interface that the base knows nothing of. */
export function baseTag(name: string): string {
  return `base ${name}`;
}

/** The tag of a `part` whose `value` names the type that it adds to, which may be in any module. */
export function partTag(name: string): string {
  return `part ${name}`;
}

/** A type with a thousand methods declared apart would otherwise have a thousand parts to go through at each use. */
function withPartsJoined(declarations: readonly Declaration[]): Declaration[] {
  const isJoinable = ({ kind, value }: Declaration): boolean => kind === "part" && !value;
  const parts = declarations.filter(isJoinable);
  const [first] = parts;
  if (!first) return [...declarations];
  const joined = {
    ...first,
    members: parts.flatMap(({ members = [] }) => members),
    bases: unique(parts.flatMap(({ bases = [] }) => bases)),
  };
  return [...declarations.filter((each) => !isJoinable(each)), joined];
}

export function writeDeclarations(header: Header, tags: readonly Tag[], declarations: readonly Declaration[]): string {
  const entries = groupBy(declarations, ({ name, module }) => entryOf(name, module));
  for (const [entry, own] of entries) if (own.length > 1) entries.set(entry, withPartsJoined(own));
  const moduleTags = [...entries.keys()].filter((entry) => entry.includes(MODULE_MARK)).map((entry) => [entry, entry]);
  const modules = unique(declarations.flatMap(({ module }) => module ?? [])).map((module) => [moduleTag(module), ""]);
  return `${pack([header])}\n${JSON.stringify([...tags, ...moduleTags, ...modules])}\n${writeLines(entries)}`;
}

/** The packed header and the JSON of the tags, and where the lines of declarations start. */
export function readPreamble(text: string): { header: string; tags: string; end: number } {
  const headerEnd = text.indexOf("\n");
  const tagsEnd = text.indexOf("\n", headerEnd + 1);
  return { header: text.slice(0, headerEnd), tags: text.slice(headerEnd + 1, tagsEnd), end: tagsEnd + 1 };
}

export function writeLines(groups: ReadonlyMap<string, readonly (Declaration | Reference)[]>): string {
  return joinLines(new Map([...groups].map(([name, records]) => [name, pack(records)])));
}

/** The reverse of `readLines`. They go in the order of their names, so one can be put in without the others' source. */
export function joinLines(lines: ReadonlyMap<string, string>): string {
  return [...lines.keys()]
    .sort()
    .map((name) => `${JSON.stringify(name)}\t${lines.get(name)}\n`)
    .join("");
}

/** Packed records by name. For references, that is the name of their place. */
export function readLines(text: string, from = 0): Map<string, string> {
  const lines = new Map<string, string>();
  for (let start = from; start < text.length; ) {
    const tab = text.indexOf("\t", start);
    const end = text.indexOf("\n", tab);
    const name = text.slice(start + 1, tab - 1);
    lines.set(name.includes("\\") ? JSON.parse(`"${name}"`) : name, text.slice(tab + 1, end));
    start = end + 1;
  }
  return lines;
}
