import { type Language, type Node, Parser } from "web-tree-sitter";
import { type PlainNode, plainTree } from "../../../facts/plain-tree.ts";

/** The tree of some source, placed as if it stood at `offset`; undefined if it does not parse. */
export type FragmentParser = (source: string, offset: number) => PlainNode | undefined;

const LEAVES =
  /^(?!scoped_).*identifier$|(?:string|integer|float|char|boolean)_literal$|^(?:token_tree|lifetime|attribute_item)$/;

const engines = new WeakMap<Language, Parser>();

export function treeOf(root: Node): PlainNode {
  return plainTree(root, LEAVES);
}

/** For the arguments of macros, which the grammar leaves as bare tokens. */
export function fragmentParser(grammar: Language): FragmentParser {
  const engine = engines.get(grammar) ?? new Parser().setLanguage(grammar);
  engines.set(grammar, engine);
  return (source, offset) => {
    const tree = engine.parse(source.replaceAll("\r", "\n"), null, { progressCallback: ({ hasError }) => hasError });
    if (!tree) engine.reset();
    const root = tree && !tree.rootNode.hasError ? treeOf(tree.rootNode) : undefined;
    tree?.delete();
    const pending = root ? [root] : [];
    for (let node = pending.pop(); node; node = pending.pop()) {
      node.start += offset;
      node.end += offset;
      for (const child of node.children) pending.push(child);
    }
    return root;
  };
}
