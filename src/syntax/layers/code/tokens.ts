// Words, strings and brackets, in any language of the C, Python or Ruby families. It guesses where those differ, and a
// wrong guess about a quote lasts only to the end of its line.
import type { Span } from "../../outline.ts";

export interface Token extends Span {
  /** A group is a pair of brackets, and its `text` the opening one. */
  kind: "word" | "mark" | "string" | "group";
  text: string;
  /** What a group holds. */
  items: Token[];
  /** A string's literal parts and, as groups, the code between them. */
  parts?: (string | Token)[];
  previous?: Token;
  next?: Token;
  parent?: Token;
  startsLine: boolean;
}

const WORD = /[\w$\u00aa-\ufefe]+/y;
const MARK = /::|:=|->|=>|\?\.|\?\?|\|\||&&|[=!]==?|[<>+]=|[\s\S]/y;
const QUOTE = /(?:[rRbBuUfF]{1,2}#*|[$@]{1,2})?("""|'''|["'`])/y;
const HEREDOC = /<<[<~-] ?["']?([A-Z_]+)["']?[^\r\n]*/y;
const REGEX = /\/(?:[^/\\[\r\n]|\\.|\[(?:[^\]\\\r\n]|\\.){0,200}\]){1,500}\//y;
const MAY_SPAN_LINES = /\s*(?:select|insert|update|delete|with|create|alter)\s/iy;
const ORDINARY = /[^"'`\\\r\n{$#]*/y;
const LINE_REST = /[^\r\n]*/y;
const NO_ITEMS: Token[] = [];
const DEEPEST_INTERPOLATION = 20;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Every token of `regions` in text order, each before what it holds. `lineComment` starts a comment. */
export function tokenize(
  text: string,
  lineComment: string,
  regions: readonly Span[] = [{ start: 0, end: text.length }],
): Token[] {
  const all: Token[] = [];
  for (const { start, end } of regions) {
    const root: Token = { kind: "group", text: "", start, end, items: [], startsLine: true };
    new Tokenizer(text.slice(0, end), lineComment, all).fill(root, start, 0);
  }
  return all;
}

class Tokenizer {
  private readonly all: Token[];
  private readonly text: string;
  private readonly lineComment: string;
  private startsLine = true;

  constructor(text: string, lineComment: string, all: Token[]) {
    this.all = all;
    this.text = text;
    this.lineComment = lineComment;
  }

  /** Reads code into `outer`. Within a string (`depth` above 0) it stops at the brace that closes it. */
  fill(outer: Token, from: number, depth: number): number {
    const { text } = this;
    let group = outer;
    let at = from;
    while (at < text.length) {
      const character = text.charAt(at);
      if (character <= " ") {
        this.startsLine ||= character === "\n" || character === "\r";
        at++;
      } else if (character === "(" || character === "[" || character === "{") {
        group = this.add(group, "group", character, at++);
        group.end = text.length;
      } else if (character === ")" || character === "]" || character === "}") {
        at++;
        if (group === outer && depth > 0) break;
        if (group !== outer) [group.end, group] = [at, group.parent ?? outer];
        this.startsLine = false;
      } else at = this.commentEnd(at) ?? this.literal(group, at, depth) ?? this.plain(group, at);
    }
    return at;
  }

  private commentEnd(at: number): number | undefined {
    const { text, lineComment } = this;
    if (text.startsWith(lineComment, at)) return at + (matchAt(LINE_REST, text, at)?.[0].length ?? 1);
    if (lineComment !== "//" || !text.startsWith("/*", at)) return undefined;
    const end = text.indexOf("*/", at + 2);
    return end < 0 ? text.length : end + 2;
  }

  private plain(group: Token, at: number): number {
    const word = matchAt(WORD, this.text, at)?.[0];
    if (word) return this.add(group, "word", word, at).end;
    const isRegex = this.text[at] === "/" && /^(?:[,=:]|)$/.test(group.items.at(-1)?.text ?? "");
    const mark = (isRegex && matchAt(REGEX, this.text, at)) || matchAt(MARK, this.text, at);
    return this.add(group, "mark", mark?.[0] ?? " ", at).end;
  }

  private literal(group: Token, at: number, depth: number): number | undefined {
    const { text } = this;
    if (text[at] === "<") return this.heredoc(group, at);
    const found = matchAt(QUOTE, text, at);
    if (!found) return undefined;
    const [opening, quote] = found;
    const isLifetime = opening === "'" && /[<&]/.test(text.charAt(at - 1));
    if (!quote || isLifetime) return undefined;
    const token = this.add(group, "string", opening, at);
    const closing = quote + (/#+/.exec(opening)?.[0] ?? "");
    const spansLines = /`|@|#|"""|'''/.test(opening) || matchAt(MAY_SPAN_LINES, text, token.end) !== null;
    const field = quote === "`" ? "${" : /[fF$]/.test(opening) ? "{" : this.lineComment === "#" ? "#{" : "{$";
    const parts: (string | Token)[] = [];
    let from = token.end;
    let end = from;
    const takeLiteral = (): void => void parts.push(unescaped(text.slice(from, end)));
    while (end < text.length && !text.startsWith(closing, end)) {
      if (!spansLines && (text[end] === "\n" || text[end] === "\r")) break;
      if (text[end] === "\\" && !/[@#]/.test(opening) && !(quote === "`" && isRawEnd(text, end + 1))) end += 2;
      else if (field === "{" && text.startsWith("{{", end)) end += 2;
      else if (text.startsWith(field, end) && depth < DEEPEST_INTERPOLATION && closesSoon(text, end, quote)) {
        takeLiteral();
        const code: Token = { kind: "group", text: "(", start: end, end, items: [], parent: token, startsLine: false };
        code.end = this.fill(code, end + field.indexOf("{") + 1, depth + 1);
        parts.push(code);
        from = end = code.end;
      } else end += 1 + (matchAt(ORDINARY, text, end + 1)?.[0].length ?? 0);
    }
    takeLiteral();
    token.parts = parts;
    token.end = text.startsWith(closing, end) ? end + closing.length : end;
    return token.end;
  }

  private heredoc(group: Token, at: number): number | undefined {
    const [opening, name] = matchAt(HEREDOC, this.text, at) ?? [];
    if (!opening) return undefined;
    const closing = new RegExp(`^[ \\t]*${name}\\b`, "gm");
    const found = matchAt(closing, this.text, at + opening.length);
    if (!found) return undefined;
    const token = this.add(group, "string", "<<", at);
    token.parts = [this.text.slice(at + opening.length, found.index).replace(/\r\n?/g, "\n")];
    token.end = closing.lastIndex;
    return token.end;
  }

  private add(parent: Token, kind: Token["kind"], text: string, start: number): Token {
    const previous = parent.items.at(-1);
    const items = kind === "group" ? [] : NO_ITEMS;
    const { startsLine } = this;
    const end = start + text.length;
    // Every field is named, so that all tokens have one shape.
    const token: Token = {
      kind,
      text,
      start,
      end,
      items,
      parts: undefined,
      previous,
      next: undefined,
      parent,
      startsLine,
    };
    if (previous) previous.next = token;
    parent.items.push(token);
    this.all.push(token);
    this.startsLine = false;
    return token;
  }
}

/** Whether a backquote after a backslash ends its string, as it does where such strings are raw. */
function isRawEnd(text: string, at: number): boolean {
  return /^`[,)]?[\r\n]/.test(text.slice(at, at + 3));
}

/** In a language without interpolation, its opening is just text, and must not swallow the rest of the file. */
function closesSoon(text: string, at: number, quote: string): boolean {
  const near = text.slice(at, at + 2000);
  return quote === "`" ? /^\$\{[^`]*(?:[^,)\s]|[?&:] )`|^[^`]*\}/.test(near) : /^[^\r\n]*\}/.test(near);
}

/** Escaped line ends become spaces, so that only real ones count as lines. */
function unescaped(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/\\([\s\S])/g, (_, next: string) => ("nrt".includes(next) ? " " : next));
}
