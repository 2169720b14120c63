// Planning a move where a folder is a module: names need no import within it, and a qualifier outside it.
import type { Site } from "../../graph/resolve/sites.ts";
import { addressOf } from "../../model/code.ts";
import type { Document } from "../../syntax/document.ts";
import type { FolderModuleRules } from "../../syntax/editing/refactor-rules.ts";
import { textIn } from "../../syntax/parsing/spans.ts";
import type { MovePlan } from "./move-plan.ts";
import { leftAt } from "./workbench.ts";

export async function planBetweenFolders(plan: MovePlan, rules: FolderModuleRules): Promise<void> {
  const { bench, destination } = plan;
  const pathsOf = async (doc: Document): Promise<Set<string>> =>
    new Set((await bench.moduleOf(doc)).map(({ path }) => path));
  const [oldHome, newHome] = [await pathsOf(bench.subject.doc), await pathsOf(destination)];
  const crosses = !newHome.has(bench.subject.path);

  for (const site of await plan.sitesMoved()) {
    const doc = await bench.current(site.from.path);
    const { target } = site;
    const isPackage = doc.text[site.end] === "." && !site.qualifier && (target?.name ?? "") === "";
    for (const item of isPackage ? plan.bindingsOf(doc, site.text) : []) {
      if (plan.modules.filesOf(item.module, doc.path).includes(destination.path)) plan.in(doc.path).suspects.push(item);
      else plan.bring(doc, item);
    }
    if (!crosses || !target || target.name === "" || plan.carries(target)) continue;
    if (newHome.has(target.path)) await qualify(plan, rules, site, destination, undefined);
    else if (oldHome.has(target.path)) await qualify(plan, rules, site, destination, await bench.current(target.path));
  }
  if (!crosses) return;

  const { name } = bench.subject.symbol;
  for (const path of await bench.filesUsing(plan.places(), name)) {
    for (const site of await bench.sitesIn(path)) {
      if (site.status === "unknown" && site.text === name)
        plan.left.push(leftAt(site, `could not tell which ${name} this is`));
      if (!plan.carries(site.target) || plan.carries(site.from)) continue;
      await qualify(plan, rules, site, await bench.current(path), newHome.has(path) ? undefined : destination);
    }
  }
}

/** Respells a site, which will stand in `user`, for a target in the module of `home`, or with none in `user`'s own. */
async function qualify(
  plan: MovePlan,
  rules: FolderModuleRules,
  site: Site,
  user: Document,
  home: Document | undefined,
): Promise<void> {
  const { bench } = plan;
  const doc = await bench.current(site.from.path);
  bench.requireSound(doc);
  if (home && !rules.isExported(site.text)) {
    const reason = `${addressOf(site.from)} uses ${site.text}, which is not exported and would be in another package`;
    throw bench.refusal(reason, `Export ${site.text} first with cosm rename, or move within the package.`);
  }
  if (site.viaField || site.target?.name.includes(".")) return;
  const changes = plan.in(doc.path);
  const old = site.qualifier ?? { start: site.start, end: site.start };
  changes.suspects.push(
    ...plan.bindingsOf(doc, textIn(doc.text, old).replace(/\s*\.\s*$/, "")).filter(() => site.qualifier),
  );
  changes.edits.push({ start: old.start, end: old.end, text: home ? `${importedAs(plan, rules, user, home)}.` : "" });
}

function importedAs(plan: MovePlan, rules: FolderModuleRules, user: Document, home: Document): string {
  const {
    editing,
    rules: { move },
  } = plan.bench;
  const fault = rules.importFault(user.path, home);
  if (fault)
    throw plan.bench.refusal(`${user.path} would have to import it, but ${fault}`, "Choose another destination.");
  const module = plan.modules.specifier(user, home.path);
  const items = editing.imports.statementsIn(user).flatMap((statement) => statement.items);
  const present = items.find((item) => item.module === module && move.localName(item) !== "");
  const name = rules.moduleName(home);
  if (present) return present.alias ?? name;
  plan.need(user, { module, alias: move.localName({ module }) === name ? undefined : name });
  return name;
}
