import { Layout } from "../../graph/resolve/layout.ts";
import type { Document } from "../../syntax/document.ts";
import type { TreeInfo } from "../../syntax/editing/refactor-rules.ts";
import type { Workbench } from "./workbench.ts";

/** Reads and spells imports, in the tree as it will be once the destination of a move exists. */
export interface Modules {
  /** The files that `specifier` brings into `from`, led by the one that it points at; none outside the tree. */
  filesOf(specifier: string, from: string): readonly string[];
  /** How `from` imports the file `to`, in the manner of `like` if that is given. */
  specifier(from: Document, to: string, like?: string): string;
}

export async function openModules(bench: Workbench, destination: string): Promise<Modules> {
  const { language } = bench.subject.doc.reader;
  const layout = new Layout(language, [...(await bench.view.paths()), destination]);
  const declared = await bench.view.declarations(layout.manifests);
  const tree: TreeInfo = {
    paths: layout.sources,
    manifests: new Map([...declared].map(([path, text]) => [path, JSON.parse(text)])),
  };
  const resolution = await language.resolution();
  const files = {
    has: (path: string) => layout.sources.has(path),
    hasFolder: (folder: string) => layout.hasFolder(folder),
  };
  const imports = resolution.imports(files, tree.manifests);

  const filesOf: Modules["filesOf"] = (specifier, from) => {
    const target = imports.resolveImport(specifier, from);
    const candidates = typeof target === "string" ? [] : (resolution.filesOf(target.module, layout.filesIn) ?? []);
    return candidates.filter(files.has);
  };
  const specifier: Modules["specifier"] = (from, to, like) => {
    const found = bench.rules.move
      .specifiers(from, to, tree, like)
      .find((each) => filesOf(each, from.path).includes(to));
    if (found !== undefined) return found;
    throw bench.refusal(`${from.path} has no way to import ${to}`, "Choose a destination that it can import.");
  };
  return { filesOf, specifier };
}
