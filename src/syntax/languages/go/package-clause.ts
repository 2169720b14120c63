import { posix } from "node:path";
import type { Document } from "../../document.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { scan } from "./scan.ts";

export const KEYWORDS = new Set(
  `break case chan const continue default defer else fallthrough for func go goto if import interface map package range
  return select struct switch type var`.split(/\s+/),
);

export function packageClauseOf(text: string): { name: string; end: number } | undefined {
  const clause = /^\s*package\s+(\p{ID_Continue}+)/u.exec(codeOnly(text, scan(text)));
  return clause?.[1] ? { name: clause[1], end: clause[0].length } : undefined;
}

export function newFileText(path: string, sibling: Document | undefined): string {
  const shared = sibling && packageClauseOf(sibling.text)?.name;
  if (shared) return `package ${path.endsWith("_test.go") ? shared : shared.replace(/_test$/, "")}\n`;
  const folder = posix.basename(posix.dirname(path));
  const name = folder.toLowerCase().replace(/[^\p{L}\p{Nd}_]/gu, "") || "main";
  return `package ${/^\d/.test(name) || KEYWORDS.has(name) ? `pkg${name}` : name}\n`;
}
