// What a rename refuses before it resolves the result, or because resolving would not show it.
import type { Site } from "../../graph/resolve/sites.ts";
import { addressOf, leafOf } from "../../model/code.ts";
import type { Document } from "../../syntax/document.ts";
import { applyEdits, blanked, holds, textIn } from "../../syntax/parsing/spans.ts";
import { ownerOf } from "./family.ts";
import { type Located, mentions, plainName, type Workbench } from "./workbench.ts";

const ANOTHER_NAME = "Choose another name.";

export async function checkName(bench: Workbench, family: readonly Located[], name: string): Promise<void> {
  const { rename } = bench.rules;
  if (bench.subject.symbol.kind === "Test")
    throw bench.refusal("it is a test, which nothing calls", "Change its name or title with cosm edit.");
  const fault = rename.faultInName(name, bench.subject.symbol);
  if (fault) throw bench.refusal(`\`${name}\` ${fault}`, ANOTHER_NAME);
  for (const member of family) {
    bench.requireSound(member.doc);
    checkBoundOnce(bench, member.doc);
    const reason = rename.whyFixed(member.doc, member.symbol);
    if (reason) throw bench.refusal(reason, "If that is intended, change it and its uses with cosm edit.");
    const wanted = plainName(member.name).slice(0, -member.symbol.name.length) + name;
    for (const doc of await bench.moduleOf(member.doc)) {
      if (binds(bench, doc, wanted)) throw bench.refusal(`${doc.path} already has ${wanted}`, ANOTHER_NAME, "exists");
    }
    await checkNamespace(bench, member.doc, wanted);
    const owner = await ownerOf(bench, member);
    if (owner && mentions(fieldsOf(bench, owner), name)) {
      throw bench.refusal(`${addressOf(owner)} already has ${name}`, ANOTHER_NAME, "exists");
    }
  }
}

/** Where files say which namespace they are in, one in any folder may already have the name. */
async function checkNamespace(bench: Workbench, doc: Document, wanted: string): Promise<void> {
  const own = bench.rules.rename.namespacesOf?.(doc);
  for (const { path, name } of own ? await bench.view.symbolsWithLeaf(leafOf(wanted)) : []) {
    if (name !== wanted || !bench.isOwnLanguage(path)) continue;
    if (bench.rules.rename.namespacesOf?.(await bench.current(path)).some((each) => own?.includes(each)))
      throw bench.refusal(`${path} already has ${wanted}`, ANOTHER_NAME, "exists");
  }
}

/** A name that a file imports under one condition and defines under another would come apart. */
function checkBoundOnce(bench: Workbench, doc: Document): void {
  const name = plainName(bench.subject.name);
  const { symbols } = doc.outline;
  if (!symbols.some(({ qualifiedName }) => qualifiedName === name)) return;
  const statements = bench.rules.move.everyImport(doc).filter((each) => !symbols.some((symbol) => holds(symbol, each)));
  if (statements.some(({ items }) => items.some((item) => bench.rules.move.localName(item) === name))) {
    throw bench.refusal(`${doc.path} both imports and defines ${name}`, "Rename both by hand, then commit.");
  }
}

/** Whether a file declares or imports this name. */
function binds({ editing, rules }: Workbench, doc: Document, name: string): boolean {
  if (doc.outline.symbols.some(({ qualifiedName, kind }) => qualifiedName === name && kind !== "Test")) return true;
  return editing.imports
    .statementsIn(doc)
    .some(({ items }) => items.some((item) => rules.move.localName(item) === name));
}

/** The names that a type declares outside its methods. */
export function fieldsOf(bench: Workbench, { doc, symbol }: Located): string {
  const { body } = symbol;
  if (!body) return "";
  const members = doc.outline.symbols.filter(({ parent }) => doc.outline.symbols[parent] === symbol);
  const gaps = members.map((member) => ({ ...member, text: blanked(textIn(doc.text, member)) }));

  const code = textIn(bench.code(applyEdits(doc.text, gaps)), body);
  const lead = symbol.kind === "Struct" ? /^\s*\w+(?:\s*,\s*\w+)*/gm : /[\w$#]+(?=[?!]?\s*[:=;])/g;
  return [...(code.match(lead) ?? []), ...(bench.rules.rename.headerFieldsOf?.(doc, symbol) ?? [])].join(" ");
}

/** Checks a file in which `sites` are about to be renamed. */
export async function checkScope(bench: Workbench, doc: Document, sites: readonly Site[], name: string): Promise<void> {
  if (sites.some(({ inImport }) => inImport)) checkBoundOnce(bench, doc);
  const { folders } = bench.rules.move;
  if (folders && !folders.isExported(name)) {
    for (const { target, line } of sites) {
      const home = await bench.moduleOf(await bench.current(target?.path ?? doc.path));
      if (home.some(({ path }) => path === doc.path)) continue;
      throw bench.refusal(
        `${doc.path}:${line} uses it from outside, where ${name} could not be seen`,
        "Choose an exported name.",
      );
    }
  }
  const items = bench.editing.imports.statementsIn(doc).flatMap((statement) => statement.items);
  const importsIt = items.some((item) => item.alias === undefined && sites.some((site) => holds(item, site)));
  if (importsIt && binds(bench, doc, name)) {
    throw bench.refusal(`${doc.path} imports it, and already has ${name}`, ANOTHER_NAME, "exists");
  }
}
