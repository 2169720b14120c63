// What to erase from a statement that does not parse, on the guess that macros or a gap in the grammar are why.
import type { Span } from "../../../outline.ts";
import { skipSpace, skipSpaceBack } from "../../../parsing/lines.ts";
import { bracketPairs } from "../../../parsing/scan.ts";
import { holds, textIn } from "../../../parsing/spans.ts";
import { KEYWORD, looksLikeAttribute, TYPE_WORDS } from "../words.ts";
import type { Block, Level } from "./statements.ts";

/** A statement's text, with nothing in the blocks that hold statements. */
export interface Frame {
  code: string;
  blocks: Block[];
  level: Level;
}

/** The span covers its arguments, if it has any. */
interface Word extends Span {
  name: string;
  nameEnd: number;
  isMacro: boolean;
}

/** Each guess costs a parse, so only so many macros of a statement are tried alone and in pairs. */
const MOST_MACROS = 6;

/** Arguments that no function takes: types, operators, declarations and statements. */
const NO_EXPRESSION = new RegExp(
  String.raw`[\w\s][*&]+\s*[,)]|[(,]\s*(?:(?:${TYPE_WORDS}|const)\b|\w+\s+\w+\s*=|[-+*/%&|^<>=!]+\s*[,)])|;`,
);

/** Valid code that a grammar rejects: `(a = b, c)`, some template parameters, bare padding, `operator*()` as a call. */
const GRAMMAR_GAPS =
  /(?<=\()\w+ = |(?<=\btemplate\s?<)[^;{]*(?=>\s+\w)|^[\w ]+:\s*\d+;$|(?<=\(op)erator[^\w(]{1,2}(?=\()/g;

const nameOf = ({ start, nameEnd }: Word): Span => ({ start, end: nameEnd });
const hasArguments = ({ nameEnd, end }: Word): boolean => end > nameEnd;
const after = (code: string, { end }: Span): string => code.charAt(skipSpace(code, end));

function before(code: string, { start }: Span): string {
  const end = skipSpaceBack(code, start);
  return code.slice(Math.max(0, end - 20), end);
}

function insideOf(code: string, { nameEnd, end }: Word): Span {
  return { start: skipSpace(code, nameEnd) + 1, end: end - 1 };
}

function wordsIn(code: string, isMacro: (name: string) => boolean): Word[] {
  const pairs = bracketPairs(code);
  return [...code.matchAll(/\b[A-Za-z_]\w*/g)].flatMap(({ 0: name, index: start }) => {
    const nameEnd = start + name.length;
    const open = skipSpace(code, nameEnd);
    const close = code[open] === "(" ? pairs.get(open) : undefined;
    return KEYWORD.test(name) ? [] : { name, start, nameEnd, end: close ? close + 1 : nameEnd, isMacro: isMacro(name) };
  });
}

/** What only a macro can be, whatever its name: a call with odd arguments, the head of a block, a bare condition. */
function certainIn({ code, level }: Frame, words: readonly Word[]): Span[] {
  const valueStart = level === "function" ? 0 : code.search(/=|$/);
  return words.flatMap((word) => {
    if (word.isMacro && /\b(?:if|while)$/.test(before(code, word))) return nameOf(word);
    const leads = after(code, word) === "{" || (/each|loop/i.test(word.name) && /\w/.test(after(code, word)));
    if (level === "function" && leads && (hasArguments(word) || word.isMacro)) return word;
    return word.start >= valueStart && NO_EXPRESSION.test(code.slice(word.nameEnd, word.end))
      ? insideOf(code, word)
      : [];
  });
}

/** The macros that are whole statements, members or items, on lines of their own and with no semicolon or comma. */
function standaloneIn({ code, level }: Frame, macros: readonly Word[]): Word[] {
  const found: Word[] = [];
  for (const word of macros) {
    const lastEnd = found.at(-1)?.end ?? 0;
    const isFirst = /(?:^|[:{,])$/.test(before(code, word)) || skipSpaceBack(code, word.start) === lastEnd;
    const isLast = /^\s*$|^[ \t]*\n\s*[\w~}[]/.test(code.slice(word.end, word.end + 500));
    const isType = level === "file" && !hasArguments(word) && /^\s*[\w:]+\s*\(/.test(code.slice(word.end));
    if (isFirst && isLast && !isType && word.start >= lastEnd) found.push(word);
  }
  return found.filter(({ name }) => !looksLikeAttribute(name));
}

/** With its brackets gone, `EXPORT(int) f()` has the macro for its type. */
function waysToErase(code: string, word: Word): Span[] {
  if (!hasArguments(word)) return [word];
  const isType =
    /^[\s*&]*(?!const\b)[\w:]+\s*[(;[=]/.test(code.slice(word.end)) &&
    /(?:^|\W|\b(?:static|extern|inline))$/.test(before(code, word));
  return [isType ? { start: word.nameEnd, end: word.end } : word, nameOf(word)];
}

function* guessesAtAttributes({ code, level }: Frame, words: readonly Word[], macros: Word[]): Generator<Span[]> {
  const closing = code.search(/\)\s*\w/);
  const trailing = macros.filter(({ start }) => level !== "function" && closing >= 0 && start > closing);
  const known = macros.filter(({ name }) => looksLikeAttribute(name));
  const ways = [...new Set([...known, ...macros])].slice(0, MOST_MACROS).flatMap((word) => waysToErase(code, word));
  if (known.length > MOST_MACROS / 2) yield trailing;
  for (const way of ways) yield [way];
  yield trailing;
  for (const [at, first] of ways.entries()) for (const second of ways.slice(at + 1)) yield [first, second];
  yield known;
  yield [...known, ...macros.filter(hasArguments)];
  yield macros;
  const modifiers = words.filter(({ name, isMacro }) => level !== "function" && !isMacro && name.includes("_"));
  for (const word of modifiers.slice(0, MOST_MACROS)) yield [...known, word];
}

/** The likeliest first. */
export function* guessesFor(frame: Frame, isMacro: (name: string) => boolean): Generator<Span[]> {
  const { code, blocks, level } = frame;
  const words = wordsIn(code, isMacro);
  const macros = words.filter((word) => word.isMacro);
  const called = macros.filter(hasArguments);
  const certain = certainIn(frame, words);
  const standalone = new Set(standaloneIn(frame, macros));
  const base = [...certain, ...standalone];
  yield certain;
  yield base;
  yield [...base, ...called.map((word) => insideOf(code, word))];
  const others = macros.filter((word) => !standalone.has(word) && !/(?:[=+|?!-]|\breturn)$/.test(before(code, word)));
  for (const guess of guessesAtAttributes(frame, words, others)) yield [...base, ...guess];
  const gaps = [...code.matchAll(GRAMMAR_GAPS)].map(({ 0: gap, index }) => ({ start: index, end: index + gap.length }));
  yield [...base, ...gaps];
  yield [...base, ...blocks.filter((block) => block.level === "list" && called.some((word) => holds(block, word)))];
  // Here the macro makes the declarator itself, as in `typedef CALLBACK(void, on_error, (int));`.
  const [only] = called;
  const rest = only && code.slice(0, only.start) + textIn(code, { start: only.end, end: code.length });
  if (level !== "function" && rest && /^[\w\s*]*(?:;|\{\s*\})$/.test(rest)) yield [{ start: 0, end: code.length }];
}
