import type { Node } from "web-tree-sitter";
import { type Dialect, tableOf, visitChildren, Walker } from "../../classes/walk/walker.ts";
import type { LiteralKind } from "../../facts/builder.ts";
import { UNKNOWN } from "../../facts/form.ts";
import { plainTree } from "../../facts/plain-tree.ts";
import { factReaderOf } from "../../facts/reader.ts";
import type { FactReader } from "../../facts/rules.ts";
import { DECLARATIONS } from "./walk/declarations.ts";
import { EXPRESSIONS } from "./walk/expressions.ts";
import { NAMESPACES, typeOf } from "./walk/names.ts";
import { readStatements, STATEMENTS } from "./walk/statements.ts";

const LEAVES = /^(?:name|variable_name|qualified_name|relative_name|namespace_name|string|nowdoc|primitive_type)$/;

const dialect: Dialect = {
  handlers: tableOf({ ...NAMESPACES, ...DECLARATIONS, ...STATEMENTS, ...EXPRESSIONS }),
  otherwise: visitChildren,
  type: typeOf,
  standIn: ({ type }) => (type === "arrow_function" || type === "anonymous_function" ? UNKNOWN : undefined),
  literals: tableOf<LiteralKind>({
    "string encapsed_string": "string",
    "integer float": "number",
    boolean: "boolean",
    null: "null",
  }),
  hasOverloads: false,
};

export const factReader: FactReader<Node> = factReaderOf(
  (root, facts) => readStatements(new Walker(facts, dialect), plainTree(root, LEAVES)),
  () => ({}),
);
