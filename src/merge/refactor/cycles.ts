import { sitesIn } from "../../graph/resolve/sites.ts";
import type { View } from "../../graph/view.ts";
import { unique } from "../../model/collections.ts";
import type { Document } from "../../syntax/document.ts";
import { holds } from "../../syntax/parsing/spans.ts";
import type { Modules } from "./modules.ts";
import type { Workbench } from "./workbench.ts";

/** Refuses a move whose new imports close a cycle that would fail to build or to load. */
export async function checkCycles(bench: Workbench, modules: Modules, after: View): Promise<void> {
  const loaded = new Map<string, string[]>();
  const loadedBy = async (path: string): Promise<string[]> => {
    const paths = loaded.get(path) ?? filesLoadedBy(bench, modules, await after.document(path));
    loaded.set(path, paths);
    return paths;
  };
  for (const path of bench.changed.keys()) {
    const old = filesLoadedBy(bench, modules, await bench.view.document(path));
    const added = (await loadedBy(path)).filter((each) => !old.includes(each));
    const peers = (await bench.moduleOf(await bench.current(path))).map((doc) => doc.path);
    const cycle = await pathTo(peers, added, loadedBy);
    if (cycle && (bench.rules.move.cyclesAlwaysBreak || (await isUsedAtLoad(after, cycle)))) {
      const hint = "Move what it depends on first, or choose another destination.";
      throw bench.refusal(`the imports would form a cycle: ${[path, ...cycle].join(" → ")}`, hint);
    }
  }
}

/** Imports of types alone, and those inside a function, load nothing when their file loads. */
function filesLoadedBy({ rules }: Workbench, modules: Modules, doc: Document | undefined): string[] {
  if (!doc) return [];
  const functions = doc.outline.symbols.filter(({ kind }) => kind === "Function" || kind === "Method");
  const statements = rules.move
    .everyImport(doc)
    .filter((statement) => !functions.some((outer) => holds(outer, statement)));
  const loading = statements.flatMap(({ items }) => items.filter(({ form }) => form !== "type"));
  const paths = unique(loading.flatMap((item) => modules.filesBehind(item, doc.path)));
  return paths.filter((path) => path !== doc.path && (rules.move.folders?.isImported(path) ?? true));
}

/** A shortest chain of imports from one of `starts` to one of `goals`. */
async function pathTo(
  goals: readonly string[],
  starts: readonly string[],
  next: (path: string) => Promise<string[]>,
): Promise<string[] | undefined> {
  const chains = new Map(starts.map((path) => [path, [path]]));
  for (const [path, chain] of chains) {
    if (goals.includes(path)) return chain;
    for (const further of await next(path)) if (!chains.has(further)) chains.set(further, [...chain, further]);
  }
  return undefined;
}

async function isUsedAtLoad(view: View, cycle: readonly string[]): Promise<boolean> {
  for (const path of cycle) {
    const sites = (await sitesIn(view, path)).filter(({ atLoad, inImport }) => atLoad && !inImport);
    if (sites.some(({ target }) => target && target.path !== path && cycle.includes(target.path))) return true;
  }
  return false;
}
