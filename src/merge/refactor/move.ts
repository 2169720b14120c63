import { sitesIn } from "../../graph/resolve/sites.ts";
import { type View, withTexts } from "../../graph/view.ts";
import type { Place } from "../../model/code.ts";
import { unique } from "../../model/collections.ts";
import { type Document, parseDocument } from "../../syntax/document.ts";
import { withImports, withoutImports } from "../../syntax/editing/imports.ts";
import { insertSource, newFileText, type Placement, removeSymbol } from "../../syntax/editing/index.ts";
import type { ImportEntry } from "../../syntax/editing/rules.ts";
import { folderOf } from "../../syntax/facts/paths.ts";
import type { OutlineSymbol } from "../../syntax/outline.ts";
import { indentAt, withLineFeeds } from "../../syntax/parsing/lines.ts";
import { applyEdits, holds } from "../../syntax/parsing/spans.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import { checkCycles } from "./cycles.ts";
import { twinsOf } from "./family.ts";
import { openModules } from "./modules.ts";
import { planBetweenFiles } from "./move-file-modules.ts";
import { planBetweenFolders } from "./move-folder-modules.ts";
import { MovePlan } from "./move-plan.ts";
import { verify } from "./verify.ts";
import { type Located, located, mentions, plainName, type Refactoring, Workbench } from "./workbench.ts";

const BY_HAND = "Move it with cosm add and cosm remove, or edit the files and commit.";

/**
 * Moves a top-level symbol to another file, and mends the imports on every side. A destination that the view lacks is
 * taken to be new, so the caller must first refuse one that exists but cannot be parsed.
 */
export async function moveSymbol(view: View, place: Place, toPath: string): Promise<Refactoring> {
  const bench = await Workbench.open(view, place, "move");
  if (toPath === place.path) return { texts: new Map(), place, relocated: [], left: [] };
  const destination = await destinationOf(bench, toPath);
  bench.put(destination);
  const moved = await symbolsToMove(bench, destination);
  const plan = new MovePlan(bench, await openModules(bench, toPath), moved, destination);
  const { files, folders } = bench.rules.move;
  if (files) await planBetweenFiles(plan, files);
  if (folders) await planBetweenFolders(plan, folders);
  await carryOut(plan);

  const { symbols } = (await bench.current(toPath)).outline;
  const now = ({ name }: Place): Place => {
    const isRepeat = destination.outline.symbols.some(({ qualifiedName }) => qualifiedName === plainName(name));
    const last = isRepeat || !symbols.some(({ qualifiedName }) => qualifiedName === name);
    return {
      path: toPath,
      name: last
        ? (symbols.findLast((each) => plainName(each.qualifiedName) === plainName(name))?.qualifiedName ?? name)
        : name,
    };
  };
  const relocated = plan.places().map((from) => ({ from, to: now(from) }));
  const result = { texts: await bench.texts(), place: now(place), relocated, left: plan.left };
  const users = await bench.filesUsing(moved, bench.subject.symbol.name);
  await checkCycles(bench, plan.modules, await verify(bench, result, users, BY_HAND));
  return result;
}

async function destinationOf(bench: Workbench, path: string): Promise<Document> {
  const reader = sourceReaderOf(path);
  const { displayName } = bench.subject.doc.reader;
  if (!reader || !bench.isOwnLanguage(path))
    throw bench.refusal(`${path} is not a ${displayName} file`, "Give a path with a fitting extension.");
  const existing = await bench.view.document(path);
  if (existing) return existing;
  const siblings =
    folderOf(path) === folderOf(bench.subject.path) ? [bench.subject.doc] : await bench.filesIn(folderOf(path));
  const start = await newFileText(path, siblings[0]);
  return parseDocument(path, (bench.rules.move.headerFrom?.(bench.subject.doc) ?? "") + start, reader);
}

/** The subject, with what cannot be parted from it: its twins, and a type's methods when it leaves their module. */
async function symbolsToMove(bench: Workbench, destination: Document): Promise<Located[]> {
  const { subject, rules } = bench;
  const newHome = await bench.moduleOf(destination);
  const crosses = !newHome.some(({ path }) => path === subject.path);
  if (subject.symbol.parent >= 0 || (crosses && subject.symbol.kind === "Method")) {
    throw bench.refusal("it belongs to another symbol", "Move that symbol instead.");
  }
  const takesName = crosses && subject.symbol.name !== rules.move.folders?.blankName;
  const twins = takesName ? await twinsOf(bench, subject) : [subject];
  const methods = (crosses ? await bench.moduleOf(subject.doc) : []).flatMap((doc) =>
    doc.outline.symbols
      .filter(
        ({ parent, qualifiedName, kind }) =>
          parent < 0 && kind === "Method" && qualifiedName.startsWith(`${subject.name}.`),
      )
      .map((symbol) => located(doc, symbol)),
  );
  const moved = [...twins, ...methods];
  bench.requireSound(destination);
  for (const { doc, symbol } of moved) {
    bench.requireSound(doc);
    const obstacle = rules.move.obstacle(doc, symbol, destination);
    if (obstacle)
      throw bench.refusal(
        symbol === subject.symbol ? obstacle : `${symbol.qualifiedName} must go with it, but ${obstacle}`,
        BY_HAND,
      );
  }
  const name = plainName(subject.name);
  const taken =
    takesName && newHome.find(({ outline }) => outline.symbols.some(({ qualifiedName }) => qualifiedName === name));
  if (taken) throw bench.refusal(`${taken.path} already has ${name}`, "Rename one of the two first.", "exists");
  return moved;
}

async function carryOut(plan: MovePlan): Promise<void> {
  const { bench, destination } = plan;
  const anchor = await firstUseAtLoad(plan);
  for (const [path, { edits }] of plan.files) await bench.edit(path, edits);
  const sources: string[] = [];
  // From the last, since removing a symbol renumbers the repeats of its name that follow it.
  for (const { path, name } of plan.moved.toReversed()) {
    const doc = await bench.current(path);
    const symbol = symbolNamed(doc, name);
    sources.unshift(bench.rules.move.standalone(doc, symbol));
    await bench.write(path, await removeSymbol(doc, symbol));
  }
  for (const source of sources) {
    const doc = await bench.current(destination.path);
    const placement: Placement | undefined =
      anchor === undefined ? undefined : { where: "before", symbol: symbolNamed(doc, anchor) };
    // A file with no code yet has no indentation to follow, so the first symbol comes as it is.
    const isBare = doc.text === "";
    await bench.write(doc.path, isBare ? `${withLineFeeds(source)}\n` : await insertSource(doc, source, placement));
  }
  for (const [path, { imports, dropped, suspects }] of plan.files) {
    const kept = await withoutImports(await bench.current(path), dropped);
    const doc = await withImports(kept, imports, kept.outline.imports.length > 0 ? kept : bench.subject.doc);
    bench.put(await withoutImports(doc, await unused(plan, doc, unique(suspects))));
  }
  if (!(await bench.view.document(destination.path)) && bench.subject.doc.text.includes("\r\n")) {
    await bench.write(destination.path, (await bench.current(destination.path)).text.replaceAll("\n", "\r\n"));
  }
}

function symbolNamed({ path, outline }: Document, name: string): OutlineSymbol {
  const symbol = outline.symbols.find(({ qualifiedName }) => qualifiedName === name);
  if (!symbol) throw new Error(`${name} is no longer in ${path}`);
  return symbol;
}

/** The symbol of the destination that the moved code must stand above, because it uses that code as the file loads. */
async function firstUseAtLoad(plan: MovePlan): Promise<string | undefined> {
  const { bench, destination } = plan;
  if (!bench.rules.move.files) return undefined;
  const uses = (await bench.sitesIn(destination.path)).filter(
    ({ target, inImport }) => !inImport && plan.carries(target),
  );
  if (uses.length === 0) return undefined;
  // A function that uses it may itself be called at load, so it goes above every use where it can.
  const tops = destination.outline.symbols.filter(({ parent }) => parent < 0);
  const needs = (await plan.sitesMoved()).filter(
    ({ target, atLoad, kind }) => target?.path === destination.path && (atLoad || kind === "uses_type"),
  );
  const floor =
    tops.findLast(({ qualifiedName }) => needs.some(({ target }) => target?.name.split(".")[0] === qualifiedName))
      ?.end ?? 0;
  const first = uses.find(({ start, atLoad }) => atLoad || start >= floor);
  if (!first) return undefined;
  const above = tops.findLast(
    ({ start, codeStart }) => start <= first.start && start >= floor && indentAt(destination.text, codeStart) === "",
  );
  if (above || !first.atLoad) return above?.qualifiedName;
  throw bench.refusal(
    `${destination.path}:${first.line} uses it as the file loads, above any place where it could go`,
    BY_HAND,
  );
}

/** The imports that a file no longer mentions, even in a string, and that no other file takes from it. */
async function unused(
  { bench, modules }: MovePlan,
  doc: Document,
  suspects: readonly ImportEntry[],
): Promise<ImportEntry[]> {
  if (suspects.length === 0) return [];
  const { move } = bench.rules;
  const { comments } = bench.editing.scan(doc.text);
  const statements = bench.editing.imports.statementsIn(doc);
  if (move.folders) {
    // Here an unused import is an error, and a local variable may share its name: only the resolver can tell.
    const sites = await sitesIn(
      await withTexts(bench.view, await bench.texts().then((texts) => texts.set(doc.path, doc.text))),
      doc.path,
    );
    const used = new Set(
      sites
        .filter(({ inImport, qualifier, end }) => !inImport && !qualifier && doc.text[end] === ".")
        .map(({ text }) => text),
    );
    return suspects.filter((entry) => !used.has(move.localName(entry)));
  }
  const silent = [...statements, ...comments.filter((comment) => !statements.some((each) => holds(each, comment)))];
  const code = applyEdits(
    doc.text,
    silent.map((span) => ({ ...span, text: " " })),
  );
  const passedOn = new Set<string | undefined>();
  for (const { from } of await bench.view.edgesTo([{ path: doc.path, name: "" }])) {
    const items = move.everyImport(await bench.current(from.path)).flatMap((statement) => statement.items);
    for (const item of items) if (modules.filesOf(item.module, from.path).includes(doc.path)) passedOn.add(item.name);
  }
  return suspects.filter((entry) => !mentions(code, move.localName(entry)) && !passedOn.has(move.localName(entry)));
}
