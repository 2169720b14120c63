// The types in doc comments, as PHPStan and Psalm write them.
import { arrayOf } from "../../../classes/walk/typed.ts";
import type { Walker } from "../../../classes/walk/walker.ts";
import { AS_TYPE } from "../../../facts/builder.ts";
import { firstOf, instanceOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, type TypeParameter, UNKNOWN } from "../../../facts/form.ts";
import type { Span } from "../../../outline.ts";
import { skipSpaceBack } from "../../../parsing/lines.ts";
import { primitiveOf, useName } from "./names.ts";

const DEEPEST = 8;
const LIST = /^(?:non-empty-)?(?:array|list|iterable)$/;

class TypeReader {
  at: number;
  private readonly walk: Walker;

  constructor(walk: Walker, at: number) {
    this.walk = walk;
    this.at = at;
  }

  /** Steps over `pattern`, which must be sticky, if it comes next. */
  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.walk.facts.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  type(depth = 0): Expr {
    const items: Expr[] = [];
    do {
      let item = depth < DEEPEST ? this.single(depth) : UNKNOWN;
      for (let level = 0; level < DEEPEST && this.take(/\[\]/y); level++) item = arrayOf(item);
      items.push(item);
    } while (this.take(/ ?[|&] ?(?![$.])|\|(?=\$this)/y));
    return unionOf(items);
  }

  private listUntil(end: RegExp, depth: number): Expr[] {
    const items: Expr[] = [];
    do {
      this.take(/\s*(?:\*\s+)?(?:[\w'"-]+\??:(?!:)\s*)?/y);
      items.push(this.type(depth + 1));
    } while (this.take(/[ \t]*(?:\.\.\.)?(?:\$\w+)?=?,/y));
    this.take(end);
    return items;
  }

  private single(depth: number): Expr {
    this.take(/\?/y);
    if (this.take(/\(/y)) return unionOf(this.listUntil(/\)/y, depth));
    const start = this.at;
    const name = this.take(/\$this\b|[\p{L}\p{N}_\\-]+|'[^'\r\n]*'/uy)?.[0] ?? "";
    const span = { start, end: this.at };
    const args = this.take(/</y) ? this.listUntil(/\s*>/y, depth) : [];
    const named = this.named(name, span, args);
    if (this.take(/\{/y)) this.listUntil(/[\s*]*\}/y, depth);
    else if (this.take(/\(/y)) {
      this.listUntil(/[^)\r\n]*\)/y, depth);
      if (this.take(/: ?/y)) this.single(depth + 1);
    } else if (!this.take(/::[\w*]+/y)) return named;
    return UNKNOWN;
  }

  private named(name: string, span: Span, args: Expr[]): Expr {
    const { walk } = this;
    const last = args.at(-1);
    const parameter = walk.facts.scopes.find(name, "type")?.value;
    if (parameter) return parameter;
    if (name === "$this") return walk.position.owner?.self ?? UNKNOWN;
    if (name === "class-string" && last) return { op: "classOf", of: last };
    if (LIST.test(name)) return last ? arrayOf(last) : UNKNOWN;
    if (!/^(?:[\p{Lu}\\]|self$|static$)|\\/u.test(name)) return primitiveOf(name);
    const instance = instanceOf(useName(walk, span, "class", AS_TYPE), args);
    return last ? firstOf(instance, arrayOf(last)) : instance;
  }
}

export interface Tag {
  /** Without its `@`, nor the name of a tool. */
  tag: string;
  type: Expr;
  /** The variable or method that follows the type. */
  name?: string;
}

export interface Docblock {
  tags: Tag[];
  typeParameters?: TypeParameter[];
}

const TAG =
  /@(?:phpstan-|psalm-)?(?:template-(?=ext|impl))?(var|param|return|throws|extends|implements|mixin|property|method|template)(?:-\w+)?[ \t]+(?:static[ \t]+(?=\S+[ \t]+\w+\())?/g;

/** Reads the doc comment that ends just before `offset`, and declares its templates in the current scope. */
export function docblockAt(walk: Walker, offset: number): Docblock {
  const { text, scopes } = walk.facts;
  const end = skipSpaceBack(text, offset);
  const start = text.endsWith("*/", end) ? text.lastIndexOf("/*", end - 3) : -1;
  const docblock: Docblock = { tags: [] };
  for (const { 0: lead, 1: tag = "", index } of start < 0 ? [] : text.slice(start, end).matchAll(TAG)) {
    const reader = new TypeReader(walk, start + index + lead.length);
    if (tag === "template") {
      const name = reader.take(/\w+/y)?.[0] ?? "";
      const value: TypeParameter = {
        op: "typeParameter",
        name,
        bound: reader.take(/ (?:of|as) /y) ? reader.type() : undefined,
      };
      scopes.declare(name, { value }, "type");
      docblock.typeParameters = [...(docblock.typeParameters ?? []), value];
      continue;
    }
    const leading = reader.take(/(\$(?!this\b)\w+)[ \t]*/y)?.[1];
    const type = reader.type();
    const [, variable, method] = reader.take(/[ \t]+&?(?:\.\.\.)?(?:(\$\w+)|(\w+)\()/y) ?? [];
    docblock.tags.push({ tag, type, name: leading ?? variable ?? (tag === "method" ? method : undefined) });
  }
  return docblock;
}

/** The declared type, sharpened by what the doc comment says of it. */
export function documented(
  { tags }: Docblock,
  tag: string,
  declared: Expr | undefined,
  name?: string,
): Expr | undefined {
  const told = tags.findLast(
    (each) => each.tag === tag && (tag === "param" ? each.name === name : (each.name ?? name) === name),
  );
  if (!told || told.type.op === "unknown") return declared;
  return declared ? firstOf(told.type, declared) : told.type;
}
