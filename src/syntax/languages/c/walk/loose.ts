// Reads uses from code that has no tree: macros' bodies, and what the grammar was spared.
import { READ, type Usage } from "../../../facts/builder.ts";
import { callOf, firstOf, memberOf } from "../../../facts/expressions.ts";
import { type Expr, UNKNOWN } from "../../../facts/form.ts";
import type { Span } from "../../../outline.ts";
import { POINTEE } from "../library.ts";
import { KEYWORD } from "../words.ts";
import type { Scope, Word } from "./scope.ts";

const CALLED: Usage = { role: "calls" };

/** A qualified name, with what joins it to the code before and what follows it. */
const NAME = /(?:(\.|->|#)\s*)?\b([A-Za-z_]\w*(?:\s*::\s*[A-Za-z_]\w*)*)(?=\s*(\(|##)?)/g;

export function pointeeOf(scope: Scope, value: Expr): Expr {
  return scope.file.tree.isCpp && value !== UNKNOWN ? firstOf(memberOf(value, POINTEE), value) : value;
}

/** Gives what the span means if it is one chain of names, as `a->b.c` is. */
export function readLoose(scope: Scope, span: Span): Expr {
  const code = scope.file.tree.code.slice(span.start, span.end);
  let value = UNKNOWN;
  let end = 0;
  let isOneChain = true;
  for (const { 0: all, 1: joint, 2: path = "", 3: next, index } of code.matchAll(NAME)) {
    const follows = index === end;
    const owner = follows ? value : UNKNOWN;
    const isMember = joint === "." || joint === "->";
    isOneChain &&= follows && (index === 0 || isMember);
    end = index + all.length;
    const from = span.start + end - path.length;
    const words = [...path.matchAll(/\w+/g)].map(
      ({ 0: name, index: at }): Word => ({ name, start: from + at, end: from + at + name.length }),
    );
    const usage = next === "(" ? CALLED : READ;
    const isTag = /\b(?:struct|union|enum) $/.test(code.slice(Math.max(0, index - 8), index));
    if (joint === "#" || next === "##" || !words[0]) value = UNKNOWN;
    else if (isMember) value = scope.member(joint === "." ? owner : pointeeOf(scope, owner), words[0], usage);
    else if (KEYWORD.test(path)) value = (path === "this" && scope.self()) || UNKNOWN;
    else value = scope.read(words, usage, isTag ? "type" : undefined);
    if (code.startsWith("()", end)) [value, end] = [callOf(value), end + 2];
  }
  return isOneChain && end === code.length ? value : UNKNOWN;
}

/** Reads the loose code that starts before `offset`, while the locals around it are still in scope. */
export function catchUp(scope: Scope, offset: number): void {
  const { file } = scope;
  for (
    let span = file.tree.loose[file.looseRead];
    span && span.start < offset;
    span = file.tree.loose[file.looseRead]
  ) {
    file.looseRead++;
    readLoose(scope, span);
  }
}
