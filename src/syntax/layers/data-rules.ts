import { CosmError } from "../../model/errors.ts";
import type { Facts } from "../../model/index-tables.ts";
import { shellWord } from "../../model/text.ts";
import type { Document } from "../document.ts";
import type { EditRules } from "../editing/rules.ts";
import { FactBuilder } from "../facts/builder.ts";
import type { FactReader, ResolutionRules } from "../facts/rules.ts";
import type { Parser } from "../language.ts";
import type { MergeRules } from "../merge-rules.ts";
import type { Outline } from "../outline.ts";
import { buildOutline } from "../parsing/build-outline.ts";
import type { Scan } from "../parsing/scan.ts";
import type { DataReader, DataTree } from "./data-language.ts";
import { privateFacts, withLayerFacts } from "./form.ts";
import { Places } from "./places.ts";

export function parserOf({ read }: DataReader): Parser<DataTree> {
  return {
    parse<Result>(text: string, extension: string, use: (tree: DataTree, outline: Outline) => Result): Result {
      const tree = read(text, extension);
      return use(tree, buildOutline(text, tree.comments, { ...tree, imports: [], problems: [] }));
    },
  };
}

export function factReaderOf({ readPrivate }: DataReader): FactReader<DataTree> {
  const readSource = (tree: DataTree, text: string, outline: Outline): Facts =>
    withLayerFacts(new FactBuilder(text, outline).facts(), tree.facts(new Places(text, outline)));
  return {
    readSource,
    readUses: (tree, text, outline) => ({ uses: [], facts: () => readSource(tree, text, outline) }),
    readManifest: (_kind, text) => privateFacts(readPrivate?.(text) ?? {}),
  };
}

/** There are no names to resolve. */
export const resolution: ResolutionRules = {
  imports: () => ({ resolveImport: () => "external" }),
  moduleOf: ({ path }) => path,
  filesOf: (module) => [module],
  folderFiles: [],
  builtins: new Set(),
  library: {},
  externalsArePlain: true,
  baseOrder: "linear",
  virtualMethods: false,
  structuralInterfaces: false,
  separateStatics: false,
  distantParts: false,
  constructorNames: [],
};

export const merging: MergeRules<DataTree> = {
  entries: () => [],
  lexicon: { literals: () => ({ strings: [], prose: [] }), keywords: /$^/ },
  contracts: { isHoisted: () => true, primitives: {}, containers: [] },
};

/** Adding or removing a symbol needs commas and blocks put right, and nothing here could check the result. */
function refuse({ path }: Document): never {
  const hint = `Change the file itself, then record it: cosm commit ${shellWord(path)} -m INTENT`;
  throw new CosmError("invalid", `cosm can replace a symbol of ${path}, but not add or remove one`, hint);
}

export function editingOf(lineComment: string): EditRules {
  const literal = new RegExp(String.raw`${lineComment}[^\r\n]*|'[^']*'|"[^"]*"|\$\$[\s\S]*?\$\$`, "g");
  return {
    scan(text): Scan {
      const scan: Scan = { comments: [], strings: [] };
      for (const { 0: found, index: start } of text.matchAll(literal))
        (found.startsWith(lineComment) ? scan.comments : scan.strings).push({ start, end: start + found.length });
      return scan;
    },
    meaningOf: () => undefined,
    defaults: { indent: "  ", topLevelGap: 1, memberGap: 0 },
    imports: {
      statementsIn: refuse,
      entriesOf: () => [],
      provides: () => false,
      add: refuse,
      drop: refuse,
      example: "",
    },
    anchorFor: refuse,
    removalOf: refuse,
  };
}
