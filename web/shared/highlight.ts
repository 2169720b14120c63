import { common, createLowlight } from "lowlight";

export interface Token {
  text: string;
  className?: string;
}

const lowlight = createLowlight(common);
type Tree = ReturnType<typeof lowlight.highlight>["children"];

function tokensOf(tree: Tree, className?: string): Token[] {
  return tree.flatMap((node) => {
    if (node.type === "element") return tokensOf(node.children, [node.properties.className].flat().join(" "));
    return node.type === "text" ? { text: node.value, className } : [];
  });
}

/** The tokens of each line, never HTML. Undefined where the path's extension is of no known language. */
export function highlight(lines: readonly string[], path: string): Token[][] | undefined {
  const extension = path.slice(path.lastIndexOf(".") + 1);
  if (extension in Object.prototype || !lowlight.registered(extension)) return undefined;
  const highlighted: Token[][] = [[]];
  for (const { text, className } of tokensOf(lowlight.highlight(extension, lines.join("\n")).children)) {
    for (const [at, part] of text.split("\n").entries()) {
      if (at > 0) highlighted.push([]);
      highlighted.at(-1)?.push({ text: part, className });
    }
  }
  return highlighted;
}
