// What the person has typed in a buffer. Agents write the same files, and an editor reloads those as if it were typing.
import { diffSymbols, type SymbolAt, type SymbolChange } from "../merge/changes.ts";
import { enclosingSymbols } from "../syntax/document.ts";
import type { OpenFile } from "./editor.ts";
import type { Source } from "./source.ts";

/** The qualified names whose lease would cover a change, with "" for the file's. */
type Claims = Set<string>;

function namesOver(side: SymbolAt | undefined): string[] {
  return side ? [side.symbol, ...enclosingSymbols(side.document, side.symbol)].map((one) => one.qualifiedName) : [];
}

/** As in the write path, layout is free to all. */
function needsLease({ op, layoutOnly, before }: SymbolChange, after: Source): boolean {
  if (op === "renumbered" || (op === "modified" && layoutOnly)) return false;
  // Half-typed code can hide the symbols after it from the parser, though their text is all there.
  return (
    op !== "removed" || !after.text.includes(before?.document.text.slice(before.symbol.start, before.symbol.end) ?? "")
  );
}

async function claimsBetween(before: Source, after: Source): Promise<Claims> {
  if (before.isSameAs(after)) return new Set();
  const changes = await diffSymbols([{ before: await before.document(), after: await after.document() }]);
  const claims = changes
    .filter((change) => needsLease(change, after))
    .flatMap((change) => [...namesOver(change.before), ...namesOver(change.after)]);
  const squeezed = ({ text }: Source): string => text.replace(/\s+/g, "");
  return new Set(claims.length > 0 || squeezed(before) !== squeezed(after) ? [...claims, ""] : []);
}

async function textOf(source: Source, name: string): Promise<string | undefined> {
  const symbol = name === "" ? undefined : await source.named(name);
  return name === "" ? source.text : symbol && source.text.slice(symbol.start, symbol.end);
}

export class Typing {
  /** The buffer's text when it last agreed with the disk. */
  private clean: string;
  /** Saves that have not been looked into, which takes two parses and is wasted on a file that nobody holds. */
  private saves: { before: string; after: string }[] = [];
  /** What the person's saves left in each symbol that they changed. */
  private readonly saved = new Map<string, string | undefined>();
  private isSaving = false;

  constructor(text: string) {
    this.clean = text;
  }

  /** Between this and `noteSave` the disk comes to agree with the buffer, which must not pass for a reload. */
  expectSave(): void {
    this.isSaving = true;
  }

  noteSave(text: string): void {
    this.isSaving = false;
    // Saves in a row are one change, unless the file was reloaded between them.
    const last = this.saves.at(-1);
    if (last?.after === this.clean) last.after = text;
    else this.saves.push({ before: this.clean, after: text });
    this.clean = text;
  }

  /** Call after each pause in typing, to tell a reload. */
  async settle({ workspace, source }: OpenFile): Promise<void> {
    const { clean } = this;
    const isOnDisk = source.isSameAs(await workspace.source(source.path));
    if (isOnDisk && !this.isSaving && this.clean === clean) this.clean = source.text;
  }

  /** The text that unsaved changes began from. */
  baseline({ workspace, source }: OpenFile): Promise<Source> {
    return workspace.source(source.path, this.clean);
  }

  /** Those of `names` that the person has changed, and that are not recorded. */
  async changedAmong(file: OpenFile, names: readonly string[]): Promise<string[]> {
    const { workspace, source } = file;
    const onDisk = await workspace.source(source.path);
    // Against the disk alone, an agent's write would pass for typing; against the baseline alone, a reload would.
    const sinceClean = await claimsBetween(await this.baseline(file), source);
    const sinceSave = await claimsBetween(onDisk, source);
    const unsaved = names.filter((name) => sinceClean.has(name) && sinceSave.has(name));
    const saved = await this.savedAmong(file, onDisk, names);
    return names.filter((name) => unsaved.includes(name) || saved.includes(name));
  }

  private async savedAmong({ workspace }: OpenFile, onDisk: Source, names: readonly string[]): Promise<string[]> {
    const { path } = onDisk;
    for (const save of this.saves.splice(0)) {
      const [before, after] = [await workspace.source(path, save.before), await workspace.source(path, save.after)];
      for (const name of await claimsBetween(before, after)) this.saved.set(name, await textOf(after, name));
    }
    const standing: string[] = [];
    for (const name of names)
      if (this.saved.has(name) && this.saved.get(name) === (await textOf(onDisk, name))) standing.push(name);
    if (standing.length === 0) return [];
    const unrecorded = (await workspace.query()).at?.files?.find((one) => one.path === path);
    if (!unrecorded) return [];
    const [bytes] = unrecorded.base ? await workspace.universe.readContents({ hashes: [unrecorded.base.hash] }) : [];
    const sinceRecorded = await claimsBetween(await workspace.source(path, new TextDecoder().decode(bytes)), onDisk);
    return standing.filter((name) => sinceRecorded.has(name));
  }
}
