// A parser that meets an error gives up, or guesses and swallows the declarations that follow. Indentation tells
// better where a broken statement ends, so each block is parsed alone, and the smallest that fail are blanked out.
import type { Span } from "../outline.ts";
import { lineEndAt, lineStarts, skipBlanks, skipSpaceBack } from "./lines.ts";
import { bracketPairs, codeOnly, type Problem, type Scan } from "./scan.ts";
import { applyEdits, blanked, type TextEdit, textIn } from "./spans.ts";

export interface RepairRules {
  scan(text: string): Scan;
  /** The first fault of a text that holds whole top-level statements. */
  problemIn(text: string): Problem | undefined;
  /** What takes a broken statement's place, where white space will not do. It has the statement's length. */
  standIn?(statement: string): string;
  /** Matches a line that belongs to the declaration below it, where that is not one that starts with `@`. */
  decorator?: RegExp;
  /** The language's own starts of a line that go on with the statement above, at its indentation. */
  continuation?: RegExp;
}

export interface Repair {
  /** Of the same length and lines as the broken text. */
  text: string;
  problems: Problem[];
}

/** A line that holds code; the span leaves out its indentation and comments. */
interface Line extends Span {
  indent: number;
  /** Where the innermost bracket that is open here, and is closed later, stands; or -1. */
  opener: number;
}

/** The text around a block that makes it a whole top-level statement. */
interface Context {
  head: string;
  tail: string;
  depth: number;
}

// The context is parsed again with every block in it. These bounds keep the whole repair linear.
const MAX_DEPTH = 4;
const MAX_RUNS = 3;
const MAX_CONTEXT_LENGTH = 2000;

export const CONFLICT_MARKER = /(?<=^\uFEFF?)(?:<{7}|={7}|>{7}|\|{7})(?: .*)?$/gm;
const CONTINUATION = /^(?:[)\]}{.|&?:]|(?:else|elif|except|catch|finally)\b)/;

export function repair(broken: string, rules: RepairRules): Repair {
  const markers = [...codeOnly(broken, rules.scan(broken)).matchAll(CONFLICT_MARKER)].map(({ index }) => {
    const span = { start: index, end: lineEndAt(broken, index) };
    return { ...span, text: blanked(textIn(broken, span)) };
  });
  const text = applyEdits(broken, markers);
  const repairer = new Repairer(text, rules);
  const edits = repairer.mendAll(linesOf(repairer.code), { head: "", tail: "\n", depth: 0 });
  const markerProblems = markers.map(({ start }) => ({ offset: start, message: "Unresolved conflict marker" }));
  return { text: applyEdits(text, edits), problems: [...markerProblems, ...repairer.problems] };
}

function linesOf(code: string): Line[] {
  const pairs = [...bracketPairs(code)].sort(([left], [right]) => right - left);
  const open: [number, number][] = [];
  const lines: Line[] = [];
  for (const lineStart of lineStarts(code)) {
    const start = skipBlanks(code, lineStart);
    const end = lineEndAt(code, start);
    if (start === end) continue;
    while ((pairs.at(-1)?.[0] ?? start) < start) open.push(...pairs.splice(-1));
    while ((open.at(-1)?.[1] ?? start) < start) open.pop();
    lines.push({ start, end: skipSpaceBack(code, end), indent: start - lineStart, opener: open.at(-1)?.[0] ?? -1 });
  }
  return lines;
}

function spanOfLines(lines: readonly Line[]): Span {
  return { start: lines[0]?.start ?? 0, end: lines.at(-1)?.end ?? 0 };
}

class Repairer {
  readonly problems: Problem[] = [];
  readonly code: string;
  private readonly text: string;
  private readonly rules: RepairRules;

  constructor(text: string, rules: RepairRules) {
    this.text = text;
    this.rules = rules;
    this.code = codeOnly(text, rules.scan(text));
  }

  mendAll(lines: readonly Line[], context: Context): TextEdit[] {
    return this.blocksOf(lines).flatMap((block) => this.mend(block, context));
  }

  private blocksOf(lines: readonly Line[]): Line[][] {
    const blocks: Line[][] = [];
    let isDecorated = false;
    for (const line of lines) {
      const block = blocks.at(-1);
      const first = block?.[0];
      const isOuter = !first || (line.indent <= first.indent && line.opener < first.start && !this.continues(line));
      if (block && (!isOuter || isDecorated)) block.push(line);
      else blocks.push([line]);
      if (isOuter) isDecorated = (this.rules.decorator ?? /^@/).test(textIn(this.code, line));
    }
    return blocks;
  }

  private continues(line: Line): boolean {
    const code = textIn(this.code, line);
    return CONTINUATION.test(code) || this.rules.continuation?.test(code) === true;
  }

  private mend(block: Line[], outer: Context): TextEdit[] {
    const span = spanOfLines(block);
    const head = outer.head + this.text.slice(span.start - (block[0]?.indent ?? 0), span.start);
    const context = { ...outer, head };
    const problem = this.rules.problemIn(head + textIn(this.text, span) + context.tail);
    if (!problem) return [];
    const inside = this.mendInside(block, context);
    if (inside.length > 0) return inside;
    const offset = Math.max(span.start, Math.min(span.end - 1, span.start + problem.offset - head.length));
    this.problems.push({ offset, message: problem.message });
    return [this.removal(span)];
  }

  /** Keeps a block's first and last lines, and what is sound between them. No edits if that does not mend it. */
  private mendInside(block: Line[], context: Context): TextEdit[] {
    const isOuter = (line: Line): boolean => line.indent <= (block[0]?.indent ?? 0);
    // A clause such as `rescue` parts the inner lines into runs.
    let rest = block;
    for (let tries = 0; tries < MAX_RUNS && rest.length > 0; tries++) {
      const end = rest.findLastIndex((line) => !isOuter(line)) + 1;
      const start = rest.slice(0, end).findLastIndex(isOuter) + 1;
      const edits = this.mendRun(block, rest.slice(start, end), context);
      if (edits.length > 0) return edits;
      rest = rest.slice(0, start);
    }
    return [];
  }

  private mendRun(block: Line[], inner: Line[], { head, tail, depth }: Context): TextEdit[] {
    if (!inner[0] || depth >= MAX_DEPTH) return [];
    const [whole, inside] = [spanOfLines(block), spanOfLines(inner)];
    const context = {
      head: head + this.text.slice(whole.start, inside.start - inner[0].indent),
      tail: this.text.slice(inside.end, whole.end) + tail,
      depth: depth + 1,
    };
    const isMendedBy = (edits: TextEdit[]): boolean => {
      const moved = edits.map((edit) => ({ ...edit, start: edit.start - whole.start, end: edit.end - whole.start }));
      return !this.rules.problemIn(head + applyEdits(textIn(this.text, whole), moved) + tail);
    };
    if (context.head.length + context.tail.length > MAX_CONTEXT_LENGTH) return [];
    if (!isMendedBy([this.removal(inside)])) return [];
    const known = this.problems.length;
    const edits = this.mendAll(inner, context);
    if (edits.length > 0 && isMendedBy(edits)) return edits;
    this.problems.length = known;
    const indent = this.text.slice(inside.start - inner[0].indent, inside.start);
    const problem = this.rules.problemIn(context.head + indent + textIn(this.text, inside) + context.tail);
    const offset = inside.start + (problem?.offset ?? 0) - context.head.length - indent.length;
    this.problems.push({ offset: Math.min(offset, inside.end - 1), message: problem?.message ?? "Syntax error" });
    return [this.removal(inside)];
  }

  private removal(span: Span): TextEdit {
    return { ...span, text: (this.rules.standIn ?? blanked)(textIn(this.text, span)) };
  }
}
