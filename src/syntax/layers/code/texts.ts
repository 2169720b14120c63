// From an expression to the string that it builds, as far as one file can tell.
import type { Text } from "../form.ts";
import { type Call, callAt, chainStart, isGroup, isKeyed, isMark, itemsOf, optionOf, splitAt } from "./phrases.ts";
import type { Source } from "./source.ts";
import type { Token } from "./tokens.ts";

const DEEPEST = 10;
const MOST_PIECES = 200;
const LONGEST = 100_000;
const KEEPS_ITS_RECEIVER = /^(?:[lr]?strip|trim\w*|to_?[sS]tring|String|replace|into|as_str|freeze|squish)$/;
const KEEPS_ITS_ARGUMENT = /^(?:text|dedent|sql|SQL|str|String|Trim\w+|create|Parse|parse|URI|encodeURI)$/;
const JOINS_ITS_ARGUMENTS = /^(?:urljoin|JoinPath)$/;
const ADDS_SEGMENT = /(?<![\w$])([\w$]+)\s*[+.]=\s*f?["'`]\//g;
const LONGEST_GROWTH = 2000;
/** A parameter that is one segment or a query string, so that its function is a client and no wrapper. */
const IS_NO_PATH = /(?:^|_)id$|[a-z]I[dD]$|^(?:qs|query\w*|search\w*|params|slug|name|key)$/;
const FORMAT_FIELD = /(%(?:\[\d\])?[sdvq]|\{\w*\})/;

export function textOf(source: Source, tokens: readonly Token[] = [], depth = 0): Text {
  if (depth > DEEPEST || tokens.length === 0 || tokens.some((token) => isMark(token, "?", "=>"))) return [null];
  const choices = splitAt(tokens, (token) => isMark(token, "||", "??") || token.text === "or");
  if (choices.length > 1) return fallbackOf(textOf(source, choices.at(-1), depth + 1));
  const text = splitAt(tokens, isConcatenation).flatMap((operand) => operandText(source, operand, depth + 1));
  return text.length > MOST_PIECES || sketchOf(text).length > LONGEST ? [null] : joined(text);
}

/** A default says what the value is like, unless it is empty. */
function fallbackOf(text: Text): Text {
  return text.length === 0 ? [null] : text;
}

function isConcatenation(token: Token): boolean {
  if (!isMark(token, ".")) return isMark(token, "+");
  return token.next?.kind === "string" || token.next?.text.startsWith("$") === true;
}

function joined(pieces: Text): Text {
  const text: Text = [];
  for (const piece of pieces) {
    const last = text.at(-1);
    if (typeof piece === "string" && typeof last === "string") text[text.length - 1] = last + piece;
    else if (piece !== "" && (piece !== null || last !== null)) text.push(piece);
  }
  return text;
}

/** The literal parts, with a NUL for each of the others. */
export function sketchOf(text: Text): string {
  return text.map((piece) => (typeof piece === "string" ? piece : "\0")).join("");
}

function operandText(source: Source, operand: readonly Token[], depth: number): Text {
  const cast = operand.findIndex(({ text }) => text === "as" || text === "satisfies");
  const tokens = (cast > 0 ? operand.slice(0, cast) : operand).filter((token) => !isMark(token, "!", "&", "\\"));
  const last = tokens.at(-1);
  if (!last || depth > DEEPEST * 2) return [null];
  const percent = tokens.findIndex((token) => isMark(token, "%"));
  if (percent > 0) {
    const args = isGroup(last, "(") ? itemsOf(last) : [tokens.slice(percent + 1)];
    return formatted(source, operandText(source, tokens.slice(0, percent), depth + 1), args, depth);
  }
  if (last.kind === "string") return tokens.flatMap((token) => stringText(source, token, depth));
  if (last.kind === "word") return chainStart(last) === tokens[0] ? nameText(source, last, depth) : [null];
  if (tokens.length === 1) return isGroup(last, "(") ? textOf(source, last.items, depth) : [null];
  const call = callAt(last);
  return call ? callText(source, call, tokens, depth) : [null];
}

function stringText(source: Source, { parts = [] }: Token, depth: number): Text {
  return parts.flatMap((part) => (typeof part === "string" ? part : textOf(source, part.items, depth)));
}

function nameText(source: Source, word: Token, depth: number): Text {
  const name = source.nameOf(word);
  if (name) return [name];
  const binding = source.bindingOf(word);
  if (binding) {
    binding.text ??= textOf(source, binding.value(), depth);
    const since = source.text.slice(binding.target.start, Math.min(word.start, binding.target.start + LONGEST_GROWTH));
    const grows = [...since.matchAll(ADDS_SEGMENT)].some(([, name]) => name === word.text);
    return grows ? [...binding.text, "/", null] : binding.text;
  }
  const parameter = IS_NO_PATH.test(word.text) ? undefined : source.parameterOf(word);
  return [parameter ? { parameter: parameter.position } : null];
}

function callText(source: Source, { name, receiver, args }: Call, tokens: readonly Token[], depth: number): Text {
  const own = (): Text => operandText(source, tokens.slice(0, receiver ? tokens.indexOf(receiver) + 1 : 0), depth + 1);
  const [first, second] = args;
  if (/^(?:Sprintf|sprintf|[fF]ormat|formatted)$/.test(name.text)) {
    const isMethod = receiver !== undefined && !/^(?:fmt|[sS]tring)$/.test(receiver.text);
    return isMethod
      ? formatted(source, own(), args, depth)
      : formatted(source, textOf(source, first, depth), args.slice(1), depth);
  }
  if (name.text === "URL")
    return [second ?? [], first ?? []].flatMap((arg) => (arg.length > 0 ? textOf(source, arg, depth) : []));
  if (JOINS_ITS_ARGUMENTS.test(name.text) || (name.text === "Join" && receiver?.text === "path"))
    return args.flatMap((arg, at) => [at > 0 ? "/" : "", ...textOf(source, arg, depth)]);
  if (KEEPS_ITS_RECEIVER.test(name.text) && receiver && tokens.includes(receiver)) return own();
  if (KEEPS_ITS_ARGUMENT.test(name.text)) return textOf(source, first, depth);
  const hasDefault = /env|^Or$/i.test(name.text) || /environ/.test(receiver?.text ?? "");
  return hasDefault && second ? fallbackOf(textOf(source, args.at(-1), depth)) : [null];
}

function formatted(source: Source, format: Text, args: readonly Token[][], depth: number): Text {
  const positional = args.filter((arg) => !isKeyed(arg));
  let next = 0;
  const filled = (field: string): Text => {
    const key = /^\{([A-Za-z_]\w*)\}$/.exec(field)?.[1];
    const position = /\d/.test(field) ? Number(/\d+/.exec(field)?.[0]) - Number(field.startsWith("%")) : next++;
    return textOf(source, key ? optionOf(args, new RegExp(`^${key}$`)) : positional[position], depth + 1);
  };
  return format.flatMap((piece): Text => {
    if (typeof piece !== "string") return [piece];
    return piece.split(FORMAT_FIELD).flatMap((part, at) => (at % 2 === 0 ? part : filled(part)));
  });
}
