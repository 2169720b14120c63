// Macros are not expanded. Their arguments are read as code where they parse, and as loose paths where they do not.
import { READ, type Usage } from "../../../facts/builder.ts";
import { builtin, memberOf } from "../../../facts/expressions.ts";
import { type Expr, NOTHING, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import type { Span } from "../../../outline.ts";
import { bracketPairs, codeOnly } from "../../../parsing/scan.ts";
import { KEYWORDS } from "../keywords.ts";
import { scan } from "../scan.ts";
import { block, expression } from "./expressions.ts";
import { isCapital, moduleAt, moduleKey, nameAt, readPath, segmentsOf, spelledOut, type Walk } from "./paths.ts";

const CALLED: Usage = { role: "calls" };

/** Each level parses all that is inside it again. */
const DEEPEST_MACRO = 8;

const DIVERGES = /^(?:panic|unreachable|unimplemented|todo|bail)$/;
const FORMATS = /^(?:format(?:_args)?|e?print(?:ln)?|write(?:ln)?|panic|(?:debug_)?assert(?:_eq|_ne)?)$/;
const LOGS = /^(?:trace|debug|info|warn|error|anyhow|bail|ensure|unreachable)$/;
const OTHER_STANDARD = /^(?:vec|matches|dbg|concat|unreachable|unimplemented|todo|include\w*|thread_local|line|file)$/;
const HOLDS_NO_CODE = /^(?:stringify|cfg|env|option_env|quote|quote_spanned|parse_quote|compile_error)$/;
const LOOSE_PATH = /(?<![\p{ID_Continue}$'])(?:\$crate|\p{ID_Start}\p{ID_Continue}*)(?:::\p{ID_Continue}+)*/gu;

export const macroKey = (name: string): string => `${name}!`;

export function macroCall(walk: Walk, node: PlainNode): Expr {
  const { facts } = walk;
  const [path, tokens] = [field(node, "macro"), node.children.at(-1)];
  const last = segmentsOf(path).at(-1);
  if (!path || !last || !tokens) return UNKNOWN;
  const name = facts.source(last);
  useMacro(walk, spelledOut(walk, path), last);
  if (HOLDS_NO_CODE.test(name)) return PLAIN;
  const inside = { start: tokens.start + 1, end: tokens.end - 1 };
  const [first = UNKNOWN] = readArguments({ ...walk, macroDepth: walk.macroDepth + 1 }, name, inside);
  if (name === "vec") return builtin("Vec", first);
  if (name === "format") return builtin("String");
  if (name === "dbg") return first;
  return DIVERGES.test(name) ? NOTHING : UNKNOWN;
}

function useMacro({ facts, module }: Walk, path: readonly string[], at: Span): void {
  const name = path.at(-1) ?? "";
  const key = macroKey(name);
  if (facts.scopes.find(key)) return;
  const isStandard = [FORMATS, OTHER_STANDARD, HOLDS_NO_CODE].some((names) => names.test(name));
  if (isStandard && path.length === 1 && !module.names.has(key)) return;
  const [first = ""] = path;
  const isOwn = path.length === 1 || /^(?:\$?crate|self|super)$/.test(first) || module.declared.has(moduleKey(first));
  facts.use(memberOf(moduleAt(isOwn ? "macros" : `macros ${first}`), key), at, CALLED);
}

function readArguments(walk: Walk, name: string, inside: Span): Expr[] {
  const { facts } = walk;
  const source = facts.source(inside);
  const parsed = (before: string, code: string, after: string): PlainNode | undefined =>
    walk.macroDepth > DEEPEST_MACRO
      ? undefined
      : walk.parseFragment(`${before}${code}\n${after}`, inside.start - before.length)?.children[0]?.children[0];
  const match = /^(?:assert_)?matches$/.test(name) ? parsed("match ", asMatch(source), "=>0}") : undefined;
  if (match) return [expression(walk, match)];
  const list = parsed("[", source, "];");
  if (list) return list.children.map((argument) => readArgument(walk, name, argument));
  const statements = parsed("{", source, "}");
  if (statements) facts.scopes.within(() => block(walk, statements.children));
  else readLoosely(walk, inside);
  return [];
}

/** `value, pattern` with a brace for its comma. */
function asMatch(source: string): string {
  const code = codeOnly(source, scan(source));
  const pairs = bracketPairs(code);
  let at = 0;
  while (at < code.length && code[at] !== ",") at = (pairs.get(at) ?? at) + 1;
  return `${source.slice(0, at)}{${source.slice(at + 1).replace(/,\s*$/, "")}`;
}

function readArgument(walk: Walk, macro: string, argument: PlainNode): Expr {
  if (argument.type.endsWith("string_literal") && (FORMATS.test(macro) || LOGS.test(macro))) {
    for (const { 1: name, index } of walk.facts.source(argument).matchAll(/\{\{|\{(\p{Lu}\w*)[:}]/gu)) {
      const start = argument.start + index + 1;
      if (name) nameAt(walk, { start, end: start + name.length }, READ);
    }
  }
  const isLabelled = argument.type === "assignment_expression" && field(argument, "left")?.type === "identifier";
  return expression(walk, isLabelled ? field(argument, "right") : argument);
}

/** Finds the calls, and the names of types and constants, in tokens whose grammar is a macro's own. */
export function readLoosely(walk: Walk, span: Span): void {
  const { facts } = walk;
  const source = facts.source(span);
  const code = codeOnly(source, scan(source));
  for (const { 0: path, index } of code.matchAll(LOOSE_PATH)) {
    const names = path.split("::");
    let start = span.start + index;
    const segments = names.map((name): PlainNode => {
      start += name.length + 2;
      return { type: "identifier", field: undefined, start: start - name.length - 2, end: start - 2, children: [] };
    });
    const [last, name = ""] = [segments.at(-1), names.at(-1)];
    const before = code.slice(Math.max(0, index - 8), index);
    const after = code.slice(index + path.length, index + path.length + 4);
    if (!last || KEYWORDS.has(name) || /\b(?:fn|struct|enum|mod)\s+$|#\[$/.test(before)) continue;
    const usage = /^\s*\(|^::</.test(after) ? CALLED : READ;
    if (/^![\s([{]/.test(after)) useMacro(walk, names, last);
    else if (/(?<!\.)\.\s*$|::$/.test(before)) facts.use(memberOf(UNKNOWN, name), last, usage);
    else if (usage === CALLED || names.length > 1 || isCapital(name) || walk.module.names.has(name)) {
      // A bare word may be part of the macro's own syntax, so it is only noted as a use that cannot be told.
      const isWord = usage === READ && names.length === 1 && !isCapital(name);
      if (isWord) facts.use(memberOf(UNKNOWN, name), last, usage);
      else readPath(walk, segments, usage);
    }
  }
}
