// Whether `/`, `%`, `?` or `<<` starts a literal depends on what the parser has seen. This goes by the spacing and the
// character before, as Ruby itself does when it cannot tell a variable from a method.
import { lineEndAt, skipBlanksBack } from "../../parsing/lines.ts";
import { MAX_BRACKET_DEPTH, type Scan, TOO_DEEP } from "../../parsing/scan.ts";

const TOKEN =
  /[()[\]{}"'`/?#]|\r\n?|\n|\$[^\w\s{]|%[qQwWiIrsx]?[^\w\s]|<<[~-]?(?:[A-Za-z_]\w*|(["'`])[^"'`\r\n]+\1)|(?<=^\uFEFF?)(?:=begin\b|__END__$)/gm;
const BEFORE_VALUE = /(?:^|\W)(?:if|elsif|unless|while|until|when|in|and|or|not|return|then|else|do|yield)$/;
const CLOSERS = new Map(["()", "[]", "{}", "<>"].map((pair) => [pair.charAt(0), pair.charAt(1)]));
const DEEPEST_INTERPOLATION = 50;

export function scan(text: string): Scan {
  const found: Scan = { comments: [], strings: [] };
  scanCode(text, 0, found, 0);
  return found;
}

/** Gives where the code ends, which inside an interpolation is after its closing brace. */
function scanCode(text: string, from: number, found: Scan, nesting: number): number {
  const tokens = new RegExp(TOKEN);
  const heredocs: string[] = [];
  let depth = 0;
  tokens.lastIndex = from;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const { 0: token, index: start } = match;
    let end = tokens.lastIndex;
    if ("([{".includes(token)) depth++;
    else if (token === "}" && depth === 0 && nesting > 0) return end;
    else if (")]}".includes(token)) depth = Math.max(0, depth - 1);
    else if (/^[\r\n]/.test(token)) end = skipHeredocs(text, start, heredocs.splice(0), found) ?? end;
    else if (/^[#=_]/.test(token)) {
      end = commentEnd(text, start, token);
      found.comments.push({ start, end });
    } else if (!token.startsWith("$")) {
      const close = literalEnd(text, start, token, nesting);
      if (close !== undefined) found.strings.push({ start, end: close });
      if (close !== undefined && token.startsWith("<<")) heredocs.push(token);
      end = close ?? start + 1;
    }
    tokens.lastIndex = end;
    if (depth > MAX_BRACKET_DEPTH) found.problem ??= { offset: start, message: TOO_DEEP };
  }
  return text.length;
}

function commentEnd(text: string, start: number, token: string): number {
  if (token === "#") return lineEndAt(text, start);
  const closer = /^=end\b.*/gm;
  closer.lastIndex = start;
  return token === "=begin" && closer.test(text) ? closer.lastIndex : text.length;
}

/** A body's span starts with the line end before it, so that its first line counts as inside it. */
function skipHeredocs(text: string, lineEnd: number, openers: readonly string[], found: Scan): number | undefined {
  let end: number | undefined;
  for (const opener of openers) {
    const name = opener.replace(/^<<[~-]?["'`]?|["'`]$/g, "").replace(/\W/g, "\\$&");
    const closer = new RegExp(`^${/^<<[~-]/.test(opener) ? "[ \\t]*" : ""}${name}$`, "gm");
    const start = end ?? lineEnd;
    closer.lastIndex = start + 1;
    if (!closer.test(text)) break;
    end = closer.lastIndex;
    found.strings.push({ start, end });
  }
  return end;
}

function expectsValue(text: string, start: number): boolean {
  const at = skipBlanksBack(text, start);
  const before = text.slice(Math.max(0, at - 8), at);
  if (/(?:\bdef|[^.]\.)$/.test(before) || (at === start && /(?:^|[\s(,[&]):$/.test(before))) return false;
  if (!/(?:[\p{ID_Continue})\]}"'`]|\w[?!])$/u.test(before) || BEFORE_VALUE.test(before)) return true;
  // After a word, `a /b` passes a literal and `a / b` divides.
  return at < start && /[\p{L}_?!]$/u.test(before) && !/[\s=]/.test(text.charAt(start + 1));
}

function literalEnd(text: string, start: number, token: string, nesting: number): number | undefined {
  const isQuote =
    token === '"' ||
    token === "'" ||
    (token === "`" && !/(?:def |[.:])$/.test(text.slice(Math.max(0, start - 4), start)));
  if (token.startsWith("<<")) {
    const isHeredoc = token.startsWith("<<~") || (expectsValue(text, start) && !token.startsWith("<<self"));
    return isHeredoc ? start + token.length : undefined;
  }
  if (!isQuote && (token === "`" || !expectsValue(text, start))) return undefined;
  if (token === "?") {
    const character = /^\?(?:\\.|[^\s\\])(?!\w)/u.exec(text.slice(start, start + 4))?.[0];
    return character && !/\w/.test(text.charAt(start - 1)) ? start + character.length : undefined;
  }
  const open = token.slice(-1);
  const close = CLOSERS.get(open) ?? open;
  const interpolates = !/^(?:'|%[qwis])/.test(token) && nesting < DEEPEST_INTERPOLATION;
  for (let [at, depth] = [start + token.length, 1]; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === close && --depth === 0) return at + 1;
    else if (text[at] === open && open !== close) depth++;
    else if (interpolates && text.startsWith("#{", at))
      at = scanCode(text, at + 2, { comments: [], strings: [] }, nesting + 1) - 1;
  }
  // Going back to look for another reading would take exponential time in nested literals.
  return nesting > 0 ? text.length : undefined;
}
