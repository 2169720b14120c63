import type { SymbolKind } from "../../model/code.ts";
import { shortHash } from "../../model/hash.ts";
import type { Outline, OutlineSymbol, Span } from "../outline.ts";
import {
  countLineBreaks,
  endsLine,
  lineFinder,
  skipBlanks,
  skipBlanksBack,
  skipSpaceBack,
  startsLine,
  withLineFeeds,
} from "./lines.ts";
import type { Problem } from "./scan.ts";
import { countBefore, spanAt, textIn } from "./spans.ts";

export interface DeclaredName {
  name: string;
  nameStart: number;
  kind: SymbolKind;
}

/** A symbol as a language finds it. The span is its code alone, decorators included. */
export interface Declaration extends Span, DeclaredName {
  /** Qualifies the name of a method that is declared outside its type. */
  owner?: string;
  body?: Span;
  /** The parts of the text that callers depend on. */
  signature: Span[];
  members?: Declaration[];
  /** Further names that the same code declares, as in `a, b = pair()`. Each nests in the last, with the same span. */
  alsoDeclares?: DeclaredName[];
  /** A signature that forms one symbol with the declaration of the same name that directly follows it. */
  isOverload?: boolean;
}

export interface Findings {
  declarations: Declaration[];
  imports: Span[];
  /** Faults that the grammar lets through. */
  problems: Problem[];
  /** Comments before this offset belong to the file, as a shebang does, and never to a symbol. */
  headerEnd?: number;
}

/** Each name of one declaration repeats its whole text, so their number is capped. */
const MAX_SHARED_NAMES = 255;

const SIGNATURE_TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\p{ID_Continue}$]+|,(?!\s*[)\]}>])|[^\s;,]/gu;

/** The part of outlining that is the same in every language: doc comments, whole lines, unique names and hashes. */
export function buildOutline(text: string, comments: readonly Span[], findings: Findings): Outline {
  const builder = new SymbolBuilder(text, comments);
  builder.addAll(findings.declarations, -1, findings.headerEnd ?? 0);
  const errors = findings.problems
    .toSorted((left, right) => left.offset - right.offset)
    .map(({ offset, message }) => ({ offset, line: builder.lineAt(offset), message }));
  return { symbols: builder.symbols, imports: findings.imports, errors };
}

class SymbolBuilder {
  readonly symbols: OutlineSymbol[] = [];
  readonly lineAt: (offset: number) => number;
  private readonly text: string;
  private readonly comments: readonly Span[];
  private readonly repeats = new Map<string, number>();

  constructor(text: string, comments: readonly Span[]) {
    this.text = text;
    this.comments = comments;
    this.lineAt = lineFinder(text);
  }

  addAll(declarations: readonly Declaration[], parent: number, from: number): void {
    let floor = from;
    for (const declaration of this.withOverloadsJoined(declarations)) {
      const index = this.symbols.length;
      floor = this.add(declaration, parent, floor).end;
      if (declaration.members) this.addAll(declaration.members, index, declaration.start);
    }
  }

  private add(declaration: Declaration, parent: number, floor: number): Span {
    const span = this.fullSpan(declaration, floor);
    const owner = declaration.owner ?? this.symbols[parent]?.qualifiedName;
    const shape = this.signatureOf(declaration.signature);
    const version = shortHash(withLineFeeds(textIn(this.text, span)));
    const names = [declaration, ...(declaration.alsoDeclares ?? []).slice(0, MAX_SHARED_NAMES)];
    for (const [position, { name, nameStart, kind }] of names.entries()) {
      this.symbols.push({
        name,
        qualifiedName: this.uniqueName(owner ? `${owner}.${name}` : name),
        kind,
        parent: position === 0 ? parent : this.symbols.length - 1,
        ...span,
        nameStart,
        codeStart: declaration.start,
        ...(declaration.body && { body: declaration.body }),
        startLine: this.lineAt(span.start),
        endLine: this.lineAt(span.end - 1),
        version,
        signatureHash: shortHash(`${kind} ${name} ${shape}`),
      });
    }
    return span;
  }

  private withOverloadsJoined(declarations: readonly Declaration[]): Declaration[] {
    const joined: Declaration[] = [];
    for (const next of declarations) {
      const last = joined.at(-1);
      if (last?.isOverload && last.name === next.name && last.kind === next.kind && this.isAdjacent(last, next)) {
        last.signature.push(...next.signature);
        Object.assign(last, { end: next.end, body: next.body, isOverload: next.isOverload });
      } else joined.push(next);
    }
    return joined;
  }

  private isAdjacent(first: Span, second: Span): boolean {
    return this.withoutComments({ start: first.end, end: second.start }).trim() === "";
  }

  private fullSpan(code: Span, floor: number): Span {
    const start = this.docStart(code.start, floor);
    const end = this.lineTailEnd(code.end);
    const hasOwnLines = startsLine(this.text, start) && endsLine(this.text, end);
    return { start: hasOwnLines ? skipBlanksBack(this.text, start) : start, end };
  }

  /** Takes in the comments directly above, but not one that ends a line of other code. */
  private docStart(codeStart: number, floor: number): number {
    let start = codeStart;
    for (let at = codeStart; ; ) {
      const gapStart = skipSpaceBack(this.text, at);
      const comment = spanAt(this.comments, gapStart - 1);
      if (!comment || comment.start < floor || countLineBreaks(this.text.slice(gapStart, at)) > 1) return start;
      at = comment.start;
      if (startsLine(this.text, at)) start = at;
    }
  }

  /** Takes in the rest of the last line when that is only comments and blanks. */
  private lineTailEnd(codeEnd: number): number {
    let at = skipBlanks(this.text, codeEnd);
    while (!endsLine(this.text, at)) {
      const comment = spanAt(this.comments, at);
      if (!comment || this.lineAt(comment.end - 1) !== this.lineAt(at)) return codeEnd;
      at = skipBlanks(this.text, comment.end);
    }
    return at;
  }

  private uniqueName(name: string): string {
    const count = (this.repeats.get(name) ?? 0) + 1;
    this.repeats.set(name, count);
    // A test's title may itself end in `~2`, so the numbered name is checked in its turn.
    return count === 1 ? name : this.uniqueName(`${name}~${count}`);
  }

  /** The tokens, without what formatters change: trailing commas, semicolons and the choice of quotes. */
  private signatureOf(spans: readonly Span[]): string {
    const code = withLineFeeds(spans.map((span) => this.withoutComments(span)).join(" "));
    return (code.match(SIGNATURE_TOKEN) ?? []).join(" ").replaceAll("'", '"');
  }

  private withoutComments({ start, end }: Span): string {
    let code = "";
    let at = start;
    for (let index = countBefore(this.comments, (comment) => comment.start < start); ; index++) {
      const comment = this.comments[index];
      if (!comment || comment.start >= end) return code + this.text.slice(at, end);
      code += `${this.text.slice(at, comment.start)} `;
      at = comment.end;
    }
  }
}
