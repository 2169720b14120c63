// What to erase from a statement that does not parse, on the guess that macros are why. Most likely first.
import type { Span } from "../../../outline.ts";
import { skipSpace, skipSpaceBack } from "../../../parsing/lines.ts";
import { bracketPairs } from "../../../parsing/scan.ts";
import { textIn } from "../../../parsing/spans.ts";
import { KEYWORD, looksLikeAttribute, TYPE_WORDS } from "../words.ts";
import type { Level, Statement } from "./statements.ts";

/** The span covers its arguments, if it has any. */
interface Word extends Span {
  name: string;
  nameEnd: number;
  isMacro: boolean;
}

/** Each guess costs a parse, so only so many macros of a statement are tried alone and in pairs. */
const MOST_MACROS = 6;

const NO_EXPRESSION = new RegExp(
  String.raw`[\w\s][*&]+\s*[,)]|[(,]\s*(?:(?:${TYPE_WORDS}|const)\b|\w+\s+\w+\s*=|[-+*/%&|^<>=!]+\s*[,)])|;`,
);

function wordsIn(code: string, isMacro: (name: string) => boolean): Word[] {
  const pairs = bracketPairs(code);
  return [...code.matchAll(/\b[A-Za-z_]\w*/g)].flatMap(({ 0: name, index: start }) => {
    const nameEnd = start + name.length;
    const open = skipSpace(code, nameEnd);
    const close = code[open] === "(" ? pairs.get(open) : undefined;
    return KEYWORD.test(name) ? [] : { name, start, nameEnd, end: close ? close + 1 : nameEnd, isMacro: isMacro(name) };
  });
}

const nameOf = ({ start, nameEnd }: Word): Span => ({ start, end: nameEnd });
const hasArguments = ({ nameEnd, end }: Word): boolean => end > nameEnd;

function isLastOnLine(code: string, { end }: Span): boolean {
  const next = skipSpace(code, end);
  return next === code.length || (code.slice(end, next).includes("\n") && /[\w~}[]/.test(code.charAt(next)));
}

/** The macros that are whole statements, members or items without a semicolon or comma. */
function standalone(code: string, macros: readonly Word[]): Word[] {
  const found: Word[] = [];
  for (const word of macros) {
    const before = skipSpaceBack(code, word.start);
    const isFirst = before === 0 || /[:{,]/.test(code.charAt(before - 1)) || before === found.at(-1)?.end;
    if (isFirst && word.start >= (found.at(-1)?.end ?? 0) && isLastOnLine(code, word)) found.push(word);
  }
  return found;
}

/** `statement` has offsets into `code`, which is its text with nothing in the blocks that hold statements. */
export function* guessesFor(
  code: string,
  statement: Pick<Statement, "blocks">,
  level: Level,
  isMacro: (name: string) => boolean,
): Generator<Span[]> {
  const words = wordsIn(code, isMacro);
  const macros = words.filter((word) => word.isMacro);
  const insideOf = ({ nameEnd, end }: Word): Span => ({ start: skipSpace(code, nameEnd) + 1, end: end - 1 });
  const valueStart = level === "function" ? 0 : code.indexOf("=") >>> 0;
  const odd = words.filter(
    (word) => hasArguments(word) && word.start >= valueStart && NO_EXPRESSION.test(code.slice(word.nameEnd, word.end)),
  );
  const loops = words.filter(
    (word) =>
      level === "function" &&
      (hasArguments(word) || word.isMacro) &&
      (code[skipSpace(code, word.end)] === "{" ||
        (/each|loop/i.test(word.name) && /\w/.test(code.charAt(skipSpace(code, word.end))))),
  );
  const conditions = macros.filter(({ start }) => /\b(?:if|while) $/.test(code.slice(Math.max(0, start - 7), start)));
  const always = [
    ...odd.map(insideOf),
    ...loops.filter((word) => !conditions.includes(word)),
    ...conditions.map(nameOf),
  ];
  const called = macros.filter(hasArguments);
  const alone = standalone(code, macros).filter(
    (word) => hasArguments(word) || !/^\s*[\w:]+\s*\(/.test(code.slice(word.end)) || level !== "file",
  );
  const whole = alone.filter((word) => !looksLikeAttribute(word.name));
  yield always;
  yield [...always, ...whole];
  yield [...always, ...whole, ...called.map(insideOf)];

  const isOperand = ({ start }: Word): boolean =>
    /(?:[=+|?!-]|\breturn)$/.test(code.slice(0, skipSpaceBack(code, start)).slice(-7));
  const loose = macros.filter((word) => !whole.includes(word) && !isOperand(word));
  const attributes = loose.filter(({ name }) => looksLikeAttribute(name));
  // With its brackets gone, `EXPORT(int) f()` has the macro for its type.
  const ways = [...new Set([...attributes, ...loose])].slice(0, MOST_MACROS).flatMap((word): Span[] => {
    if (!hasArguments(word)) return [word];
    const isType =
      /^[\s*&]*(?!const\b)[\w:]+\s*[(;[=]/.test(code.slice(word.end)) &&
      !/\w\s*$/.test(code.slice(0, word.start).replace(/\b(?:static|extern|inline)\b/g, ""));
    return [isType ? { start: word.nameEnd, end: word.end } : word, nameOf(word)];
  });
  const base = [...always, ...whole];
  for (const way of ways) yield [...base, way];
  for (const [at, first] of ways.entries()) for (const second of ways.slice(at + 1)) yield [...base, first, second];
  yield [...base, ...attributes];
  yield [...base, ...attributes, ...called];
  yield [...base, ...loose];
  if (level !== "function") {
    const modifiers = words.filter(({ name, isMacro: known }) => !known && name.includes("_"));
    for (const word of modifiers.slice(0, MOST_MACROS)) yield [...base, ...attributes, word];
  }
  // The C++ grammar takes `(a = b, c)` for the start of a fold.
  yield [
    ...base,
    ...[...code.matchAll(/(?<=\()\w+ = /g)].map(({ 0: { length }, index }) => ({ start: index, end: index + length })),
  ];
  const lists = statement.blocks.filter(
    (block) => block.level === "list" && macros.some(({ start }) => start >= block.start && start < block.end),
  );
  yield [...base, ...lists.filter((block) => /\w\s*\(/.test(textIn(code, block)))];
}
