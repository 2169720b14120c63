import { afterLastSymbol, editRulesOf, type ImportSyntax } from "../../classes/editing.ts";
import type { Document } from "../../document.ts";
import type { EditRules } from "../../editing/rules.ts";
import { lineStartAt, skipSpace, textStart } from "../../parsing/lines.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { scan } from "./scan.ts";

export const NAMESPACE = /\bnamespace\s+([^\s;{]+)/g;

const USING = /^(global\s+)?using\s+(static\s+)?(?:(\S+)\s*=\s*)?([\p{L}_@(][^;=]*?)\s*;?$/u;

const imports: ImportSyntax = {
  itemsIn: (statement) => {
    const [, global = "", isStatic = "", alias, module] = USING.exec(statement) ?? [];
    if (!module || (!alias && /\s/.test(module.replace(/<.*>/s, "")))) return [];
    const form = `${global.trim()} ${isStatic.trim()}`.trim() || undefined;
    return [{ module, alias, form, start: 0, end: statement.length }];
  },
  keyword: /^(?:global\s+)?using\s/,
  write: ({ module, alias, form = "" }) =>
    `${form.includes("global") ? "global " : ""}using ${form.includes("static") ? "static " : ""}${alias ? `${alias} = ` : ""}${module};`,
  firstPlace: ({ text, outline }, code) => {
    const firstCode = lineStartAt(text, skipSpace(code, textStart(text)));
    return Math.min(firstCode, outline.symbols[0]?.start ?? firstCode);
  },
  example: "using System.Linq;",
};

function endsInNamespace({ text, outline }: Document): boolean {
  const rest = text.slice(outline.symbols.findLast(({ parent }) => parent < 0)?.end ?? text.length);
  return /^\s*\}/.test(codeOnly(rest, scan(rest)).replaceAll('"', ""));
}

export const editing: EditRules = {
  ...editRulesOf(scan, imports),
  isStatements: (body) => !body.trimStart().startsWith("=>"),
  anchorFor: (doc, _source, placement) => (!placement && endsInNamespace(doc) ? afterLastSymbol(doc) : undefined),
  newFileText: (_path, sibling) => {
    const [declared] = sibling ? codeOnly(sibling.text, scan(sibling.text)).matchAll(NAMESPACE) : [];
    return declared ? `namespace ${declared[1]};\n` : "";
  },
  refactoring: async () => (await import("./refactoring.ts")).refactoring,
};
