// The preprocessor. No build is read, so every branch of an `#if` counts wherever all of them can stand together.
import type { Span } from "../../outline.ts";
import { skipSpaceBack } from "../../parsing/lines.ts";
import type { Problem, Scan } from "../../parsing/scan.ts";
import { applyEdits, blanked, textIn } from "../../parsing/spans.ts";

interface Directive extends Span {
  word: string;
}

export function directivesIn(text: string, { strings }: Scan): Directive[] {
  return strings
    .filter(({ start }) => text[start] === "#")
    .map((span) => ({ ...span, word: /^#\s*(\w*)/.exec(textIn(text, span))?.[1] ?? "" }));
}

/** Each `#if` with its `#elif`, `#else` and `#endif`, and the directives that lack their partner. */
function groupsOf(directives: readonly Directive[]): { groups: Directive[][]; strays: Directive[] } {
  const groups: Directive[][] = [];
  const open: Directive[][] = [];
  const strays: Directive[] = [];
  for (const directive of directives) {
    if (directive.word === "if") open.push([directive]);
    else if (/^(?:elif|else|endif)$/.test(directive.word)) (open.at(-1) ?? strays).push(directive);
    if (directive.word === "endif") groups.push(...open.splice(-1));
  }
  return { groups, strays: [...strays, ...open.flatMap((group) => group.slice(0, 1))] };
}

export function unmatchedDirectives(text: string, scan: Scan): Problem[] {
  return groupsOf(directivesIn(text, scan)).strays.map(({ start, word }) => ({
    offset: start,
    message: word === "if" ? "This #if has no #endif" : `This #${word} has no #if`,
  }));
}

function blanking(text: string, spans: readonly Span[]): string {
  return applyEdits(
    text,
    spans.map((span) => ({ ...span, text: blanked(textIn(text, span)) })),
  );
}

/** The later branches of each `#if` that chooses among parts of one statement. Only its first branch is parsed. */
export function branchesSetAside(text: string, scan: Scan): Span[] {
  const directives = directivesIn(text, scan);
  const choices = groupsOf(directives).groups.filter(({ length }) => length > 2);
  const code = choices.length > 0 ? blanking(text, [...scan.comments, ...scan.strings]) : "";
  const isBetweenStatements = (offset: number): boolean =>
    /^[;{}\]\uFEFF]?$/.test(code.charAt(skipSpaceBack(code, offset) - 1));
  const isBalanced = (part: string): boolean => part.split("{").length === part.split("}").length;
  const spans = choices.flatMap((group): Span[] => {
    const [first, second] = group;
    if (!first || !second) return [];
    const isWhole =
      group.every(({ start }) => isBetweenStatements(start)) && isBalanced(code.slice(first.end, second.start));
    return isWhole ? [] : [{ start: second.start, end: group.at(-1)?.end ?? second.end }];
  });
  return spans.filter((span) => !spans.some((outer) => outer.start < span.start && span.end <= outer.end));
}

export function withoutDirectives(text: string, scan: Scan): string {
  return blanking(blanking(text, directivesIn(text, scan)), branchesSetAside(text, scan));
}
