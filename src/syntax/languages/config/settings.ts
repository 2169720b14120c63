import type { Span } from "../../outline.ts";

/** The text that gives one variable its value. */
export interface Setting extends Span {
  name: string;
  /** The service that it is for. */
  owner?: string;
}

export const VARIABLE = /^[A-Za-z_]\w*$/;

const DOTENV_LINE =
  /^(\uFEFF?[ \t]*)(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=(?:"(?:[^"\\]|\\[\s\S])*"|'[^']*')?[^\r\n]*/gm;
const INSTRUCTION = /^\uFEFF?[ \t]*(?:ENV|ARG)[ \t]+(?:\\[ \t]*(?:\r\n?|\n)|[^\r\n])*/gim;
const PAIR = /([A-Za-z_]\w*)=(?:"(?:[^"\\]|\\[\s\S])*"|'[^']*'|\\\S|[^\s\\])*/g;

export function dotenvSettings(text: string): Setting[] {
  return [...text.matchAll(DOTENV_LINE)].map(({ 0: line, 1: margin = "", 2: name = "", index }) => ({
    name,
    start: index + margin.length,
    end: index + line.length,
  }));
}

export function dockerfileSettings(text: string): Setting[] {
  return [...text.matchAll(INSTRUCTION)].flatMap(({ 0: line, index }): Setting[] => {
    const whole = { start: index + line.search(/[a-z]/i), end: index + line.trimEnd().length };
    const [, name = "", equals] = /^\s*\w+[\s\\]+(\w*)(=?)/.exec(line) ?? [];
    const pairs = equals ? [...line.matchAll(PAIR)] : [];
    if (pairs.length <= 1) return VARIABLE.test(name) ? [{ name, ...whole }] : [];
    return pairs.map(({ 0: pair, 1: own = "", index: at }) => ({
      name: own,
      start: index + at,
      end: index + at + pair.length,
    }));
  });
}
