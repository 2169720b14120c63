import { codeOnly } from "../../parsing/scan.ts";
import { textIn } from "../../parsing/spans.ts";
import { scan } from "./scan.ts";

const TOKEN = /\p{ID_Continue}+"*|"+|::|->|=>|&&|\|\||\.\.[.=]?|(?:<<|>>|[-+*/%&|^<>=!])=?|\S/gu;

/** The tokens, then the strings, then the doc comments, whose lines may be compiled as tests. */
export function meaningOf(source: string): string {
  const found = scan(source);
  const docs = found.comments.map((span) => textIn(source, span)).filter((comment) => /^\/[/*][/*!]/.test(comment));
  const strings = found.strings.map((span) => textIn(source, span));
  return JSON.stringify([codeOnly(source, found).match(TOKEN), strings, docs]);
}
