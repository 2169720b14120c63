import type { Node } from "web-tree-sitter";
import { plainTree } from "../../facts/plain-tree.ts";
import { factReaderOf } from "../../facts/reader.ts";
import type { FactReader } from "../../facts/rules.ts";
import { walkFile } from "./walk/definitions.ts";

const LEAVES = /^(?:identifier|constant|setter|operator|integer|float|nil|true|false|\w+_symbol|\w+_content)$/;

export const factReader: FactReader<Node> = factReaderOf(
  (root, facts) => walkFile(facts, plainTree(root, LEAVES)),
  () => ({}),
);
