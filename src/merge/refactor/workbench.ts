import { unresolvedKey } from "../../graph/resolve/keys.ts";
import { type Site, sitesIn } from "../../graph/resolve/sites.ts";
import type { View } from "../../graph/view.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { compareText, unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { type Document, parseDocument } from "../../syntax/document.ts";
import type { RefactorRules } from "../../syntax/editing/refactor-rules.ts";
import type { EditRules } from "../../syntax/editing/rules.ts";
import { splice } from "../../syntax/editing/splice.ts";
import { folderOf } from "../../syntax/facts/paths.ts";
import type { OutlineSymbol } from "../../syntax/outline.ts";
import { codeOnly } from "../../syntax/parsing/scan.ts";
import type { TextEdit } from "../../syntax/parsing/spans.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";

/** Something that may refer to the symbol, and was not changed. */
export interface LeftReference {
  address: string;
  line: number;
  reason: string;
}

export interface Refactoring {
  /** The new text of each file that changes. */
  texts: Map<string, string>;
  /** Where the symbol is now. */
  place: Place;
  /** Every symbol whose address changes, with its members and whatever had to go with it. */
  relocated: { from: Place; to: Place }[];
  left: LeftReference[];
}

/** A symbol with its file. */
export interface Located extends Place {
  doc: Document;
  symbol: OutlineSymbol;
}

export function located(doc: Document, symbol: OutlineSymbol): Located {
  return { path: doc.path, name: symbol.qualifiedName, doc, symbol };
}

async function locate(view: View, { path, name }: Place): Promise<Located | undefined> {
  const doc = await view.document(path);
  const symbol = doc?.outline.symbols.find(({ qualifiedName }) => qualifiedName === name);
  return doc && symbol && located(doc, symbol);
}

/** A qualified name without the numbers that tell repeats apart. */
export function plainName(qualifiedName: string): string {
  return qualifiedName.replace(/~\d+(?=\.|$)/g, "");
}

/** The source of a Unicode pattern that matches `name` as a whole word. */
export function wordPattern(name: string): string {
  const escaped = name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return `(?<![\\p{ID_Continue}$])${escaped}(?![\\p{ID_Continue}$])`;
}

export function mentions(text: string, name: string): boolean {
  return new RegExp(wordPattern(name), "u").test(text);
}

export function leftAt({ from, line }: Site, reason: string): LeftReference {
  return { address: addressOf(from), line, reason };
}

/** One refactoring under way: the view that it started from, and the files as it has changed them so far. */
export class Workbench {
  readonly view: View;
  readonly subject: Located;
  readonly editing: EditRules;
  readonly rules: RefactorRules;
  readonly changed = new Map<string, Document>();
  private readonly verb: string;
  private readonly sites = new Map<string, Promise<Site[]>>();

  static async open(view: View, place: Place, verb: string): Promise<Workbench> {
    const subject = await locate(view, place);
    const hint = `See the file's symbols: cosm outline ${place.path}`;
    if (!subject) throw new CosmError("not_found", `No symbol ${addressOf(place)}`, hint);
    const { doc } = subject;
    const editing = await doc.reader.language.editing();
    const rules = await editing.refactoring?.();
    if (rules) return new Workbench(view, subject, editing, rules, verb);
    const message = `cosm cannot ${verb} symbols in ${doc.reader.displayName}`;
    throw new CosmError("invalid", message, "Edit the files, then record them with cosm commit.");
  }

  private constructor(view: View, subject: Located, editing: EditRules, rules: RefactorRules, verb: string) {
    this.view = view;
    this.subject = subject;
    this.editing = editing;
    this.rules = rules;
    this.verb = verb;
  }

  refusal(reason: string, hint: string, code: "invalid" | "exists" = "invalid"): CosmError {
    return new CosmError(code, `Cannot ${this.verb} ${addressOf(this.subject)}: ${reason}`, hint);
  }

  async current(path: string): Promise<Document> {
    const doc = this.changed.get(path) ?? (await this.view.document(path));
    if (doc) return doc;
    throw this.refusal(`${path} cannot be read as source`, "Edit the files, then record them with cosm commit.");
  }

  /** A symbol as it was before the refactoring. */
  locate(place: Place): Promise<Located | undefined> {
    return locate(this.view, place);
  }

  put(doc: Document): void {
    this.changed.set(doc.path, doc);
  }

  async write(path: string, text: string): Promise<void> {
    this.put(await parseDocument(path, text, (await this.current(path)).reader));
  }

  async edit(path: string, edits: readonly TextEdit[]): Promise<void> {
    if (edits.length > 0) await this.write(path, splice((await this.current(path)).text, edits));
  }

  async texts(): Promise<Map<string, string>> {
    const texts = new Map<string, string>();
    for (const [path, { text }] of this.changed) {
      if (text !== (await this.view.document(path))?.text) texts.set(path, text);
    }
    return texts;
  }

  code(text: string): string {
    return codeOnly(text, this.editing.scan(text));
  }

  /** The sites of a file as it was before the refactoring. */
  sitesIn(path: string): Promise<Site[]> {
    const sites = this.sites.get(path) ?? sitesIn(this.view, path);
    this.sites.set(path, sites);
    return sites;
  }

  /** The files that hold these places or use them, and those with a use of `name` that could not be resolved. */
  async filesUsing(places: readonly Place[], name: string): Promise<string[]> {
    const users = (await this.view.edgesTo(places)).map(({ from }) => from.path);
    const unsure = [...(await this.view.filesWithKeys([unresolvedKey(name)])).values()].flat();
    const paths = unique([...places.map(({ path }) => path), ...users, ...unsure]);
    return paths.filter((path) => this.isOwnLanguage(path)).sort(compareText);
  }

  isOwnLanguage(path: string): boolean {
    return sourceReaderOf(path)?.language === this.subject.doc.reader.language;
  }

  /** The files that share top-level names with `doc`, itself first. */
  async moduleOf(doc: Document): Promise<Document[]> {
    const { folders } = this.rules.move;
    if (!folders) return [doc];
    const others = await this.filesIn(folderOf(doc.path));
    const name = folders.moduleName(doc);
    return [doc, ...others.filter((other) => other.path !== doc.path && folders.moduleName(other) === name)];
  }

  async filesIn(folder: string): Promise<Document[]> {
    const paths = (await this.view.paths()).filter((path) => folderOf(path) === folder && this.isOwnLanguage(path));
    const docs = await Promise.all(paths.sort(compareText).map((path) => this.view.document(path)));
    return docs.filter((doc) => doc !== undefined);
  }

  /** A statement that does not parse has no sites, so a use in it would be missed. */
  requireSound({ path, outline }: Document): void {
    const [error] = outline.errors;
    if (!error) return;
    const message = `Cannot ${this.verb} ${addressOf(this.subject)}: ${path}:${error.line}: ${error.message}`;
    throw new CosmError("syntax", message, "Mend the syntax error first.");
  }
}
