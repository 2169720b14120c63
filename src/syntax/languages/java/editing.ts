import { editRulesOf, type ImportSyntax } from "../../classes/editing.ts";
import type { Document } from "../../document.ts";
import type { EditRules } from "../../editing/rules.ts";
import { folderOf } from "../../facts/paths.ts";
import { lineEndAt, textStart } from "../../parsing/lines.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { textIn } from "../../parsing/spans.ts";
import { scan } from "./scan.ts";

export const PACKAGE = /\bpackage\s+([^\s;]+)\s*;/g;

const imports: ImportSyntax = {
  itemsIn: (statement) => {
    const [, form, module] = /^import\s+(?:(static)\s+)?([\p{ID_Continue}$.]+\*?)\s*;?$/u.exec(statement) ?? [];
    return module ? [{ module, form, start: 0, end: statement.length }] : [];
  },
  keyword: /^import\s/,
  write: ({ module, form }) => `import ${form ? `${form} ` : ""}${module};`,
  firstPlace: ({ text }, code) => {
    const [clause] = code.matchAll(PACKAGE);
    return clause ? lineEndAt(text, clause.index + clause[0].length) : textStart(text);
  },
  example: "import java.util.List;",
};

/** The package of a file beside it, or else the folders below the source root. */
function newFileText(path: string, sibling: Document | undefined): string {
  const name = sibling
    ? [...codeOnly(sibling.text, scan(sibling.text)).matchAll(PACKAGE)][0]?.[1]
    : /(?:^|\/)src\/(?:\w+\/java\/)?(?!\w+\/java$)([\w/]+)$/.exec(folderOf(path))?.[1]?.replaceAll("/", ".");
  return name ? `package ${name};\n` : "";
}

/** An enum's members follow a semicolon, which one that has none may leave out. */
const unfolding: EditRules["unfolding"] = ({ text }, { kind, body }, source) => {
  if (kind !== "Enum" || !body || !/^[^,=(]*\w\s+\w+\s*[(=;{]/.test(codeOnly(source, scan(source)))) return undefined;
  const code = textIn(codeOnly(text, scan(text)), body).trimEnd();
  const end = body.start + code.length;
  return code === "" || code.includes(";") ? undefined : { start: end - Number(code.endsWith(",")), end, text: ";" };
};

export const editing: EditRules = {
  ...editRulesOf(scan, imports),
  newFileText,
  unfolding,

  refactoring: async () => (await import("./refactoring.ts")).refactoring,
};
