// Reading calls, arguments and expressions off a list of tokens.
import type { Token } from "./tokens.ts";

export interface Call {
  /** The last name before the brackets. */
  name: Token;
  /** The last token of what it is a member of. */
  receiver?: Token;
  group: Token;
  args: Token[][];
}

const JOINS = new Set([".", "?.", "->", "::"]);
const CONTINUES = /^(?:[+.?:%=]|\?\.|\?\?|\|\||&&|:=|\\)$/;

export function isMark(token: Token | undefined, ...marks: string[]): boolean {
  return token?.kind === "mark" && marks.includes(token.text);
}

export function isGroup(token: Token | undefined, bracket: string): token is Token & { kind: "group" } {
  return token?.kind === "group" && token.text === bracket;
}

export function splitAt(tokens: readonly Token[], isSeparator: (token: Token) => boolean): Token[][] {
  const runs: Token[][] = [[]];
  for (const token of tokens) {
    if (isSeparator(token)) runs.push([]);
    else runs.at(-1)?.push(token);
  }
  return runs.filter((run) => run.length > 0);
}

export function itemsOf(group: Token): Token[][] {
  return splitAt(group.items, (token) => isMark(token, ","));
}

export function receiverOf({ previous }: Token): Token | undefined {
  return previous?.kind === "mark" && JOINS.has(previous.text) ? previous.previous : undefined;
}

/** The call whose arguments `group` holds. */
export function callAt(group: Token | undefined): Call | undefined {
  if (!isGroup(group, "(")) return undefined;
  let name = isMark(group.previous, ">") ? beforeTypeArguments(group.previous) : group.previous;
  if (isMark(name, "!")) name = name?.previous;
  return name?.kind === "word" ? { name, receiver: receiverOf(name), group, args: itemsOf(group) } : undefined;
}

function beforeTypeArguments(closing: Token | undefined): Token | undefined {
  let depth = 0;
  for (let token = closing, steps = 0; token && steps < 40; token = token.previous, steps++) {
    if (isMark(token, ">")) depth++;
    else if (isMark(token, "<") && --depth === 0) return token.previous;
  }
  return undefined;
}

/** The first token of a chain such as `a.b(c).d`, given any later one. */
export function chainStart(token: Token): Token {
  let first = token;
  for (let steps = 0; steps < 200; steps++) {
    const earlier = first.kind === "group" ? !first.startsLine && first.previous : receiverOf(first);
    if (!earlier || earlier.kind === "mark") break;
    first = earlier;
  }
  return first;
}

/** The tokens from `first` to the end of its expression. */
export function expressionFrom(first: Token | undefined): Token[] {
  const tokens: Token[] = [];
  const isWrapped = first?.parent?.text === "(" && first.parent.previous?.text !== "const";
  for (let token = first; token && !isMark(token, ",", ";") && tokens.length < 500; token = token.next) {
    const last = tokens.at(-1);
    const isJoined = [last, token].some((one) => one?.kind === "mark" && CONTINUES.test(one.text));
    const areStrings = isWrapped && last?.kind === "string" && token.kind === "string";
    if (last && token.startsLine && !isJoined && !areStrings) break;
    tokens.push(token);
  }
  return tokens;
}

/** The text of a string that has no code in it. */
export function literalOf(tokens: readonly Token[] | undefined): string | undefined {
  const parts = tokens?.length === 1 ? tokens[0]?.parts : undefined;
  return parts?.length === 1 && typeof parts[0] === "string" ? parts[0] : undefined;
}

export function isKeyed(item: readonly Token[]): boolean {
  return isMark(item[1], "=", ":");
}

/** The value given under a name: as a keyword argument, or in an object among the arguments. */
export function optionOf(args: readonly Token[][], name: RegExp): Token[] | undefined {
  const objects = args.flatMap(([first]) => (isGroup(first, "{") ? itemsOf(first) : []));
  for (const [key, mark, ...value] of [...args.filter(isKeyed), ...objects]) {
    if (!key || !name.test(literalOf([key]) ?? key.text)) continue;
    if (!mark) return [key];
    if (isMark(mark, "=", ":")) return value;
  }
  return undefined;
}

export function isFunction(tokens: readonly Token[] = []): boolean {
  return tokens.some(
    ({ kind, text, next }, at) =>
      (kind === "mark" && (text === "=>" || (text === "->" && isGroup(next, "{")))) ||
      (at < 2 && kind === "word" && /^(?:func|function|lambda|fn)$/.test(text) && next !== undefined),
  );
}
