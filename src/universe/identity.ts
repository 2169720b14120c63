import { addressOf, type Place, type SymbolKind } from "../model/code.ts";
import { remember } from "../model/collections.ts";
import { sameEntry } from "../model/files.ts";
import { shortHash } from "../model/hash.ts";
import { textOf } from "../model/text.ts";
import type { TreeEdit } from "../store/trees.ts";
import { type Document, enclosingSymbols } from "../syntax/document.ts";
import type { OutlineSymbol } from "../syntax/outline.ts";
import type { Snapshot } from "./snapshot.ts";

/** A file is leased and logged under an id, as a symbol is. */
export function fileId(path: string): string {
  return shortHash(JSON.stringify([path]));
}

/** A symbol or file, with the ids of the symbols and the file whose text holds it. Leases nest by these. */
export interface Target extends Place {
  id: string;
  enclosing: string[];
}

export function fileTarget(path: string): Target {
  return { path, name: "", id: fileId(path), enclosing: [] };
}

/**
 * The ids of symbols in one revision. An id is a hash of where the symbol was born, so that branches agree without
 * talking. The exceptions are kept in a tree of their own, per file, and so cost nothing until a symbol is renamed.
 */
export class Identities {
  readonly tree: string;
  private readonly snapshot: Snapshot;
  private readonly files = new Map<string, Promise<Map<string, string>>>();

  constructor(snapshot: Snapshot, tree: string) {
    this.snapshot = snapshot;
    this.tree = tree;
  }

  async idOf({ path, name, kind }: Place & { kind: SymbolKind }): Promise<string> {
    return (await this.exceptions(path)).get(name) ?? shortHash(JSON.stringify([path, name, kind]));
  }

  idIn({ path }: Document, { qualifiedName, kind }: OutlineSymbol): Promise<string> {
    return this.idOf({ path, name: qualifiedName, kind });
  }

  async targetOf(document: Document, symbol: OutlineSymbol): Promise<Target> {
    const enclosing = await Promise.all(enclosingSymbols(document, symbol).map((one) => this.idIn(document, one)));
    const { path } = document;
    return {
      path,
      name: symbol.qualifiedName,
      id: await this.idIn(document, symbol),
      enclosing: [...enclosing, fileId(path)],
    };
  }

  /** Whether any symbol of the file would have the same id in both. */
  async agreesWith(other: Identities, path: string): Promise<boolean> {
    if (this.tree === other.tree) return true;
    const { trees } = this.snapshot;
    return sameEntry(await trees.entry(this.tree, slotOf(path)), await trees.entry(other.tree, slotOf(path)));
  }

  /** These identities, with the symbols at some places given other ids. */
  async with(ids: readonly (Place & { id: string })[]): Promise<Identities> {
    const changed = new Map<string, Map<string, string>>();
    for (const { path, name, id } of ids) {
      const exceptions = await this.exceptions(path);
      remember(changed, path, () => new Map(exceptions)).set(name, id);
    }
    const edits = [...changed].map(
      ([path, names]): TreeEdit => [slotOf(path), this.snapshot.contents.draft(JSON.stringify([...names].sort()))],
    );
    return edits.length === 0
      ? this
      : new Identities(this.snapshot, await this.snapshot.trees.update(this.tree, edits));
  }

  private exceptions(path: string): Promise<Map<string, string>> {
    return remember(this.files, path, async () => {
      const entry = await this.snapshot.trees.entry(this.tree, slotOf(path));
      return new Map<string, string>(entry && JSON.parse(textOf(await this.snapshot.contents.read(entry)) ?? "[]"));
    });
  }
}

/** Not the path itself, since entries outlive their files and a file may become a folder. */
function slotOf(path: string): string {
  const id = fileId(path);
  return `${id.slice(0, 2)}/${id}`;
}

/** The id for whatever is next born at a place whose symbol has left and taken the birth id along. */
export function successorId(place: Place, tree: string): string {
  return shortHash(JSON.stringify([addressOf(place), tree]));
}
