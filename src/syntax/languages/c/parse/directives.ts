// The grammars know directives only between whole statements, so they are read here and erased.
import type { Span } from "../../../outline.ts";
import type { Draft } from "./draft.ts";

export interface Directive extends Span {
  /** `include`, `define`, `ifdef`, … */
  name: string;
  /** Where what follows the name starts. */
  restStart: number;
  /** In a branch under `#if 0`. */
  isDead?: boolean;
}

export interface Macro {
  name: Span;
  parameters?: Span;
  body: Span;
}

const DIRECTIVE = /^([ \t]*)(#[ \t]*(\w*)[ \t]*)[^\n\\]*(?:\\(?:[ \t]*\n)?[^\n\\]*)*/gm;

export const opensGroup = ({ name }: Directive): boolean => /^if(?:n?def)?$/.test(name);
export const partsGroup = ({ name }: Directive): boolean => /^el(?:se|if(?:n?def)?)$/.test(name);

/** `code` is from `plainCode`. */
export function directivesIn(code: string): Directive[] {
  return [...code.matchAll(DIRECTIVE)].map(({ 0: all, 1: indent = "", 2: head = "", 3: name = "", index }) => {
    const start = index + indent.length;
    const end = index + all.trimEnd().length;
    return { start, end, name, restStart: Math.min(end, start + head.length) };
  });
}

export function macroOf(code: string, { name, restStart, end }: Directive): Macro | undefined {
  const found = name === "define" ? /^([\w$]+)(\([^)]*\))?\s*/.exec(code.slice(restStart, end)) : null;
  if (!found) return undefined;
  const nameEnd = restStart + (found[1]?.length ?? 0);
  return {
    name: { start: restStart, end: nameEnd },
    parameters: found[2] ? { start: nameEnd, end: nameEnd + found[2].length } : undefined,
    body: { start: restStart + found[0].length, end },
  };
}

/** `"a.h"` or `<a.h>`, with its delimiters. Undefined for other directives, and where a macro gives the name. */
export function includedBy(text: string, { name, restStart, end }: Directive): string | undefined {
  return name === "include" ? /^(?:"[^"]+"|<[^>]+>)/.exec(text.slice(restStart, end))?.[0] : undefined;
}

/** The `#ifndef` and `#define` that open a header, and the `#endif` that closes them. */
export function guardOf(code: string, directives: readonly Directive[]): [Directive, Directive, Directive] | undefined {
  const first = directives.findIndex(({ name }) => name !== "pragma");
  const [test, define] = [directives[first], directives[first + 1]];
  const macro = define && macroOf(code, define);
  if (!test || !define || !macro || !opensGroup(test)) return undefined;
  const tested = /^#\s*(?:ifndef\s+|if\s*!\s*defined\s*\(?\s*)(\w+)\s*\)?$/.exec(code.slice(test.start, test.end))?.[1];
  if (tested !== code.slice(macro.name.start, macro.name.end)) return undefined;
  let depth = 0;
  const close = directives.slice(first).find((each) => {
    depth += Number(opensGroup(each)) - Number(each.name === "endif");
    return depth === 0;
  });
  const isAlone = close && code.slice(close.end).trim() === "";
  const holdsMore = close && code.slice(define.end, close.start).trim() !== "";
  const value = code.slice(macro.body.start, macro.body.end);
  return isAlone && (value === "" || (value === "1" && holdsMore)) ? [test, define, close] : undefined;
}

function isWhole(branch: string): boolean {
  const count = (pattern: RegExp): number => branch.match(pattern)?.length ?? 0;
  return (
    count(/[({]/g) === count(/[)}]/g) && /(?:^|[;},]|\b[A-Z][A-Z\d_]+(?:\([^()]*\))?)$/.test(branch.trim().slice(-200))
  );
}

/** Every branch stays if each is whole statements. Otherwise they are rival pieces of one, and the first stands for all. */
function chooseBranches(draft: Draft, code: string, group: readonly Directive[], all: readonly Directive[]): void {
  const live: Span[] = [];
  for (const [at, directive] of group.slice(0, -1).entries()) {
    const branch = { start: directive.end, end: group[at + 1]?.start ?? directive.end };
    if (code.slice(directive.restStart, directive.end) !== "0") {
      live.push(branch);
      continue;
    }
    draft.erase(branch);
    for (const inner of all) if (inner.start > branch.start && inner.start < branch.end) inner.isDead = true;
  }
  if (live.length < 2 || live.every((branch) => isWhole(draft.code(branch)))) return;
  for (const branch of live.filter((each) => draft.code(each).trim() !== "").slice(1)) draft.setAside(branch);
}

export function eraseDirectives(draft: Draft, code: string, directives: readonly Directive[]): void {
  const open: Directive[][] = [];
  for (const directive of directives) {
    draft.erase(directive);
    if (opensGroup(directive)) open.push([directive]);
    if (!partsGroup(directive) && directive.name !== "endif") continue;
    const group = open.at(-1);
    group?.push(directive);
    if (!group) draft.problems.push({ offset: directive.start, message: `#${directive.name} has no #if` });
    else if (directive.name === "endif") chooseBranches(draft, code, open.pop() ?? [], directives);
  }
  for (const [first] of open) draft.problems.push({ offset: first?.start ?? 0, message: "#if has no #endif" });
}
