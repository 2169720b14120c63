// oxc recurses on the native stack, where an overflow kills the process and cannot be caught. So this scan, which
// runs first, also estimates how deep the tree will be. Without a grammar it must guess whether a slash starts a
// regular expression and cannot tell JSX text from code; a wrong guess about a quote lasts to the end of its line.
import { lineEndAt, skipSpace, skipSpaceBack } from "../../parsing/lines.ts";
import { MAX_BRACKET_DEPTH, type Scan, TOO_DEEP } from "../../parsing/scan.ts";

// Rough shares of the stack: a bracket, a construct that nests to the right, and a link of a chain like `a + b + c`.
const BRACKET_COST = 12;
const NESTING_COST = 4;
const LINK_COST = 1;
const MAX_COST = MAX_BRACKET_DEPTH * BRACKET_COST;

const TOKEN =
  /[()[\]{},;"'`\n]|<\/|\/[/*>]?|=>|\*\*|[<?=:]|[-+*%&|^!~.>]|\b(?:if|do|new|void|typeof|keyof|await|yield|delete|as|in|instanceof|satisfies|for|while)\b/g;
const QUOTED = /"[^"\\\r\n]*(?:\\(?:\r\n|[\s\S])[^"\\\r\n]*)*"|'[^'\\\r\n]*(?:\\(?:\r\n|[\s\S])[^'\\\r\n]*)*'/y;
const REGEX = /\/(?:[^/\\[\r\n]|\\.|\[(?:[^\]\\\r\n]|\\.){0,2000}\]){1,5000}\//y;
const TEMPLATE_STOP = /\\[\s\S]|`|\$\{/g;
const BEFORE_REGEX = /(?:^|[(,=:[!&|?{;+\-*%~^]|=>|\b(?:return|typeof|case|in|of|void|yield|await|else))$/;
const NEW_STATEMENT = /(?!(?:else|as|in|instanceof|satisfies)\b)[\w$@#]/y;
const STATEMENT_END = /[\w$)\]}"'`>]/;

interface Frame {
  /** The cost of everything that is open outside this bracket, the bracket included. */
  base: number;
  /** The cost of the expression that is under way inside it. */
  run: number;
  /** JSX elements that are open in it. */
  elements: number;
  isTemplateField: boolean;
}

export function scan(text: string): Scan {
  return new Scanner(text).run();
}

class Scanner {
  private readonly found: Scan = { comments: [], strings: [] };
  private readonly outer: Frame[] = [];
  private frame: Frame = { base: 0, run: 0, elements: 0, isTemplateField: false };
  private readonly text: string;
  /** Trying every quote of a line again after one that is never closed would be quadratic. */
  private readonly unclosedUntil = new Map<string, number>();

  constructor(text: string) {
    this.text = text;
  }

  run(): Scan {
    TOKEN.lastIndex = this.text.startsWith("#!") ? lineEndAt(this.text, 0) : 0;
    for (let match = TOKEN.exec(this.text); match; match = TOKEN.exec(this.text)) {
      TOKEN.lastIndex = this.take(match[0], match.index) ?? TOKEN.lastIndex;
      if (this.cost() > MAX_COST) this.found.problem ??= { offset: match.index, message: TOO_DEEP };
    }
    return this.found;
  }

  private cost(): number {
    return this.frame.base + this.frame.run + this.frame.elements * NESTING_COST;
  }

  /** Returns where to go on, if that is not right after the token. */
  private take(token: string, start: number): number | undefined {
    const { frame, text } = this;
    switch (token) {
      case "(":
      case "[":
      case "{":
        this.open(false);
        return undefined;
      case ")":
      case "]":
      case "}":
        return this.close(token, start);
      case ",":
        frame.run = 0;
        return undefined;
      case ";":
        if (!text.startsWith("else", skipSpace(text, start + 1))) this.endStatement();
        return undefined;
      case "\n":
        if (STATEMENT_END.test(text.charAt(skipSpaceBack(text, start) - 1))) this.endStatementBefore(start);
        return skipSpace(text, start);
      case "//":
        return this.comment(start, lineEndAt(text, start));
      case "/*":
        return this.comment(start, text.indexOf("*/", start + 2) + 2);
      case "`":
        frame.run += LINK_COST;
        return this.template(start);
      case '"':
      case "'":
        return this.literal(QUOTED, start);
      default:
        return this.operator(token, start);
    }
  }

  private operator(token: string, start: number): number | undefined {
    const { frame, text } = this;
    if (token.startsWith("/")) {
      const end = skipSpaceBack(text, start);
      const isRegex =
        BEFORE_REGEX.test(text.slice(Math.max(0, end - 8), end)) || this.found.comments.at(-1)?.end === end;
      const after = isRegex ? this.literal(REGEX, start) : undefined;
      if (after) return after;
    }
    if (token === "</" || token === "/>") {
      frame.run = 0;
      frame.elements = Math.max(0, frame.elements - 1);
    } else if (token === "<") frame.elements++;
    else {
      // A type's arguments close as `A<B>`; a JSX element stays open, and is followed by a child.
      if (token === ">" && /[,;)=[(|&>]/.test(text.charAt(skipSpace(text, start + 1)))) {
        frame.elements = Math.max(0, frame.elements - 1);
      }
      frame.run += /^(?:[?=]|=>|\*\*|\w+)$/.test(token) ? NESTING_COST : LINK_COST;
    }
    return undefined;
  }

  private open(isTemplateField: boolean): void {
    this.outer.push(this.frame);
    this.frame = { base: this.cost() + BRACKET_COST, run: 0, elements: 0, isTemplateField };
  }

  private close(token: string, start: number): number | undefined {
    const { isTemplateField } = this.frame;
    this.frame = this.outer.pop() ?? this.frame;
    if (isTemplateField) return this.template(start);
    if (token === "}") this.endStatementBefore(start + 1);
    else this.frame.run += LINK_COST;
    return undefined;
  }

  private endStatementBefore(offset: number): void {
    NEW_STATEMENT.lastIndex = skipSpace(this.text, offset);
    if (NEW_STATEMENT.test(this.text)) this.endStatement();
  }

  private endStatement(): void {
    this.frame.run = 0;
    this.frame.elements = 0;
  }

  private comment(start: number, end: number): number {
    const span = { start, end: end > start ? end : this.text.length };
    this.found.comments.push(span);
    return span.end;
  }

  private literal(pattern: RegExp, start: number): number | undefined {
    const opener = this.text.charAt(start);
    if (start < (this.unclosedUntil.get(opener) ?? 0)) return undefined;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) {
      this.unclosedUntil.set(opener, lineEndAt(this.text, start));
      return undefined;
    }
    this.found.strings.push({ start, end: pattern.lastIndex });
    return pattern.lastIndex;
  }

  /** Reads one stretch of a template's own text, from its backtick or from the brace that closes a field. */
  private template(start: number): number | undefined {
    TEMPLATE_STOP.lastIndex = start + 1;
    for (let stop = TEMPLATE_STOP.exec(this.text); stop; stop = TEMPLATE_STOP.exec(this.text)) {
      if (stop[0].startsWith("\\")) continue;
      if (stop[0] === "${") this.open(true);
      this.found.strings.push({ start, end: TEMPLATE_STOP.lastIndex });
      return TEMPLATE_STOP.lastIndex;
    }
    return undefined;
  }
}
