import { posix } from "node:path";
import type { Site } from "../../graph/resolve/sites.ts";
import { addressOf, type Place } from "../../model/code.ts";
import type { Document } from "../../syntax/document.ts";
import type { ImportEntry, ImportItem } from "../../syntax/editing/rules.ts";
import { folderOf } from "../../syntax/facts/paths.ts";
import { holds, type TextEdit } from "../../syntax/parsing/spans.ts";
import type { Modules } from "./modules.ts";
import type { LeftReference, Located, Workbench } from "./workbench.ts";

/** What a move will do to one file, besides cutting or pasting the symbols. Offsets are into its text before the move. */
interface FileChanges {
  edits: TextEdit[];
  imports: ImportEntry[];
  /** Imports to drop whatever else happens, and those to drop if nothing uses them any more. */
  dropped: ImportEntry[];
  suspects: ImportEntry[];
}

export class MovePlan {
  readonly bench: Workbench;
  readonly modules: Modules;
  /** The top-level symbols that move, in the order in which they will stand. */
  readonly moved: readonly Located[];
  readonly destination: Document;
  readonly files = new Map<string, FileChanges>();
  readonly left: LeftReference[] = [];
  private readonly carried: ReadonlySet<string>;

  constructor(bench: Workbench, modules: Modules, moved: readonly Located[], destination: Document) {
    this.bench = bench;
    this.modules = modules;
    this.moved = moved;
    this.destination = destination;
    this.carried = new Set(this.places().map(addressOf));
  }

  /** The moved symbols and their members. */
  places(): Place[] {
    return this.moved.flatMap(({ doc, symbol }) =>
      doc.outline.symbols
        .filter((each) => holds(symbol, each))
        .map((each) => ({ path: doc.path, name: each.qualifiedName })),
    );
  }

  in(path: string): FileChanges {
    const changes = this.files.get(path) ?? { edits: [], imports: [], dropped: [], suspects: [] };
    this.files.set(path, changes);
    return changes;
  }

  /** Whether a place is one of the moved symbols, or a member in one. */
  carries(place: Place | undefined): boolean {
    return place !== undefined && this.carried.has(addressOf(place));
  }

  /** The sites in the code that moves. */
  async sitesMoved(): Promise<Site[]> {
    const sites: Site[] = [];
    for (const { path, symbol } of this.moved) {
      sites.push(...(await this.bench.sitesIn(path)).filter((site) => holds(symbol, site)));
    }
    return sites;
  }

  /** The imports of a file that bind `name`. */
  bindingsOf(doc: Document, name: string): ImportItem[] {
    const { editing, rules } = this.bench;
    return editing.imports
      .statementsIn(doc)
      .flatMap(({ items }) => items.filter((item) => rules.move.localName(item) === name));
  }

  /** Has a file import `entry`, unless the name that it binds is taken there. */
  need(doc: Document, entry: ImportEntry): void {
    const { bench, modules } = this;
    const name = bench.rules.move.localName(entry);
    const homeOf = ({ module }: ImportEntry): string => modules.filesOf(module, doc.path)[0] ?? module;
    const rivals = this.bindingsOf(doc, name).filter(
      (item) => !this.in(doc.path).dropped.some(({ module, name }) => module === item.module && name === item.name),
    );
    const isSame = (item: ImportEntry): boolean => homeOf(item) === homeOf(entry) && item.name === entry.name;
    if (rivals.some((item) => isSame(item) && (item.form !== "type" || entry.form === "type"))) return;
    // `import a.b` and `import a.c` both bind `a`, to the same thing.
    const isPartOfPackage = entry.name === undefined && entry.module.startsWith(`${name}.`);
    const isDeclared = doc.outline.symbols.some(
      ({ qualifiedName }) => qualifiedName === name && !this.carries({ path: doc.path, name }),
    );
    if (
      isDeclared ||
      (!isPartOfPackage && rivals.some((item) => !isSame(item) && !item.module.startsWith(`${name}.`)))
    ) {
      throw bench.refusal(
        `${doc.path} needs to import ${name}, and already has another ${name}`,
        "Rename one of the two first.",
        "exists",
      );
    }
    this.in(doc.path).imports.push(entry);
  }

  /** Gives the destination an import that the moved code had in `from`, where it may now be unused. */
  bring(from: Document, item: ImportItem): void {
    const { modules, destination } = this;
    const [home] = modules.filesOf(item.module, from.path);
    const isPortable =
      home === undefined ? !item.module.startsWith(".") : modules.filesOf(item.module, destination.path)[0] === home;
    const module = isPortable ? item.module : this.respelled(from, item.module, home);
    this.need(destination, {
      module,
      name: item.name,
      alias: item.alias,
      form: item.form,
      attributes: item.attributes,
    });
    this.in(from.path).suspects.push(item);
  }

  /** A relative import of something that is not source, such as a style sheet, is respelled as a path. */
  private respelled(from: Document, specifier: string, home: string | undefined): string {
    const { destination } = this;
    if (home !== undefined) return this.modules.specifier(destination, home, specifier);
    if (folderOf(from.path) === folderOf(destination.path)) return specifier;
    if (!specifier.includes("/"))
      throw this.bench.refusal(`its import of ${specifier} cannot be resolved`, "Mend that import first.");
    const path = posix.relative(posix.dirname(destination.path), posix.join(posix.dirname(from.path), specifier));
    return path.startsWith("../") ? path : `./${path}`;
  }
}
