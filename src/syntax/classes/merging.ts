// Merge rules that class-based languages share.
import type { Node } from "web-tree-sitter";
import type { ContractRules, EntryTraits, Lexicon } from "../merge-rules.ts";
import { codeChildren, fieldText, type ListShape } from "../merge-tables.ts";
import type { Scan } from "../parsing/scan.ts";

const KEYWORDS =
  /^(break|case|catch|continue|default|do|else|false|finally|for|foreach|if|new|null|return|switch|this|throw|true|try|while)$/;

export function lexiconOf(scan: (text: string) => Scan): Lexicon {
  return {
    literals: (text) => {
      const { strings, comments } = scan(text);
      return { strings, prose: comments };
    },
    keywords: KEYWORDS,
  };
}

export function compact(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Overloads share a key, so that one whose parameters change is still itself, and clash only on the same types. */
export function overload(name: string, types: readonly string[]): EntryTraits {
  return { role: "declaration", key: name, declares: [`${name}(${types.map(compact).join(", ")})`] };
}

/** Fields that two sides add cannot depend on each other, so their order is free. */
export function fieldsNamed(names: readonly string[]): EntryTraits {
  return { role: "declaration", key: `field ${names.join()}`, declares: names };
}

export function declaratorNames(node: Node | undefined): string[] {
  return codeChildren(node)
    .filter(({ type }) => type === "variable_declarator")
    .map((declarator) => fieldText(declarator, "name"))
    .filter((name) => name !== "");
}

/** A list of names, such as the interfaces of a class, whose order means nothing. */
export const NAME_SET: ListShape = {
  separator: ",",
  traits: ({ text }) => ({ role: "declaration", key: compact(text), declares: [compact(text)] }),
};

/** A call that is a statement of its own throws its result away. */
export const bindsResults: NonNullable<ContractRules["bindsResults"]> = (lineStart) =>
  !/^(?:await )?(?:[\w$.\\?]|->|::)*$/.test(lineStart);

/** Each of `widening` takes a number, and the types before it. */
export function numberTypes(widening: string): ContractRules["primitives"] {
  const names = widening.split(" ");
  return Object.fromEntries(names.map((name, at) => [name, ["a number", ...names.slice(0, at)]]));
}
