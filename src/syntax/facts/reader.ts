import { FactBuilder } from "./builder.ts";
import type { FactReader } from "./rules.ts";

/**
 * Makes a language's reader from its walk. `readManifest` gives plain data, and only what shapes imports, since any
 * change in it has the whole tree resolved again.
 */
export function factReaderOf<Tree>(
  walk: (tree: Tree, facts: FactBuilder) => void,
  readManifest: (kind: string, text: string) => object,
): FactReader<Tree> {
  const build = (tree: Tree, facts: FactBuilder): FactBuilder => facts.run(() => walk(tree, facts));
  return {
    readSource: (tree, text, outline) => build(tree, new FactBuilder(text, outline)).facts(),
    readUses: (tree, text, outline) => build(tree, new FactBuilder(text, outline)),
    readManifest: (kind, text) => ({
      declarations: JSON.stringify(readManifest(kind, text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"))),
      references: "",
    }),
  };
}
