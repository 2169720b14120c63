import type { Document } from "../document.ts";
import type { RefactorRules, RenameRules } from "../editing/refactor-rules.ts";
import type { EditRules } from "../editing/rules.ts";
import { fileNameOf } from "../facts/paths.ts";
import type { OutlineSymbol, Span } from "../outline.ts";
import { codeOnly } from "../parsing/scan.ts";
import { textIn } from "../parsing/spans.ts";

export interface RenameTable extends Pick<RenameRules, "whyFixed" | "lendsName"> {
  isKeyword(name: string, symbol: OutlineSymbol): boolean;
  /** The methods that the language or its library calls by name. */
  calledByName: RegExp;
  /** Finds each namespace that a file's code declares, as its first group. */
  namespace: RegExp;
  /** Whether a constructor is spelled as its class is. */
  hasNamedConstructors: boolean;
}

export function isNamedAsFile({ path }: Document, { name, parent, kind }: OutlineSymbol): boolean {
  return parent < 0 && kind !== "Function" && kind !== "Constant" && fileNameOf(path).split(".")[0] === name;
}

function isConstructor({ outline }: Document, { name, parent }: OutlineSymbol): boolean {
  return outline.symbols[parent]?.name === name;
}

function constructorNamesIn(doc: Document, type: OutlineSymbol): Span[] {
  const { symbols } = doc.outline;
  // A finalizer has a name of its own, and is spelled as its class too.
  return symbols
    .filter(({ parent, kind, nameStart }) => symbols[parent] === type && kind === "Method" && nameStart > 0)
    .filter(({ name, nameStart }) => name === type.name || doc.text[nameStart - 1] === "~")
    .map(({ nameStart }) => ({ start: nameStart, end: nameStart + type.name.length }));
}

/** Rules that rename, and refuse every move: where a type lies is bound up with its namespace and its build. */
export function refactoringOf(editing: EditRules, table: RenameTable): RefactorRules {
  const code = (text: string): string => codeOnly(text, editing.scan(text));
  const isCalledByName = (name: string, { kind }: OutlineSymbol): boolean =>
    kind === "Method" && table.calledByName.test(name);
  const rename: RenameRules = {
    isNominal: true,
    lendsName: table.lendsName,
    faultInName: (name, symbol) => {
      if (!/^[\p{L}_][\p{L}\p{Nd}_]*$/u.test(name)) return "is not an identifier";
      if (table.isKeyword(name, symbol)) return "is a keyword";
      return isCalledByName(name, symbol) ? "has a meaning of its own in the language" : undefined;
    },
    whyFixed: (doc, symbol) => {
      if (table.hasNamedConstructors && isConstructor(doc, symbol)) return "a constructor is named after its class";
      return isCalledByName(symbol.name, symbol) ? "the language calls it by that name" : table.whyFixed(doc, symbol);
    },
    repeatsIn: (doc, symbol) => (table.hasNamedConstructors ? constructorNamesIn(doc, symbol) : []),
    listingsIn: () => [],
    namespacesOf: ({ text }) => {
      const declared = [...code(text).matchAll(table.namespace)].map(([, name = ""]) => name);
      return declared.length > 0 ? declared : [""];
    },
    headerFieldsOf: ({ text }, { nameStart, body, end }) =>
      /\(.*\)/s.exec(code(text.slice(nameStart, body?.start ?? end)))?.[0].match(/[\p{L}\p{N}_]+(?=\s*[,)=])/gu) ?? [],
  };
  return {
    rename,
    move: {
      obstacle: ({ reader }) => `cosm does not move symbols between ${reader.displayName} files`,
      standalone: ({ text }, symbol) => textIn(text, symbol),
      localName: ({ module, alias }) => alias ?? /[\p{L}\p{N}_$]*$/u.exec(module)?.[0] ?? "",
      everyImport: editing.imports.statementsIn,
      specifiers: () => [],
      cyclesAlwaysBreak: false,
    },
  };
}
