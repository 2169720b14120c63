// What Python rejects and the grammar lets through: it treats most line ends as white space, takes any indentation,
// reads a keyword as a name where no keyword fits, and still accepts Python 2.
import type { Span } from "../../outline.ts";
import { skipSpace } from "../../parsing/lines.ts";
import type { Problem } from "../../parsing/scan.ts";

/** A statement or a clause's header, over however many lines its brackets take. */
export interface LogicalLine extends Span {
  indent: string;
  /** Without comments, and with strings masked. */
  code: string;
}

interface Block {
  indent: string;
  /** The first word of the header that opened it. */
  opener: string;
  /** The first word of its latest statement. */
  latest: string;
}

const MAX_INDENTS = 100;

const FOLLOWS = new Map([
  ["elif", ["if", "elif"]],
  ["else", ["if", "elif", "for", "while", "except"]],
  ["except", ["try", "except"]],
  ["finally", ["try", "except", "else"]],
]);

const STATEMENT_KEYWORD = "return|pass|break|continue|raise|del|global|nonlocal|assert|while|try|except|finally|elif";

const KEYWORD_ARGUMENT = /\s*\p{ID_Continue}+\s*=(?!=)/uy;

const FAULTS: [RegExp, string][] = [
  [
    /(?:[-+/%&|^~<>=@]|(?<!\bimport\s*)\*|(?<![.\d])\.|\b(?:and|or|not|in|is|if|else|as|import))$/,
    "The line ends in mid-expression",
  ],
  [/^(?:print|exec) +(?!(?:if|in|is|and|or|not)\b)[\w"]/, "This is Python 2: the call needs parentheses"],
  [/`|<>|(?<![\w.]|[eE][-+])(?:0+[1-9]\d*|\d+[lL])(?![\w.])/, "This is Python 2 syntax"],
  [
    new RegExp(String.raw`[^\s:;\\\p{ID_Continue}]\s*(?:${STATEMENT_KEYWORD}|def|class|with)(?!\p{ID_Continue})`, "u"),
    "A keyword stands where a name or a value should",
  ],
  [
    /^(?:(?:and|or|in|is|as|from|import|class|def|for|if|lambda)\s*(?:=|$)|(?:None|True|False)\s*=(?!=))/,
    "A keyword cannot be a name",
  ],
  [/^(?:if|elif|else|for|while|try|except|finally|with|def|class)(?!\p{ID_Continue})[^:]*$/u, "Expected `:`"],
];

export function firstLineProblem(lines: readonly LogicalLine[]): Problem | undefined {
  const blocks: Block[] = [{ indent: "", opener: "", latest: "" }];
  let previous: LogicalLine | undefined;
  const end: LogicalLine = { start: 0, end: 0, indent: "", code: "" };
  for (const line of [...lines, end]) {
    const word = /^(?:async\s+)?(@|\p{ID_Continue}*)/u.exec(line.code)?.[1] ?? "";
    const opens = previous?.code.endsWith(":") === true;
    const message =
      (opens ? enter(blocks, line) : leave(blocks, line)) ??
      sequenceFault(blocks, word) ??
      FAULTS.find(([pattern]) => pattern.test(line.code))?.[1] ??
      argumentFault(line.code);
    if (message) return { offset: (line === end ? previous : line)?.start ?? 0, message };
    previous = line;
  }
  return undefined;
}

function enter(blocks: Block[], { indent }: LogicalLine): string | undefined {
  const outer = blocks.at(-1);
  if (!outer || indent.length <= outer.indent.length) return "Expected an indented block";
  if (widthOf(indent) <= widthOf(outer.indent)) return "Tabs and spaces are mixed in the indentation";
  return blocks.push({ indent, opener: outer.latest, latest: "" }) > MAX_INDENTS ? "Too many indents" : undefined;
}

function leave(blocks: Block[], { indent }: LogicalLine): string | undefined {
  const depth = blocks.findLastIndex((block) => block.indent.length <= indent.length);
  const left = blocks.splice(depth + 1);
  const level = blocks[depth]?.indent ?? "";
  if (level.length !== indent.length) {
    return left.length > 0 ? "The indentation matches no outer block" : "Unexpected indentation";
  }
  if (widthOf(level) !== widthOf(indent)) return "Tabs and spaces are mixed in the indentation";
  return left.map(({ latest }) => unfinished(latest, "")).find(Boolean);
}

function widthOf(indent: string): number {
  if (!indent.includes("\t")) return indent.length;
  return [...indent].reduce((width, blank) => (blank === "\t" ? width - (width % 8) + 8 : width + 1), 0);
}

function unfinished(latest: string, next: string): string | undefined {
  if (latest === "try" && next !== "except" && next !== "finally") return "Expected `except` or `finally`";
  if (latest === "@" && !["@", "def", "class"].includes(next)) return "Expected a definition after the decorator";
  return undefined;
}

function sequenceFault(blocks: readonly Block[], word: string): string | undefined {
  const block = blocks.at(-1);
  if (!block) return undefined;
  const { latest } = block;
  block.latest = word;
  if (FOLLOWS.get(word)?.includes(latest) === false) return `\`${word}\` has no statement to continue`;
  const nearest = (...openers: string[]): string | undefined =>
    blocks.findLast(({ opener }) => opener === "def" || opener === "class" || openers.includes(opener))?.opener;
  if ((word === "return" || word === "yield") && nearest() !== "def") return `\`${word}\` is outside a function`;
  if ((word === "break" || word === "continue") && !/^(?:for|while)$/.test(nearest("for", "while") ?? "")) {
    return `\`${word}\` is outside a loop`;
  }
  return unfinished(latest, word);
}

function argumentFault(code: string): string | undefined {
  // A lambda's defaults look like keyword arguments, and so do a definition's, which have rules of their own.
  if (!code.includes("=") || /\b(?:def|lambda)\b|^(?:type|class)\s+\w+\[/.test(code)) return undefined;
  const hasKeyword: boolean[] = [];
  for (const { 0: mark, index } of code.matchAll(/[()[\]{},]/g)) {
    if (")]}".includes(mark)) {
      hasKeyword.pop();
      continue;
    }
    KEYWORD_ARGUMENT.lastIndex = index + 1;
    const isKeyword = KEYWORD_ARGUMENT.test(code);
    if (mark !== ",") hasKeyword.push(mark === "(" && isKeyword);
    else if (isKeyword && hasKeyword.length > 0) hasKeyword[hasKeyword.length - 1] = true;
    else if (hasKeyword.at(-1) && !/[*)\\]/.test(code.charAt(skipSpace(code, index + 1)))) {
      return "A positional argument follows a keyword argument";
    }
  }
  return undefined;
}
