import type { Node } from "web-tree-sitter";
import { plainTree } from "../../facts/plain-tree.ts";
import { factReaderOf } from "../../facts/reader.ts";
import type { FactReader } from "../../facts/rules.ts";
import type { GoModule } from "./module-paths.ts";
import { walkFile } from "./walk/file.ts";

const LEAVES = /identifier$|(?:string|int|float|rune)_literal$|^(?:nil|true|false)$/;

function readGoMod(_kind: string, text: string): GoModule {
  const code = text.replace(/\/\/.*/g, "").replaceAll('"', "");
  const local = code.matchAll(/^[ \t]*(?:replace[ \t]+)?(\S+)(?:[ \t]+v\S+)?[ \t]*=>[ \t]*(\.\S*)/gm);
  return {
    module: /^[ \t]*module\s+(?:\(\s*)?(\S+)/m.exec(code)?.[1],
    replaced: [...local].map(([, module = "", folder = ""]) => [module, folder]),
  };
}

export const factReader: FactReader<Node> = factReaderOf(
  (root, facts) => walkFile(facts, plainTree(root, LEAVES)),
  readGoMod,
);
