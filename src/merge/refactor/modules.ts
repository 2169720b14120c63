import { Layout } from "../../graph/resolve/layout.ts";
import type { Document } from "../../syntax/document.ts";
import type { TreeInfo } from "../../syntax/editing/refactor-rules.ts";
import type { ImportEntry } from "../../syntax/editing/rules.ts";
import type { Workbench } from "./workbench.ts";

/** Reads and spells imports, in the tree as it will be once the destination of a move exists. */
export interface Modules {
  /** The files that `specifier` brings into `from`, led by the one that it points at; none outside the tree. */
  filesOf(specifier: string, from: string): readonly string[];
  /** Likewise for one item of an import, which may name a module inside the one that it is taken from. */
  filesBehind(entry: ImportEntry, from: string): readonly string[];
  /** How `from` imports the file `to`, in the manner of `like` if that is given. */
  specifier(from: Document, to: string, like?: string): string;
}

export async function openModules(bench: Workbench, destination: string): Promise<Modules> {
  const { language } = bench.subject.doc.reader;
  const layout = Layout.of(language, [...(await bench.view.paths()), destination]);
  const declared = await bench.view.declarations(layout.manifests);
  const tree: TreeInfo = {
    paths: layout.sources,
    manifests: new Map([...declared].map(([path, text]) => [path, JSON.parse(text)])),
  };
  const resolution = await language.resolution();
  const files = {
    has: (path: string) => layout.sources.has(path),
    hasFolder: (folder: string) => layout.hasFolder(folder),
    endingIn: (suffix: string) => layout.endingIn(suffix),
    // A module that only a declaration names has no file to move from or to, so its imports stay as written.
    hasModule: () => false,
  };
  const imports = resolution.imports(files, tree.manifests);

  const filesBehind: Modules["filesBehind"] = ({ module, name }, from) => {
    const target = imports.resolveImport(module, from);
    if (typeof target === "string") return [];
    const inner = name === undefined ? undefined : imports.submodule?.(target.module, name);
    return (resolution.filesOf(inner ?? target.module, layout.filesIn) ?? []).filter(files.has);
  };
  const filesOf: Modules["filesOf"] = (module, from) => filesBehind({ module }, from);
  const specifier: Modules["specifier"] = (from, to, like) => {
    const found = bench.rules.move
      .specifiers(from, to, tree, like)
      .find((each) => filesOf(each, from.path).includes(to));
    if (found !== undefined) return found;
    throw bench.refusal(`${from.path} has no way to import ${to}`, "Choose a destination that it can import.");
  };
  return { filesOf, filesBehind, specifier };
}
