import { type Node, type Program, visitorKeys } from "oxc-parser";
import { type Entry, type EntryList, type EntryTraits, type MergeRules, named } from "../../merge-rules.ts";
import type { Span } from "../../outline.ts";
import { results } from "./merge-results.ts";
import { boundNames, memberTraits, statementTraits } from "./merge-traits.ts";
import { scan } from "./scan.ts";

export const merging: MergeRules<Program> = {
  entries: (program, text) => program.body.map((node) => entryOf(node, statementTraits(node, text), text)),
  lexicon: {
    literals: (text) => {
      const { strings, comments } = scan(text);
      return { strings, prose: comments };
    },
    keywords: /^(const|else|false|for|function|if|let|new|null|return|this|throw|true|typeof|undefined|var)$/,
    hasTwoQuotes: true,
  },
  contracts: {
    isHoisted: ({ kind, codeStart, nameStart }, text) =>
      kind === "Interface" || kind === "Type" || /\b(function|declare)\b/.test(text.slice(codeStart, nameStart)),
    results,
    builtInMethods: /^(toString|toLocaleString|toJSON|valueOf)$/,
    primitives: {
      string: ["a string"],
      number: ["a number"],
      bigint: ["a number"],
      boolean: ["a boolean"],
      null: ["a null"],
      undefined: ["a null"],
      void: ["a null", "undefined"],
    },
    containers: [/^(?:readonly )?([\w.]+)\[\]$/, /^Set<(.+)>$/, /^Map<.+>$/, /^Promise<(.+)>$/],
  },
};

function entryOf(node: Node, traits: EntryTraits, text: string): Entry {
  // Decorators written before `export` lie outside the statement's own span.
  const inner = "declaration" in node ? node.declaration : node;
  const decorator = inner && "decorators" in inner ? inner.decorators?.[0] : undefined;
  const start = Math.min(node.start, decorator?.start ?? node.start);
  return { ...traits, start, end: node.end, lists: () => listsIn(node, text) };
}

function childrenOf(node: Node): Node[] {
  const fields = node as unknown as Record<string, Node | null | (Node | null)[]>;
  return (visitorKeys[node.type] ?? []).flatMap((key) => fields[key] ?? []).filter((child) => child !== null);
}

function listsIn(node: Node, text: string): EntryList[] {
  const list = listOf(node, text);
  if (list) return [list];
  const lists = childrenOf(node).flatMap((child) => listsIn(child, text));
  return lists.sort((left, right) => left.start - right.start);
}

function listOf(node: Node, text: string): EntryList | undefined {
  const list = <Child extends Node>(
    children: readonly Child[],
    traits: (child: Child, at: number) => EntryTraits,
    span: Span = { start: node.start + 1, end: node.end - 1 },
  ): EntryList => ({ ...span, entries: children.map((child, at) => entryOf(child, traits(child, at), text)) });
  const source = ({ start, end }: Span): string => text.slice(start, end);
  const member = (child: Node): EntryTraits => memberTraits(child, text);

  switch (node.type) {
    case "BlockStatement":
    case "TSModuleBlock":
      return list<Node>(node.body, (child) => statementTraits(child, text));
    case "ClassBody":
    case "TSInterfaceBody":
      return list<Node>(node.body, member);
    case "TSTypeLiteral":
      return list(node.members, member);
    case "ObjectExpression":
      return { ...list(node.properties, member), separator: "," };
    case "TSEnumBody": {
      const positional = node.members.some(({ initializer }) => !initializer);
      const traits = ({ id, initializer }: (typeof node.members)[number]): EntryTraits => ({
        ...named(source(id)),
        positional,
        declares: [source(id), ...(initializer ? [`the value ${source(initializer)}`] : [])],
      });
      return { ...list(node.members, traits), separator: "," };
    }
    case "ImportDeclaration":
    case "ExportNamedDeclaration": {
      const specifiers = (node.specifiers as Node[]).filter(({ type }) => /^(Import|Export)Specifier$/.test(type));
      const [first, last] = [specifiers[0], specifiers.at(-1)];
      if (!first || !last) return undefined;
      const span = { start: text.indexOf("{", node.start) + 1, end: text.indexOf("}", last.end) };
      const traits = (child: Node): EntryTraits => ({ ...named(boundNames(child).join()), role: "import" });
      return span.start <= first.start ? { ...list(specifiers, traits, span), separator: "," } : undefined;
    }
    case "SwitchStatement": {
      const { cases, discriminant } = node;
      const span = { start: text.indexOf("{", discriminant.end) + 1, end: node.end - 1 };
      // A case may stand anywhere if nothing falls into it or out of it, and `switch (true)` is a chain of ifs.
      const isFree = (at: number): boolean =>
        discriminant.type !== "Literal" && leaves(cases[at]) && (at === 0 || leaves(cases[at - 1]));
      const traits = ({ test }: (typeof cases)[number], at: number): EntryTraits => ({
        ...named(test ? `case ${source(test)}` : "default"),
        role: isFree(at) ? "declaration" : "statement",
      });
      return list(cases, traits, span);
    }
    default:
      return undefined;
  }
}

function leaves(node: Node | undefined): boolean {
  if (node?.type === "SwitchCase") return leaves(node.consequent.at(-1));
  if (node?.type === "BlockStatement") return leaves(node.body.at(-1));
  return /^(Break|Continue|Return|Throw)Statement$/.test(node?.type ?? "");
}
