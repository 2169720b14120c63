import { codeOnly } from "../../parsing/scan.ts";
import { textIn } from "../../parsing/spans.ts";
import { scan } from "./scan.ts";

const TOKEN = /\p{ID_Continue}+|"+|\+\+|--|&&|\|\||<-|\.\.\.|(?:<<|>>|&\^|[-+*/%&|^<>=!:])=?|\S|\n/gu;
const ENDS_STATEMENT = /^(?:[\p{ID_Continue}")\]}]|\+\+|--)/u;

/** The tokens, with the semicolons that Go puts in at line ends; then the strings and the compiler's directives. */
export function meaningOf(source: string): string {
  const found = scan(source);
  const tokens: string[] = [];
  for (const token of `${codeOnly(source, found)}\n`.match(TOKEN) ?? []) {
    if (token === "}" && tokens.at(-1) === ";") tokens.pop();
    if (token !== "\n") tokens.push(token);
    else if (ENDS_STATEMENT.test(tokens.at(-1) ?? "")) tokens.push(";");
  }
  const comments = found.comments.map((span) => textIn(source, span));
  const isCgo = /^import "C"/m.test(source);
  const directives = comments.filter((comment) => isCgo || /^\/\/(?:go:|line |export )/.test(comment));
  return JSON.stringify([tokens, found.strings.map((span) => textIn(source, span)), directives]);
}
