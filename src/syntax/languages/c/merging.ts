import { field, fields, type PlainNode } from "../../facts/plain-tree.ts";
import {
  type Entry,
  type EntryList,
  type EntryTraits,
  type MergeRules,
  named,
  valueDeclared,
} from "../../merge-rules.ts";
import type { Span } from "../../outline.ts";
import { textIn } from "../../parsing/spans.ts";
import { declaratorOf, isMacroCall, macroHeadOf, SPECIFIER, unwrapped } from "./declarators.ts";
import { contracts } from "./merge-contracts.ts";
import { type Directive, includedBy, macroOf, opensGroup, partsGroup } from "./parse/directives.ts";
import { HOLDS_DECLARATIONS, type SourceTree } from "./parse/tree.ts";
import { scan } from "./scan.ts";

export const merging: MergeRules<SourceTree> = {
  entries: (tree, text) => new Lister(tree, text).entriesOf(tree.root.children, tree.root),
  lexicon: {
    literals: (text) => {
      const { strings, comments } = scan(text);
      return { strings, prose: comments };
    },
    keywords: /^(break|case|const|continue|do|else|for|goto|if|return|sizeof|static|struct|switch|void|while)$/,
  },
  contracts,
};

/** Lists this deep are merged as text, which spares the stack. */
const DEEPEST = 200;

class Lister {
  private readonly tree: SourceTree;
  private readonly text: string;
  private readonly firstInclude: number;
  private readonly directives: Map<number, Directive>;

  constructor(tree: SourceTree, text: string) {
    this.tree = tree;
    this.text = text;
    this.firstInclude = tree.directives.find((each) => includedBy(text, each))?.start ?? -1;
    this.directives = new Map(tree.directives.map((each) => [each.start, each]));
  }

  /** An `#if` with its `#endif` is one entry, with a list for each branch, so that nothing crosses a condition. */
  entriesOf(nodes: readonly PlainNode[], parent: PlainNode): Entry[] {
    const entries: Entry[] = [];
    const open: number[] = [];
    let marks: number[] = [];
    for (const [at, node] of nodes.entries()) {
      const directive = this.directiveOf(node);
      if (directive && opensGroup(directive) && open.push(at) === 1) marks = [at];
      else if (open.length === 0) entries.push(this.entryOf(node, parent));
      else if (directive && open.length === 1 && partsGroup(directive)) marks.push(at);
      else if (directive?.name === "endif" && open.pop() === marks[0])
        entries.push(this.groupOf(nodes, [...marks, at], parent));
    }
    const rest = nodes.slice(open[0] ?? nodes.length);
    return [
      ...entries,
      ...rest.map(({ start, end }): Entry => ({ start, end, role: "statement", declares: [], lists: () => [] })),
    ];
  }

  private directiveOf({ type, start }: PlainNode): Directive | undefined {
    return type === "directive" ? this.directives.get(start) : undefined;
  }

  private groupOf(nodes: readonly PlainNode[], marks: readonly number[], parent: PlainNode): Entry {
    const [start = 0, end = 0] = [nodes[marks[0] ?? 0]?.start, nodes[marks.at(-1) ?? 0]?.end];
    const lists = (): EntryList[] =>
      marks.slice(1).map((to, at) => {
        const from = marks[at] ?? 0;
        const entries = this.entriesOf(nodes.slice(from + 1, to), parent);
        return { start: nodes[from]?.end ?? start, end: nodes[to]?.start ?? end, entries };
      });
    return { start, end, role: "statement", key: this.words(nodes[marks[0] ?? 0] ?? parent), declares: [], lists };
  }

  private words(span: Span): string {
    return textIn(this.text, span).replace(/\s+/g, " ");
  }

  private entryOf(node: PlainNode, parent: PlainNode): Entry {
    return {
      start: node.start,
      end: Math.min(node.end, this.text.length),
      ...this.traitsOf(node, parent),
      lists: () => this.listsIn(node, 0),
    };
  }

  private listsIn(node: PlainNode, depth: number): EntryList[] {
    const { type, children } = node;
    const span = { start: node.start + 1, end: node.end - 1 };
    if (depth > DEEPEST || node.end > this.text.length) return [];
    if (HOLDS_DECLARATIONS.test(type) || type === "compound_statement")
      return [{ ...span, entries: this.entriesOf(children, node) }];
    if (type !== "enumerator_list" && type !== "initializer_list")
      return children.flatMap((child) => this.listsIn(child, depth + 1));
    if (children.some((child) => child.type === "directive" || child.type === "loose")) return [];
    const isByName = children.every(
      (child) => field(child, "value") && /^(?:enumerator|initializer_pair)$/.test(child.type),
    );
    const entries = children.map((child): Entry => {
      const name = field(child, "name") ?? field(child, "designator");
      const value = type === "enumerator_list" ? field(child, "value") : undefined;
      const key =
        name &&
        this.words({
          start: child.start,
          end: name === field(child, "name") ? name.end : (field(child, "value")?.start ?? name.end),
        });
      // Two sides that each take the next free value must not both get it.
      const declares = [...(key ? [key] : []), ...(value ? [valueDeclared(this.words(value))] : [])];
      const traits: EntryTraits = isByName
        ? { role: "declaration", key, declares }
        : { key: key ?? this.words(child), declares, positional: true };
      return { start: child.start, end: child.end, ...traits, lists: () => this.listsIn(child, depth + 1) };
    });
    return [{ ...span, separator: ",", entries }];
  }

  private traitsOf(item: PlainNode, parent: PlainNode): EntryTraits {
    const directive = this.directiveOf(item);
    if (directive) return this.directiveTraits(directive);
    const node = unwrapped(item);
    const head = this.tree.heads.get(field(node, "type")?.start ?? -1);
    if (head) return named(macroHeadOf(this.text, this.tree.code, head).name);
    const declarators = fields(node, "declarator").map(declaratorOf);
    const names = declarators.flatMap(({ name }) => (name ? this.words(name) : []));
    if (parent.type === "compound_statement") {
      const label = node.type === "case_statement" ? field(node, "value") : undefined;
      return { role: "statement", declares: label ? [`case ${this.words(label)}`] : names };
    }
    const [first] = declarators;
    const tag = field(node, "name");
    if (node.type === "namespace_definition")
      return { role: "declaration", key: `namespace ${tag ? this.words(tag) : ""}`, declares: [] };
    if (tag && (node.type === "alias_declaration" || SPECIFIER.test(node.type))) {
      return node.type === "alias_declaration" || field(node, "body")
        ? named(`type ${this.words(tag)}`)
        : { role: "declaration", key: this.words(node), declares: [] };
    }
    if (!first?.name)
      return { role: "statement", key: node.type === "access_specifier" ? this.words(node) : undefined, declares: [] };
    if (first.callable) {
      return !field(node, "type") &&
        parent.type !== "field_declaration_list" &&
        isMacroCall(this.text, node, first, undefined)
        ? { role: "statement", declares: [] }
        : this.functionTraits(node, names.join(), first.callable, parent);
    }
    // A field's place is its offset, and its turn in an initializer.
    if (parent.type === "field_declaration_list" && node.type === "field_declaration")
      return { key: names.join(), declares: names, positional: true };
    const isExtern = /^extern\b/.test(textIn(this.tree.code, node));
    return { role: "declaration", key: `${isExtern ? "extern " : ""}${names}`, declares: isExtern ? [] : names };
  }

  /** Overloads share a key, so that one whose parameters change is still itself; only C++ lets them share a name. */
  private functionTraits(node: PlainNode, name: string, callable: PlainNode, parent: PlainNode): EntryTraits {
    const types = (field(callable, "parameters")?.children ?? []).map((parameter) => {
      const own = declaratorOf(field(parameter, "declarator")).name;
      return this.words({ start: parameter.start, end: own?.start ?? parameter.end }).replaceAll(" ", "");
    });
    const tail = /\)\s*const\b/.test(this.words(callable)) ? " const" : "";
    const whole = this.tree.isCpp ? `${name}(${types.join(", ")})${tail}` : name;
    if (node.type === "function_definition" || parent.type === "field_declaration_list")
      return { role: "declaration", key: name, declares: [whole] };
    return { role: "declaration", key: `${name};`, declares: [`the prototype of ${whole}`] };
  }

  private directiveTraits(directive: Directive): EntryTraits {
    const header = includedBy(this.text, directive);
    if (header) return { role: "import", key: header, declares: [`#include ${header}`] };
    const macro = macroOf(this.tree.code, directive);
    if (!macro) return { role: "statement", declares: [] };
    const name = this.words(macro.name);
    const value = this.tree.code.slice(macro.name.end, directive.end).trim();
    // Numbered macros with one prefix are an enum. A macro above every include is there for the headers to see.
    const isNumbered = /^\(?\d/.test(value) && name.lastIndexOf("_") > 0;
    const numbered = isNumbered ? [`${valueDeclared(value)} for ${name.slice(0, name.lastIndexOf("_"))}_*`] : [];
    const role = directive.start < this.firstInclude ? "header" : "declaration";
    return { role, key: `#define ${name}`, declares: [`#define ${name}`, ...numbered] };
  }
}
