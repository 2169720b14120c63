// Makes the grammar accept a file. Each statement that it rejects is either explained by macros or reported, and what
// is in the way is set aside. The shared repair goes by indentation, which these languages' layouts do not follow.
import type { Span } from "../../../outline.ts";
import { bracketPairs, type Problem } from "../../../parsing/scan.ts";
import { Draft } from "./draft.ts";
import { type Frame, guessesFor } from "./guesses.ts";
import { closeBraces, type Level, type Statement, statementsIn } from "./statements.ts";

interface MendRules {
  /** The first fault of a whole file. */
  problemIn(code: string): Problem | undefined;
  isMacro(name: string): boolean;
}

/** What goes around a statement to make it a file. */
const SURROUNDINGS: Record<Level, [string, string]> = {
  file: ["", ""],
  class: ["struct S{", "};"],
  // Without a semicolon, the C++ grammar may take the body for an initializer.
  function: ["void f(){;", "}"],
  list: ["int a[]={", "};"],
};

/** Each level parses its code again, so this bound keeps the whole linear. */
const DEEPEST = 24;

export function mend(draft: Draft, rules: MendRules): void {
  closeBraces(draft);
  const code = draft.code();
  new Mender(draft, code, rules).mendAll({ start: 0, end: code.length }, "file", 0);
}

class Mender {
  private readonly draft: Draft;
  private readonly code: string;
  private readonly pairs: Map<number, number>;
  private readonly rules: MendRules;

  constructor(draft: Draft, code: string, rules: MendRules) {
    this.draft = draft;
    this.code = code;
    this.pairs = bracketPairs(code);
    this.rules = rules;
  }

  mendAll(within: Span, level: Level, depth: number): void {
    for (const statement of statementsIn(this.code, this.pairs, within)) {
      const isScope = statement.blocks[0]?.level === "file" && depth < DEEPEST;
      if (isScope || this.problemIn(this.code.slice(statement.start, statement.end), level)) {
        this.mendOne(statement, level, depth);
      }
    }
  }

  private problemIn(code: string, level: Level): Problem | undefined {
    const [head, tail] = SURROUNDINGS[level];
    const problem = this.rules.problemIn(head + code + tail);
    return problem && { ...problem, offset: Math.max(0, Math.min(code.length - 1, problem.offset - head.length)) };
  }

  private mendOne(statement: Statement, level: Level, depth: number): void {
    const { start } = statement;
    const moved = <Moved extends Span>(span: Moved, by: number): Moved => ({
      ...span,
      start: span.start + by,
      end: span.end + by,
    });
    const inner = depth < DEEPEST ? statement.blocks.filter((block) => block.level !== "list") : [];
    const frame = without(
      this.code.slice(start, statement.end),
      inner.map((block) => moved(block, -start)),
    );
    const problem = this.problemIn(frame, level);
    const blocks = statement.blocks.map((block) => moved(block, -start));
    const erased = problem ? this.explain({ code: frame, blocks, level })?.map((span) => moved(span, start)) : [];
    if (problem && !erased) {
      this.draft.problems.push({ ...problem, offset: start + problem.offset });
      const lacksOnlyItsEnd = /\s/.test(this.code.charAt(statement.end)) && !this.problemIn(`${frame};`, level);
      if (lacksOnlyItsEnd) this.draft.put(statement.end, ";");
      else return void this.draft.setAside(statement);
    }
    for (const span of erased ?? []) this.draft.setAside(span);
    const kept = inner.filter((block) => !erased?.some((span) => span.start <= block.start && block.end <= span.end));
    for (const block of kept) this.mendAll(block, block.level, depth + 1);
    // Statements that pass one by one may still fail together, and would then cost the file all its symbols.
    const bodies = kept.filter((block) => block.level !== "file");
    if (
      level !== "function" &&
      bodies.length > 0 &&
      this.problemIn(this.draft.code({ start, end: statement.end + 1 }), level)
    ) {
      for (const body of bodies) this.draft.setAside(body);
    }
  }

  private explain(frame: Frame): Span[] | undefined {
    const tried = new Set([frame.code]);
    for (const guess of guessesFor(frame, this.rules.isMacro)) {
      const code = without(frame.code, guess);
      if (!tried.has(code) && !this.problemIn(code, frame.level)) return guess;
      tried.add(code);
    }
    return undefined;
  }
}

function without(code: string, spans: readonly Span[]): string {
  const trial = new Draft(code);
  for (const span of spans) trial.erase(span);
  return trial.code();
}
