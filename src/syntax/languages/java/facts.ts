import type { Node } from "web-tree-sitter";
import { type Dialect, tableOf, visitChildren, Walker } from "../../classes/walk/walker.ts";
import type { LiteralKind } from "../../facts/builder.ts";
import { plainTree } from "../../facts/plain-tree.ts";
import { factReaderOf } from "../../facts/reader.ts";
import type { FactReader } from "../../facts/rules.ts";
import { DECLARATIONS } from "./walk/declarations.ts";
import { EXPRESSIONS, standIn } from "./walk/expressions.ts";
import { STATEMENTS } from "./walk/statements.ts";
import { typeOf } from "./walk/types.ts";

const LEAVES = /^(?:type_)?identifier$|(?<!class)_literal$/;

const dialect: Dialect = {
  handlers: tableOf({ ...DECLARATIONS, ...STATEMENTS, ...EXPRESSIONS }),
  otherwise: visitChildren,
  type: typeOf,
  standIn,
  literals: tableOf<LiteralKind>({
    string_literal: "string",
    "decimal_integer_literal hex_integer_literal decimal_floating_point_literal character_literal": "number",
    "true false": "boolean",
    null_literal: "null",
  }),
  hasOverloads: true,
};

export const factReader: FactReader<Node> = factReaderOf(
  (root, facts) => new Walker(facts, dialect).all(plainTree(root, LEAVES).children),
  () => ({}),
);
