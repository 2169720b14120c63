import type { Site } from "../../graph/resolve/sites.ts";
import type { View } from "../../graph/view.ts";
import { addressOf, type Place } from "../../model/code.ts";
import type { Document } from "../../syntax/document.ts";
import type { ImportItem } from "../../syntax/editing/rules.ts";
import type { Span } from "../../syntax/outline.ts";
import { familyOf } from "./family.ts";
import { checkName, checkScope } from "./rename-checks.ts";
import { checkLinkedRename } from "./rename-linked.ts";
import { checkNewOverrides, methodDoubts } from "./rename-methods.ts";
import { verify } from "./verify.ts";
import {
  type LeftReference,
  type Located,
  leftAt,
  mentions,
  plainName,
  type Refactoring,
  Workbench,
} from "./workbench.ts";

/** Renames a symbol, the overrides that must keep its name, and every exact reference to them. */
export async function renameSymbol(view: View, place: Place, newName: string): Promise<Refactoring> {
  const bench = await Workbench.open(view, place, "rename");
  const { subject } = bench;
  const scope = plainName(subject.name).slice(0, -subject.symbol.name.length);
  const name = newName.startsWith(scope) ? newName.slice(scope.length) : newName;
  if (name === subject.symbol.name) return { texts: new Map(), place, relocated: [], left: [] };
  const family = await familyOf(bench);
  await checkName(bench, family, name);

  const renamer = new Renamer(bench, family, name);
  await renamer.run();
  if (bench.rules.rename.isLinked)
    await checkLinkedRename(bench, family, name, (path, offset) => renamer.hasRenamed(path, offset));
  const relocated = await relocations(bench);
  const now = (old: Place): Place => relocated.find(({ from }) => addressOf(from) === addressOf(old))?.to ?? old;
  const isMethod = subject.symbol.kind === "Method";
  const doubts = isMethod ? await methodDoubts(bench, family, (path, offset) => renamer.hasRenamed(path, offset)) : [];
  const left = [...renamer.left, ...doubts].map((entry) => ({
    ...entry,
    address: addressOf(
      relocated.find(({ from }) => addressOf(from) === entry.address)?.to ?? { path: entry.address, name: "" },
    ),
  }));
  const result = { texts: await bench.texts(), place: now(place), relocated, left };
  const neighbours = (await bench.moduleOf(subject.doc))
    .filter(({ text }) => mentions(text, name))
    .map(({ path }) => path);
  const users = await bench.filesUsing(family, subject.symbol.name);
  const after = await verify(
    bench,
    result,
    [...neighbours, ...users],
    "Choose another name, or first rename what it clashes with.",
  );
  if (isMethod && (await view.symbolsWithLeaf(name)).length > 0) await checkNewOverrides(bench, after, family.map(now));
  return result;
}

/** A rename adds and removes no symbol, so those of each file pair off in order. */
async function relocations(bench: Workbench): Promise<Refactoring["relocated"]> {
  const pairs: Refactoring["relocated"] = [];
  for (const [path, { outline }] of bench.changed) {
    const before = (await bench.view.document(path))?.outline.symbols ?? [];
    for (const [index, { qualifiedName }] of before.entries()) {
      const name = outline.symbols[index]?.qualifiedName ?? qualifiedName;
      if (name !== qualifiedName) pairs.push({ from: { path, name: qualifiedName }, to: { path, name } });
    }
  }
  return pairs;
}

class Renamer {
  readonly left: LeftReference[] = [];
  private readonly bench: Workbench;
  private readonly family: readonly Located[];
  private readonly oldName: string;
  private readonly newName: string;
  /** What to write at each offset of each file, in place of the old name. */
  private readonly spellings = new Map<string, Map<number, string>>();

  private isAliasOfItself = false;

  constructor(bench: Workbench, family: readonly Located[], newName: string) {
    this.bench = bench;
    this.family = family;
    this.oldName = bench.subject.symbol.name;
    this.newName = newName;
  }

  async run(): Promise<void> {
    const { bench, oldName } = this;
    for (const { doc, symbol } of this.family) {
      this.respell(doc, [{ start: symbol.nameStart }], bench.rules.rename.respellDeclared?.(doc, symbol, this.newName));
      this.respell(doc, bench.rules.rename.repeatsIn(doc, symbol));
      if (this.isTopLevel()) this.respell(doc, bench.rules.rename.listingsIn(doc, oldName));
    }
    const embedders: Place[] = [];
    const users = await bench.filesUsing(this.family, oldName);
    this.isAliasOfItself = await this.hasAliasOfItself(users);
    for (const path of users) embedders.push(...(await this.renameUses(path)));
    if (embedders.length > 0) await this.renameFields(embedders);
    for (const [path, spellings] of this.spellings) {
      await bench.edit(
        path,
        [...spellings].map(([start, text]) => ({ start, end: start + oldName.length, text })),
      );
    }
  }

  hasRenamed(path: string, offset: number): boolean {
    return this.spellings.get(path)?.has(offset) === true;
  }

  /** Whether the name is passed on under its own spelling (`a as a`, `exports.a = a`), which changes along with it. */
  private async hasAliasOfItself(paths: readonly string[]): Promise<boolean> {
    const { bench, oldName } = this;
    if (!this.isTopLevel()) return false;
    if (bench.rules.rename.listingsIn(bench.subject.doc, oldName).length > 0) return true;
    const docs = await Promise.all(paths.map((path) => bench.current(path)));
    return docs.some((doc) => this.importsOf(doc).some(({ name, alias }) => name === oldName && alias === oldName));
  }

  private importsOf(doc: Document): ImportItem[] {
    return this.bench.rules.move.everyImport(doc).flatMap(({ items }) => items);
  }

  private isTopLevel(): boolean {
    return !this.bench.subject.name.includes(".");
  }

  /** The first spelling given for an offset stands. */
  private respell({ path }: Document, spans: readonly Pick<Span, "start">[], text = this.newName): void {
    const spellings = this.spellings.get(path) ?? new Map<number, string>();
    this.spellings.set(path, spellings);
    for (const { start } of spans) if (!spellings.has(start)) spellings.set(start, text);
  }

  /** Gives the types in which a renamed use names a field. */
  private async renameUses(path: string): Promise<Place[]> {
    const { bench, oldName, newName } = this;
    const { rename } = bench.rules;
    const doc = await bench.current(path);
    const followsAliases =
      this.isAliasOfItself && !this.importsOf(doc).some(({ name, alias }) => alias === oldName && name !== oldName);
    const sites = (await bench.sitesIn(path)).filter(
      ({ text, viaAlias }) => text === oldName && (followsAliases || !viaAlias),
    );
    const certain = sites.filter((site) => this.isCertain(site));
    for (const site of sites) {
      const isMember = /(?:\.|->|::)$/.test(doc.text.slice(Math.max(0, site.start - 2), site.start));
      if (site.status === "unknown" && (isMember || this.isTopLevel())) {
        this.left.push(leftAt(site, `could not tell which ${oldName} this is`));
      } else if (this.isAimedAtFamily(site) && !certain.includes(site)) {
        this.left.push(leftAt(site, "likely, but not certainly, a use of it"));
      }
    }
    if (certain.length === 0) return [];
    bench.requireSound(doc);
    await checkScope(bench, doc, certain, newName);
    if (this.isTopLevel() && this.bindsOldName(doc, certain)) this.respell(doc, rename.listingsIn(doc, oldName));
    for (const site of certain) {
      if (rename.lendsName?.(doc, site)) {
        const reason = `${doc.path}:${site.line} gives its name to a member of an anonymous object or a tuple`;
        throw bench.refusal(reason, "Write that member's name out, and rename again.");
      }
      const isPair = site.shorthand && !site.inImport;
      this.respell(doc, [site], (isPair && rename.respellShorthand?.(doc, site, newName)) || newName);
    }
    const isInStruct = ({ from }: Site): boolean =>
      doc.outline.symbols.some(({ qualifiedName, kind }) => qualifiedName === from.name && kind === "Struct");
    return certain.filter((site) => isInStruct(site) && rename.namesField?.(doc, site)).map(({ from }) => from);
  }

  private bindsOldName(doc: Document, sites: readonly Site[]): boolean {
    const items = this.importsOf(doc);
    const isRenamed = ({ start, end }: Span): boolean => sites.some((site) => start <= site.start && site.end <= end);
    const isBound = items.some((item) => (item.alias ?? this.oldName) === this.oldName && isRenamed(item));
    // `import { a as a }` says that the name is passed on, so both spellings change.
    const passedOn = items.filter((item) => item.name === this.oldName && item.alias === item.name && isRenamed(item));
    this.respell(
      doc,
      passedOn.map(({ end }) => ({ start: end - this.oldName.length })),
    );
    return isBound;
  }

  private isAimedAtFamily({ target, viaField }: Site): boolean {
    return !viaField && this.family.some((member) => target && addressOf(member) === addressOf(target));
  }

  /** A use that cannot choose among twins is certain enough, since all of them are renamed. */
  private isCertain(site: Site): boolean {
    if (!this.isAimedAtFamily(site)) return false;
    const twins = this.family.filter(({ name }) => plainName(name) === plainName(site.target?.name ?? ""));
    return (
      site.confidence === "exact" ||
      site.amongOverloads ||
      (twins.length > 1 && (this.isTopLevel() || twins.some(({ path }) => path !== site.target?.path)))
    );
  }

  private async renameFields(owners: readonly Place[]): Promise<void> {
    const { bench, oldName } = this;
    const addresses = new Set(owners.map(addressOf));
    for (const path of await bench.filesUsing(owners, oldName)) {
      const fields = (await bench.sitesIn(path)).filter(
        ({ text, viaField, target }) => text === oldName && viaField && target && addresses.has(addressOf(target)),
      );
      this.respell(await bench.current(path), fields);
    }
  }
}
