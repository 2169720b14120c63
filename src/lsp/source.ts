import { readFileSync } from "node:fs";
import type { Position, Range } from "vscode-languageserver-protocol";
import { TextDocument } from "vscode-languageserver-textdocument";
import { leafOf, type Place } from "../model/code.ts";
import { once } from "../model/collections.ts";
import { textOf } from "../model/text.ts";
import { type Document, openDocument, symbolNamed } from "../syntax/document.ts";
import type { OutlineSymbol, Span } from "../syntax/outline.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import { statOf } from "../workspace/disk.ts";

const WORD = /[\p{ID_Continue}$]+/gu;
const FIRST_WORD = /^.[\p{ID_Continue}$]*/u;

/** Editors even out line ends, so texts are compared with one kind. No position changes by it. */
const withPlainLineEnds = (text: string): string => text.replace(/\r\n?/g, "\n");

export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, "");

/** A file as an editor would open it. Empty for one that is missing, too large, or not UTF-8. */
export function readAsEditor(file: string, mostBytes: number): string {
  const stats = statOf(file);
  const text = stats?.isFile() && stats.size <= mostBytes ? textOf(readFileSync(file)) : undefined;
  return withoutBom(text ?? "");
}

/** Both a path and a name may hold a `#`. */
export function placeAt(address: string): Place {
  const cut = [...address.matchAll(/#/g)].find(({ index }) => sourceReaderOf(address.slice(0, index)))?.index;
  return cut === undefined
    ? { path: address, name: "" }
    : { path: address.slice(0, cut), name: address.slice(cut + 1) };
}

/** The word by which code refers to a symbol. */
export function wordOf(qualifiedName: string): string {
  return leafOf(qualifiedName).replace(/~\d+$/, "").replace(/^#/, "");
}

/**
 * One text of a file, and the positions in it. It is parsed here and not by the universe, which would store the
 * analysis of every keystroke.
 */
export class Source {
  readonly path: string;
  readonly text: string;
  private readonly lines: TextDocument;
  private readonly mostBytes: number;

  constructor(path: string, text: string, mostBytes: number) {
    this.path = path;
    this.text = withPlainLineEnds(text);
    this.lines = TextDocument.create("", "", 0, this.text);
    this.mostBytes = mostBytes;
  }

  /** Undefined for a file that has no symbols to offer. */
  readonly document = once(
    async (): Promise<Document | undefined> =>
      Buffer.byteLength(this.text) > this.mostBytes ? undefined : openDocument(this.path, this.text),
  );

  isSameAs(other: Source): boolean {
    return withoutBom(this.text) === withoutBom(other.text);
  }

  async symbols(): Promise<OutlineSymbol[]> {
    return (await this.document())?.outline.symbols ?? [];
  }

  async named(qualifiedName: string): Promise<OutlineSymbol | undefined> {
    const document = await this.document();
    return document && symbolNamed(document, qualifiedName);
  }

  /** The symbols whose text holds a position, innermost first. */
  async around(position: Position): Promise<OutlineSymbol[]> {
    const offset = this.lines.offsetAt(position);
    return (await this.symbols()).filter(({ start, end }) => start <= offset && offset <= end).reverse();
  }

  /** By default, of the whole text. */
  rangeOf({ start, end }: Span = { start: 0, end: this.text.length }): Range {
    return { start: this.lines.positionAt(start), end: this.lines.positionAt(end) };
  }

  /** For no symbol, the start of the file. */
  nameRangeOf(symbol: OutlineSymbol | undefined): Range {
    if (!symbol) return this.rangeOf({ start: 0, end: 0 });
    const { name, nameStart: start } = symbol;
    // Some names are put together from several places, as that of a block which implements an interface.
    const written = this.text.startsWith(name, start) ? name : (this.text.slice(start).match(FIRST_WORD)?.[0] ?? "");
    return this.rangeOf({ start, end: Math.min(symbol.end, start + written.length) });
  }

  wordsOn(line: number): { word: string; range: Range }[] {
    return [...this.lineText(line).matchAll(WORD)].map(({ 0: word, index }) => ({
      word,
      range: { start: { line, character: index }, end: { line, character: index + word.length } },
    }));
  }

  /** Where a line names a symbol. The graph keeps lines alone, so under an alias it is all of the line's code. */
  mentionsOn(line: number, qualifiedName: string): Range[] {
    const named = this.wordsOn(line).filter(({ word }) => word === wordOf(qualifiedName));
    return named.length > 0 ? named.map(({ range }) => range) : [this.codeOn(line)];
  }

  /** A line without its margins. */
  codeOn(line: number): Range {
    const text = this.lineText(line).trimEnd();
    return { start: { line, character: text.length - text.trimStart().length }, end: { line, character: text.length } };
  }

  private lineText(line: number): string {
    return this.lines.getText({ start: { line, character: 0 }, end: { line: line + 1, character: 0 } });
  }
}

export function holds({ start, end }: Range, { line, character }: Position): boolean {
  const isAfterStart = line > start.line || (line === start.line && character >= start.character);
  return isAfterStart && (line < end.line || (line === end.line && character <= end.character));
}
