import { textIn } from "../../parsing/spans.ts";
import { scan } from "./scan.ts";

/** A string's prefix is part of its token. */
const TOKEN = /\p{ID_Continue}*"+|\p{ID_Continue}+|->|(?:\*\*|\/\/|<<|>>|[-+*/%&|^<>=!:@])=?|[^\s\\]/gu;

/** Each logical line's depth and tokens, then the strings. */
export function meaningOf(source: string): string | undefined {
  const { lines, strings } = scan(source);
  const levels: string[] = [];
  const shapes: string[] = [];
  for (const { indent, code } of lines) {
    if (levels.length === 0 || indent.length > (levels.at(-1)?.length ?? 0)) levels.push(indent);
    const depth = levels.indexOf(indent);
    if (depth < 0) return undefined;
    levels.length = depth + 1;
    shapes.push(`${depth} ${code.match(TOKEN)?.join(" ")}`);
  }
  return JSON.stringify([shapes, strings.map((span) => textIn(source, span))]);
}
