import { once } from "../../model/collections.ts";
import type { Outline, OutlineSymbol } from "../outline.ts";
import { lineFinder } from "../parsing/lines.ts";
import { countBefore } from "../parsing/spans.ts";

/** Tells in which symbol of a file an offset lies. */
export class Places {
  readonly text: string;
  readonly symbols: readonly OutlineSymbol[];

  constructor(text: string, { symbols }: Outline) {
    this.text = text;
    this.symbols = symbols;
  }

  symbolAt(offset: number): OutlineSymbol | undefined {
    let symbol = this.symbols[countBefore(this.symbols, ({ start }) => start <= offset) - 1];
    while (symbol && symbol.end <= offset) symbol = this.symbols[symbol.parent];
    return symbol;
  }

  placeAt(offset: number): string {
    return this.symbolAt(offset)?.qualifiedName ?? "";
  }

  /** As a `LayerUse` has them. */
  positionOf(offset: number): { place: string; line: number } {
    const symbol = this.symbolAt(offset);
    return { place: symbol?.qualifiedName ?? "", line: this.lines()(offset) - (symbol?.startLine ?? 1) };
  }

  private readonly lines = once(() => lineFinder(this.text));
}
