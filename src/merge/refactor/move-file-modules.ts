// Planning a move where each file is a module, and takes names from others by importing them.
import type { Site } from "../../graph/resolve/sites.ts";
import { groupBy } from "../../model/collections.ts";
import type { Document } from "../../syntax/document.ts";
import { insertion, lineInsertion, listDeletion } from "../../syntax/editing/lists.ts";
import type { FileModuleRules } from "../../syntax/editing/refactor-rules.ts";
import { deletion } from "../../syntax/editing/remove.ts";
import type { ImportItem, ImportStatement } from "../../syntax/editing/rules.ts";
import type { OutlineSymbol } from "../../syntax/outline.ts";
import { skipSpaceBack } from "../../syntax/parsing/lines.ts";
import { applyEdits, holds, textIn } from "../../syntax/parsing/spans.ts";
import type { MovePlan } from "./move-plan.ts";
import { leftAt, plainName } from "./workbench.ts";

export async function planBetweenFiles(plan: MovePlan, rules: FileModuleRules): Promise<void> {
  await new FileMove(plan, rules).run();
}

class FileMove {
  private readonly plan: MovePlan;
  private readonly rules: FileModuleRules;
  private readonly source: Document;
  private readonly name: string;
  private readonly symbols: OutlineSymbol[];
  private isImported = false;

  constructor(plan: MovePlan, rules: FileModuleRules) {
    this.plan = plan;
    this.rules = rules;
    this.source = plan.bench.subject.doc;
    this.name = plan.bench.subject.symbol.name;
    this.symbols = plan.moved.map(({ symbol }) => symbol);
  }

  async run(): Promise<void> {
    const { plan, source, name } = this;
    const users = await plan.bench.filesUsing([...plan.moved, { path: source.path, name: "" }], name);
    for (const path of users) if (path !== source.path) await this.repoint(await plan.bench.current(path));
    await this.supplyDestination();
    await this.importBack();
    // A symbol that is exported by a list elsewhere in its file takes no `export` along, so it is judged alone.
    for (const symbol of this.isImported ? this.symbols : []) {
      const alone = { ...source, text: " ".repeat(symbol.start) + textIn(source.text, symbol) };
      this.export(alone, symbol);
    }
  }

  private export(doc: Document, symbol: OutlineSymbol): void {
    const keyword = this.rules.exporting(doc, symbol);
    if (keyword) this.plan.in(doc.path).edits.push(insertion(keyword.offset, keyword.text));
  }

  private isBare(doc: Document, site: Site): boolean {
    const before = skipSpaceBack(doc.text, site.start);
    const isMember = doc.text[before - 1] === "." && !doc.text.startsWith("...", before - 3) && before === site.start;
    return !site.inImport && !site.qualifier && !isMember && !(site.target?.name.includes(".") && !site.viaAlias);
  }

  private requireConstant(code: string, declarations: readonly OutlineSymbol[]): void {
    const { bench } = this.plan;
    const variable = declarations.find(({ kind }) => kind === "Variable" || kind === "Constant");
    if (variable && this.rules.reassigns(bench.code(code), variable.name)) {
      throw bench.refusal(
        `${variable.name} is assigned to, which would not work across files`,
        "Put the variable behind functions first.",
      );
    }
  }

  /** Gives the destination whatever the moved code took from its file. */
  private async supplyDestination(): Promise<void> {
    const { plan, source, rules } = this;
    const { bench, destination } = plan;
    const items = bench.editing.imports.statementsIn(source).flatMap((statement) => statement.items);
    plan.in(destination.path).imports.push(...items.filter((item) => rules.isPragma?.(item)));
    const nested = bench.rules.move
      .everyImport(source)
      .filter((statement) => this.symbols.some((each) => holds(each, statement)));
    for (const statement of nested) this.rebaseNested(statement);
    const isImportedNearby = ({ from, text }: Site): boolean => {
      const holder = source.outline.symbols.find(({ qualifiedName }) => qualifiedName === from.name);
      return nested.some(
        (each) => holder && holds(holder, each) && each.items.some((item) => bench.rules.move.localName(item) === text),
      );
    };
    const sites = (await plan.sitesMoved()).filter(
      (site) => this.isBare(source, site) && site.text !== this.name && !isImportedNearby(site),
    );
    for (const [name, [site]] of groupBy(sites, ({ text }) => text)) {
      const declarations = source.outline.symbols.filter(
        ({ qualifiedName, kind }) => plainName(qualifiedName) === name && kind !== "Test",
      );
      const bindings = plan.bindingsOf(source, name);
      if (declarations.length > 0) this.importFromSource(declarations);
      else for (const item of bindings) this.bring(item);
      if (declarations.length > 0 || bindings.length > 0 || site?.viaField) continue;
      const isConditional = bench.rules.move
        .everyImport(source)
        .some((each) => each.items.some((item) => bench.rules.move.localName(item) === name));
      if (isConditional)
        throw bench.refusal(`it uses ${name}, which is imported under a condition`, "Import that name plainly first.");
    }
  }

  private rebaseNested(statement: ImportStatement): void {
    const { plan, source } = this;
    const module = statement.items[0]?.module ?? "";
    const [home] = plan.modules.filesOf(module, source.path);
    if (home === undefined || plan.modules.filesOf(module, plan.destination.path)[0] === home) return;
    const start = source.text.indexOf(module, statement.start);
    const text = plan.modules.specifier(plan.destination, home, module);
    plan.in(source.path).edits.push({ start, end: start + module.length, text });
  }

  private bring(item: ImportItem): void {
    const { plan, source } = this;
    if (!plan.modules.filesBehind(item, source.path).includes(plan.destination.path)) plan.bring(source, item);
    else if (this.pointsAt(item, source, plan.destination) && item.name !== undefined && item.alias === undefined)
      plan.in(source.path).suspects.push(item);
    else {
      const local = plan.bench.rules.move.localName(item);
      throw plan.bench.refusal(
        `it reaches ${plan.destination.path} through ${local}`,
        "Import what it uses by its own name first.",
      );
    }
  }

  private importFromSource(declarations: readonly OutlineSymbol[]): void {
    const { plan, source, rules } = this;
    const { destination } = plan;
    for (const symbol of this.symbols) this.requireConstant(textIn(source.text, symbol), declarations);
    const isRebound = declarations.some(({ kind }) => kind === "Variable") && rules.importsCopy;
    if (isRebound) this.requireConstant(source.text, declarations);
    const like = plan.bench.editing.imports
      .statementsIn(source)
      .flatMap(({ items }) => items)
      .find(({ module }) => module.startsWith("."));
    plan.need(
      destination,
      rules.entryFor(destination, declarations, plan.modules.specifier(destination, source.path, like?.module)),
    );
    for (const declaration of declarations) this.export(source, declaration);
  }

  private async importBack(): Promise<void> {
    const { plan, source, name, rules } = this;
    const { bench } = plan;
    const stays = (span: { start: number; end: number }): boolean =>
      !this.symbols.some((symbol) => holds(symbol, span));
    const uses = (await bench.sitesIn(source.path)).filter((site) => site.text === name && plan.carries(site.target));
    const isUsed = [...uses, ...bench.rules.rename.listingsIn(source, name)].some(stays);
    if (isUsed || (this.isImported && rules.importsCopy)) {
      const rest = applyEdits(
        source.text,
        this.symbols.map((symbol) => ({ ...symbol, text: "" })),
      );
      this.requireConstant(rules.importsCopy ? source.text : rest, this.symbols);
    }
    if (!isUsed) return;
    this.isImported = true;
    plan.need(source, rules.entryFor(source, this.symbols, plan.modules.specifier(source, plan.destination.path)));
  }

  private pointsAt({ module }: ImportItem, from: Document, to: Document): boolean {
    return this.plan.modules.filesOf(module, from.path).includes(to.path);
  }

  private async repoint(doc: Document): Promise<void> {
    const { plan, source, name, rules } = this;
    for (const statement of plan.bench.rules.move.everyImport(doc)) {
      for (const item of statement.items.filter((each) => this.pointsAt(each, doc, source))) {
        const isWildcard = item.name === "*" && item.alias === undefined;
        if (item.name === name) this.repointItem(doc, statement, item);
        else if (
          isWildcard &&
          doc !== plan.destination &&
          this.symbols.some((each) => rules.passesWildcard(source, each))
        ) {
          const module = this.specifierIn(doc, item.module);
          const entry = rules.entryFor(doc, this.symbols, module);
          const line = rules.restated(doc, statement, { ...item, ...entry, form: item.form ?? entry.form }, module);
          plan.in(doc.path).edits.push(lineInsertion(doc.text, [statement], 1, line));
        }
      }
    }
    for (const site of await plan.bench.sitesIn(doc.path)) {
      if (site.text !== name) continue;
      if (site.status === "unknown") plan.left.push(leftAt(site, `could not tell which ${name} this is`));
      else if (site.target?.name === name && plan.carries(site.target)) await this.unqualify(doc, site);
    }
  }

  private specifierIn(doc: Document, like: string | undefined): string {
    this.plan.bench.requireSound(doc);
    this.isImported = true;
    return this.plan.modules.specifier(doc, this.plan.destination.path, like);
  }

  private repointItem(doc: Document, statement: ImportStatement, item: ImportItem): void {
    const { plan, rules } = this;
    const { editing } = plan.bench;
    const changes = plan.in(doc.path);
    const plain = editing.imports.statementsIn(doc);
    const isPlain = plain.some(({ start }) => start === statement.start);
    const removal =
      statement.items.length === 1
        ? [deletion(doc.text, statement, editing)]
        : listDeletion(doc.text, statement.items, item);
    if (doc.path === plan.destination.path) {
      if (item.alias !== undefined && item.alias !== item.name) {
        throw plan.bench.refusal(`${doc.path} imports it as ${item.alias}`, "Drop that alias first.");
      }
      this.isImported ||= !isPlain;
      if (isPlain) changes.dropped.push(item);
      else changes.edits.push(...removal);
      return;
    }
    const module = this.specifierIn(doc, item.module);
    const canJoin = plain.some(({ items }) => items.some((other) => other.module === module));
    const line = rules.restated(doc, statement, item, module);
    if (
      isPlain &&
      (canJoin || (statement.items.length > 1 && statement.start < (doc.outline.symbols[0]?.start ?? 0)))
    ) {
      changes.dropped.push(item);
      changes.imports.push({ ...item, module });
    } else if (statement.items.length === 1)
      changes.edits.push({ start: statement.start, end: statement.end, text: line });
    else {
      changes.edits.push(lineInsertion(doc.text, [statement], 1, line));
      changes.edits.push(...(isPlain ? editing.imports.drop(doc, statement, item) : removal));
    }
  }

  /** Turns `module.name` into `name`, imported from its new file. A use through a re-export is left as it is. */
  private async unqualify(doc: Document, site: Site): Promise<void> {
    const { plan, rules, source } = this;
    const { qualifier } = site;
    if (!qualifier) return;
    const parts = (await plan.bench.sitesIn(doc.path)).filter((each) => holds(qualifier, each));
    const [first, last] = [parts[0], parts.at(-1)];
    if (!first || last?.target?.path !== source.path) return;
    const bindings = plan.bindingsOf(doc, first.text);
    plan.in(doc.path).edits.push({ ...qualifier, text: "" });
    plan.in(doc.path).suspects.push(...bindings);
    if (doc.path === plan.destination.path) return;
    plan.need(doc, rules.entryFor(doc, this.symbols, this.specifierIn(doc, bindings[0]?.module)));
  }
}
