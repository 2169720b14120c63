import { sitesIn } from "../../graph/resolve/sites.ts";
import { type View, withTexts } from "../../graph/view.ts";
import type { Place } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import { withImports, withoutImports } from "../../syntax/editing/imports.ts";
import { openModules } from "./modules.ts";
import { Workbench } from "./workbench.ts";

/**
 * New texts for those of `paths` that still import a moved symbol by name from its old file. Any other use of the old
 * place is left, and so reported as broken.
 */
export async function carryMove(
  view: View,
  { from, to }: { from: Place; to: Place },
  paths: readonly string[],
): Promise<Map<string, string>> {
  if ((await view.symbolsAt([to])).length === 0) return new Map();
  const bench = await Workbench.open(view, to, "move");
  const modules = await openModules(bench, to.path);
  for (const path of paths.filter((each) => bench.isOwnLanguage(each))) {
    const doc = await view.document(path);
    if (!doc || !(await isLost(view, path, to.name))) continue;
    const stale = bench.editing.imports
      .statementsIn(doc)
      .flatMap(({ items }) => items)
      .filter(({ name, module }) => name === to.name && modules.filesOf(module, path).includes(from.path));
    try {
      const fresh =
        path === to.path
          ? []
          : stale.map((item) => ({ ...item, module: modules.specifier(doc, to.path, item.module) }));
      const carried = await withImports(await withoutImports(doc, stale), fresh, doc);
      if (!(await isLost(await withTexts(view, [[path, carried.text]]), path, to.name))) bench.put(carried);
    } catch (error) {
      // A file that cannot import the new place keeps its broken use, which the contract check names.
      if (!(error instanceof CosmError)) throw error;
    }
  }
  return bench.texts();
}

async function isLost(view: View, path: string, name: string): Promise<boolean> {
  return (await sitesIn(view, path)).some(({ text, status }) => text === name && status === "missing");
}
