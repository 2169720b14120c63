// Cuts code into statements by its brackets alone, for when the grammar rejects it.
import type { Span } from "../../../outline.ts";
import { skipSpace } from "../../../parsing/lines.ts";
import type { Draft } from "./draft.ts";

/** What a pair of braces holds. A `list` is of enumerators or initializers. */
export type Level = "file" | "class" | "function" | "list";

export interface Block extends Span {
  level: Level;
}

export interface Statement extends Span {
  /** What lies between its outermost braces. */
  blocks: Block[];
}

const OPENS_SCOPE = /\b(?:namespace\b[\w\s:]*|extern\s*" *"\s*)$/;
const LONGEST_HEAD = 1000;

function levelOf(head: string, inside: string): Level {
  if (OPENS_SCOPE.test(head)) return "file";
  const bare = head.replace(/<[^<>]*>|(?<=\b(?:class|struct|union)\s+\w+)\(.*?\)+(?=\s*\w)/g, "").trimEnd();
  if (/\benum\b[^()=]*$|=$/.test(bare)) return "list";
  if (/\b(?:class|struct|union)\b[^()=]*$/.test(bare)) return "class";
  return inside.includes(";") || /(?:^|[):}]|\b(?:else|do|try|const|override))$/.test(bare) ? "function" : "list";
}

function goesOn(code: string, { start, blocks }: Statement, end: number): boolean {
  const next = skipSpace(code, end);
  const ahead = code.slice(next, next + 100);
  if (/^(?:else|catch)\b/.test(ahead) || (/^while\b/.test(ahead) && /\bdo\b/.test(code.slice(start, end)))) return true;
  if (code[end - 1] === ";") return false;
  const level = blocks.at(-1)?.level;
  if (level === "function" || level === "file") return /^[;,).(]/.test(ahead);
  return !code.slice(end, next).includes("\n") || /^(?:\W|\w+\s*[;,[])/.test(ahead);
}

export function statementsIn(code: string, pairs: ReadonlyMap<number, number>, within: Span): Statement[] {
  const statements: Statement[] = [];
  for (let at = skipSpace(code, within.start); at < within.end; at = skipSpace(code, at)) {
    const statement: Statement = { start: at, end: within.end, blocks: [] };
    statements.push(statement);
    // Round brackets hold no statement's end, but may hold a lambda's block.
    let bracketEnd = 0;
    while (at < within.end) {
      const character = code[at];
      const close = pairs.get(at++);
      if (character === "(" && close) bracketEnd = Math.max(bracketEnd, close);
      if (character === "{" && close) {
        const head = code.slice(Math.max(statement.blocks.at(-1)?.end ?? statement.start, at - LONGEST_HEAD), at - 1);
        statement.blocks.push({ start: at, end: close, level: levelOf(head, code.slice(at, close)) });
        at = close + 1;
      } else if (character !== ";") continue;
      if (at > bracketEnd && !goesOn(code, statement, at)) break;
    }
    statement.end = statement.start + code.slice(statement.start, Math.min(at, within.end)).trimEnd().length;
  }
  return statements;
}

/** Closes the braces that were left open, where indentation says that their blocks end. */
export function closeBraces(draft: Draft): void {
  const code = draft.code();
  let lacking = code.split("{").length - code.split("}").length;
  const open: { offset: number; indent: number }[] = [];
  const report = (offset: number): number => draft.problems.push({ offset, message: "This `{` is never closed" });
  let statementIndent = 0;
  let previous = ";";
  for (const { 0: line, 1: margin = "", index } of lacking > 0 ? code.matchAll(/^([ \t]*)\S.*/gm) : []) {
    const words = line.trim();
    const indent = margin.length + Number(/^(?:\}|case\b|[\w ]+:$)/.test(words));
    const top = open.at(-1);
    if (top && lacking > 0 && indent <= top.indent && /[;{}]/.test(previous)) {
      draft.put(index - 1, "}");
      report(top.offset);
      open.pop();
      lacking--;
    }
    if (/[;{}]/.test(previous)) statementIndent = margin.length;
    for (const { 0: brace, index: column } of line.matchAll(/[{}]/g)) {
      const offset = index + column;
      if (brace === "}") open.pop();
      else
        open.push({
          offset,
          indent: OPENS_SCOPE.test(code.slice(Math.max(0, offset - 200), offset)) ? -1 : statementIndent,
        });
    }
    previous = words.slice(-1);
  }
  if (open[0]) report(open[0].offset);
  draft.close(open.length);
}
