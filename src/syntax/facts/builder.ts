import { groupBy } from "../../model/collections.ts";
import type { Facts } from "../../model/index-tables.ts";
import type { Outline, OutlineSymbol, Span } from "../outline.ts";
import { lineFinder } from "../parsing/lines.ts";
import { countBefore } from "../parsing/spans.ts";
import { type Declaration, type Expr, type Header, type Reference, type Role, type Space, UNKNOWN } from "./form.ts";
import { type Local, Scopes } from "./scopes.ts";
import { baseTag, entryOf, methodTag, type Tag, writeDeclarations, writeLines } from "./stored.ts";

export type LiteralKind = "string" | "number" | "boolean" | "null";

/** The arguments of a call, as written. */
export interface ArgumentShape {
  /** One entry for each positional argument that is not spread: its kind if it is a literal. */
  positional: (LiteralKind | undefined)[];
  keywords: string[];
  /** Whether more may be passed than is written: `...xs`, `**options`, or a lone call with several results. */
  spread: boolean;
}

/** How a name is used. Only `role` and `arity` are stored; the rest is read again from the text when asked for. */
export interface Usage {
  role: Role;
  arity?: number;
  arguments?: ArgumentShape;
  qualifier?: Span;
  inImport?: boolean;
  viaAlias?: boolean;
  shorthand?: boolean;
  /** Spells again a use that is recorded already, as a closing tag does. */
  echo?: boolean;
}

export interface Use extends Span {
  expr: Expr;
  usage: Usage;
  /** The name of the place that it is in. */
  place: string;
  line: number;
  atLoad: boolean;
}

export const READ: Usage = { role: "references" };
export const AS_TYPE: Usage = { role: "uses_type" };
export const IMPORTED: Usage = { role: "imports", inImport: true };

/** Spelled out, since spreading objects of many shapes is slow and this is the commonest use of all. */
export function withQualifier(usage: Usage, qualifier: Span): Usage {
  const { role, arity, arguments: shape, inImport, viaAlias, shorthand, echo } = usage;
  return { role, arity, arguments: shape, qualifier, inImport, viaAlias, shorthand, echo };
}

const DEEPEST_WALK = 120;

function referencesOf(uses: readonly Use[], firstLine: number): Reference[] {
  const references: Reference[] = [];
  const latest = new Map<Expr, Reference>();
  for (const { expr, usage, line } of uses) {
    const { role, arity } = usage;
    let reference = latest.get(expr);
    if (reference?.role !== role || reference.arity !== arity) {
      reference = { op: "reference", role, expr, lines: [], arity };
      references.push(reference);
      latest.set(expr, reference);
    }
    if (reference.lines.at(-1) !== line - firstLine) reference.lines.push(line - firstLine);
  }
  return references;
}

/** Gathers one file's facts while a language walks its tree. */
export class FactBuilder {
  readonly text: string;
  readonly scopes = new Scopes();
  readonly header: Header = { op: "header", opens: [], reexports: [] };
  readonly declarations: Declaration[] = [];
  readonly tags: Tag[] = [];
  readonly uses: Use[] = [];
  private readonly symbols: readonly OutlineSymbol[];
  private readonly lineAt: (offset: number) => number;
  private readonly postponed: (() => void)[] = [];
  private depth = 0;

  constructor(text: string, { symbols }: Outline) {
    this.text = text;
    this.symbols = symbols;
    this.lineAt = lineFinder(text);
  }

  /** Runs a walk, and then whatever it had to put off. */
  run(walk: () => void): this {
    walk();
    for (const resume of this.postponed) resume();
    return this;
  }

  /**
   * Every recursive step of a walk goes through here. A step that is too deep is put off until the stack is empty:
   * its uses are still found, at the price that its result is `meanwhile`.
   */
  nested<Result>(step: () => Result, meanwhile: Result): Result {
    if (this.depth >= DEEPEST_WALK) {
      const scope = this.scopes.current;
      this.postponed.push(() => {
        this.scopes.current = scope;
        step();
      });
      return meanwhile;
    }
    this.depth++;
    const result = step();
    this.depth--;
    return result;
  }

  /** For code that is read a second time, or ahead of its turn: the uses in it are not recorded. */
  silently(read: () => Expr): Expr {
    const [uses, postponed] = [this.uses.length, this.postponed.length];
    const value = read();
    this.uses.length = uses;
    this.postponed.length = postponed;
    return value;
  }

  /** Records a use of `expr`, spelled as the name at `span`, and gives `expr` back. */
  use(expr: Expr, { start, end }: Span, usage: Usage): Expr {
    const place = this.innermost(start)?.qualifiedName ?? "";
    const atLoad = !this.scopes.current.frame;
    this.uses.push({ expr, start, end, usage, place, line: this.lineAt(start), atLoad });
    return expr;
  }

  /** What a bare name evaluates to here. Records a use of it unless it is a local. */
  name(name: string, span: Span, usage: Usage, space?: Space): Expr {
    const local = this.scopes.find(name, space);
    if (!local) {
      const expr = this.use(this.scopes.outerName(name, space), span, usage);
      return this.scopes.narrowed(() => name) ?? expr;
    }
    const value = local.narrowed ?? local.value ?? this.foresee(local);
    return local.imported ? this.use(value, span, { ...usage, viaAlias: local.imported === "renamed" }) : value;
  }

  /** The qualified name of the symbol that is declared as `name` at `offset`, if the outline has one. */
  symbolAt(offset: number, name: string): string | undefined {
    let symbol = this.innermost(offset);
    // The names of `a, b = pair()` nest in one another, all with the same span.
    while (symbol && symbol.name !== name && this.symbols[symbol.parent]?.start === symbol.start) {
      symbol = this.symbols[symbol.parent];
    }
    return symbol?.name === name ? symbol.qualifiedName : undefined;
  }

  /** The qualified name of the symbol whose text holds `offset`. */
  holderAt(offset: number): string | undefined {
    return this.innermost(offset)?.qualifiedName;
  }

  source({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  oneLine(span: Span): string {
    return this.source(span).replace(/\s+/g, " ");
  }

  /** Lets the types that have its methods find an interface. A long name is a rare one, so few look in vain. */
  markStructural({ name, members = [] }: Declaration): void {
    const methods = members.filter(({ kind }) => kind === "function").map((member) => member.name);
    const longest = methods.sort((left, right) => right.length - left.length)[0];
    if (longest) this.tags.push([methodTag(longest), name]);
  }

  /** Lets the bases of a type find it, since it may put their methods behind an interface. */
  markCombining({ name, module, bases = [] }: Declaration): void {
    for (const base of bases) {
      if (base.op === "instance" && "name" in base.of) this.tags.push([baseTag(base.of.name), entryOf(name, module)]);
    }
  }

  facts(): Facts {
    const firstLines = new Map(this.symbols.map(({ qualifiedName, startLine }) => [qualifiedName, startLine]));
    // A module's name before a dot makes no edge, and is the commonest use of all.
    const modules = new Set(this.declarations.flatMap(({ name, value }) => (value?.op === "module" ? name : [])));
    const stored = this.uses.filter(
      ({ expr, usage }) =>
        !usage.echo && !(usage.role === "references" && expr.op === "name" && modules.has(expr.name)),
    );
    const references = new Map<string, Reference[]>();
    for (const [place, uses] of groupBy(stored, (use) => use.place)) {
      references.set(place, referencesOf(uses, firstLines.get(place) ?? 1));
    }
    return {
      declarations: writeDeclarations(this.header, this.tags, this.declarations),
      references: writeLines(references),
    };
  }

  private foresee(local: Local): Expr {
    const { early } = local;
    if (!early) return UNKNOWN;
    local.early = undefined;
    local.value = this.silently(() => this.nested(early, UNKNOWN));
    return local.value;
  }

  private innermost(offset: number): OutlineSymbol | undefined {
    let symbol = this.symbols[countBefore(this.symbols, ({ start }) => start <= offset) - 1];
    while (symbol && symbol.end <= offset) symbol = this.symbols[symbol.parent];
    return symbol;
  }
}
