import type { Document } from "../../document.ts";
import type { RefactorRules } from "../../editing/refactor-rules.ts";
import type { OutlineSymbol, Span } from "../../outline.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { textIn } from "../../parsing/spans.ts";
import { BUILTINS } from "./library.ts";
import { scan } from "./scan.ts";
import { KEYWORD } from "./words.ts";

const IDENTIFIER = /^[A-Za-z_]\w*$/;

/** What the language, its library or a test runner calls by name. */
const CALLED_BY_NAME = /^(?:main|begin|end|swap|get|what|lock|unlock|[sS]etUp|[tT]earDown)$/;

function faultInName(name: string): string | undefined {
  if (!IDENTIFIER.test(name)) return "is not an identifier";
  if (KEYWORD.test(name)) return "is a keyword";
  return BUILTINS.has(name) || name === "main" ? "means something to the language" : undefined;
}

function whyFixed({ text }: Document, { name, kind, qualifiedName }: OutlineSymbol): string | undefined {
  const [, owner] = qualifiedName.split(".").reverse();
  if (kind === "Namespace") return "a namespace may be opened in any file";
  if (!IDENTIFIER.test(name) || owner === name) return "its name is set by the language";
  if (CALLED_BY_NAME.test(name) || BUILTINS.has(name)) return `${name} is called by name from outside the tree`;
  const pasted = codeOnly(text, scan(text)).matchAll(/\b(\w+)\s*##|##\s*(\w+)/g);
  const isMadeUp = [...pasted].some(([, head, tail]) => (head ? name.startsWith(head) : name.endsWith(tail ?? "")));
  return isMadeUp ? "a macro may paste its name together" : undefined;
}

/** `typedef struct Node { … } Node;` spells its name twice. */
function repeatsIn({ text }: Document, { name, codeStart, body }: OutlineSymbol): Span[] {
  const [head = "", tag] =
    /^typedef\s+(?:struct|union|enum)\s+(\w+)/.exec(text.slice(codeStart, body?.start ?? codeStart)) ?? [];
  const end = codeStart + head.length;
  return tag === name ? [{ start: end - name.length, end }] : [];
}

export const refactoring: RefactorRules = {
  rename: { faultInName, whyFixed, repeatsIn, listingsIn: () => [], isLinked: true },
  move: {
    obstacle: () => "what it needs depends on the order of includes, and where it belongs depends on the build",
    standalone: (doc, symbol) => textIn(doc.text, symbol),
    localName: () => "",
    everyImport: () => [],
    specifiers: () => [],
    cyclesAlwaysBreak: false,
  },
};
