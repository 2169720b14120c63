import { remember, unique } from "../../../../model/collections.ts";
import { AS_TYPE, type FactBuilder, READ, type Usage, withQualifier } from "../../../facts/builder.ts";
import { builtin, instanceOf, memberOf } from "../../../facts/expressions.ts";
import { type Declaration, type Expr, LINKED, type Space } from "../../../facts/form.ts";
import type { Span } from "../../../outline.ts";
import { OUTSIDE, STANDARD_TYPES } from "../library.ts";
import type { SourceTree } from "../parse/tree.ts";

/** What holds for the whole of one file's walk. */
interface FileWalk {
  facts: FactBuilder;
  tree: SourceTree;
  /** How many of the tree's loose spans have been read. */
  looseRead: number;
  /** The full names that the file has declared `static`, which later declarations need not repeat. */
  internal: Set<string>;
  namespaceAliases: Map<string, string[]>;
}

export interface Word extends Span {
  name: string;
  /** The template arguments that follow it. */
  args?: Expr[];
}

export const prefixOf = (path: readonly string[]): string => path.map((name) => `${name}.`).join("");

/** A place in the nest of namespaces and classes. Locals are the fact builder's. */
export class Scope {
  readonly file: FileWalk;
  readonly facts: FactBuilder;
  readonly path: readonly string[];
  /** The classes around, outermost first. */
  readonly classes: readonly Expr[];
  /** In a namespace without a name. */
  isInternal = false;
  /** The prefixes that `using namespace` has opened. */
  opened: string[] = [];
  private readonly known = new Map<string, Expr>();

  constructor(file: FileWalk, path: readonly string[] = [], classes: readonly Expr[] = []) {
    this.file = file;
    this.facts = file.facts;
    this.path = path;
    this.classes = classes;
  }

  inner(names: readonly string[] = [], classes: readonly Expr[] = []): Scope {
    const scope = new Scope(this.file, [...this.path, ...names], [...this.classes, ...classes]);
    scope.isInternal = this.isInternal;
    scope.opened = this.opened;
    return scope;
  }

  /** Where a friend that is defined in the innermost class is declared. */
  outsideClass(): Scope {
    return new Scope(this.file, this.path.slice(0, -1), this.classes.slice(0, -1));
  }

  open(names: readonly string[]): string[] {
    const prefixes = this.prefixes().map((prefix) => prefix + prefixOf(this.unaliased(names)));
    this.opened = unique([...this.opened, ...prefixes]);
    this.known.clear();
    return prefixes;
  }

  self(): Expr | undefined {
    const innermost = this.classes.at(-1);
    return innermost && remember(this.known, "this", () => instanceOf(innermost));
  }

  /** Adds a declaration whose name is already in full. */
  declare(declared: Declaration): void {
    this.facts.declarations.push({ ...declared, module: LINKED });
  }

  /** What `a::b::c` means here, with a use recorded of each word that is no local. */
  read(words: readonly Word[], usage: Usage, space?: Space, refine = (expr: Expr): Expr => expr): Expr {
    const [first] = words;
    const last = words.at(-1);
    if (!first || !last) return OUTSIDE;
    if (first.name === "std" && first !== last) return this.standard(words);
    const { scopes } = this.facts;
    const local =
      first === last
        ? (scopes.find(first.name, space) ?? scopes.find(first.name, "type"))
        : scopes.find(first.name, "type");
    let expr = local?.value;
    if (expr && local?.imported && first === last) return this.facts.use(refine(expr), first, usage);
    for (const [at, word] of words.entries()) {
      if (word.name === "" || (at === 0 && local)) continue;
      expr = this.meaning(
        words.slice(0, at + 1).map(({ name }) => name),
        word === last ? space : "type",
        expr,
      );
      if (word !== last) this.facts.use(expr, word, AS_TYPE);
      else
        expr = this.facts.use(
          refine(expr),
          word,
          at > 0 ? withQualifier(usage, { start: first.start, end: word.start }) : usage,
        );
    }
    return expr ?? OUTSIDE;
  }

  member(owner: Expr, word: Word, usage = READ): Expr {
    return this.facts.use(memberOf(owner, word.name), word, usage);
  }

  /** A qualifier may be a class or a namespace, so the name is sought as a member of `owner` and then in full. */
  meaning(names: readonly string[], space: Space | undefined, owner?: Expr): Expr {
    const name = names.at(-1) ?? "";
    const make = (): Expr => {
      const isAbsolute = names[0] === "";
      const qualifier = prefixOf(this.unaliased(names.slice(Number(isAbsolute), -1)));
      const scopes = (isAbsolute ? [""] : this.prefixes()).map((prefix) => prefix + qualifier);
      const opened = this.opened.length > 0 ? this.opened.map((prefix) => prefix + qualifier) : undefined;
      const self = space === "type" ? undefined : this.self();
      const implicit = self ? this.classes.with(-1, self) : this.classes;
      return (names.length === 1 ? implicit : owner ? [owner] : []).reduce<Expr>(
        (otherwise, of) => ({ op: "scoped", of, name, otherwise, space }),
        { op: "included", name, scopes, opened, space },
      );
    };
    return owner ? make() : remember(this.known, `${space} ${names.join(".")}`, make);
  }

  private standard(words: readonly Word[]): Expr {
    const [, type, member] = words;
    const name = STANDARD_TYPES.get(type?.name ?? "");
    const made = name ? builtin(name, ...(type?.args ?? [])) : OUTSIDE;
    return member ? memberOf(made, member.name) : made;
  }

  private prefixes(): string[] {
    return [...this.path.map((_, at) => prefixOf(this.path.slice(0, this.path.length - at))), ""];
  }

  private unaliased(names: readonly string[]): readonly string[] {
    const target = this.file.namespaceAliases.get(names[0] ?? "");
    return target ? [...target, ...names.slice(1)] : names;
  }
}
