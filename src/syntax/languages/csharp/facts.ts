import type { Node } from "web-tree-sitter";
import { type Dialect, tableOf, Walker } from "../../classes/walk/walker.ts";
import { type FactBuilder, type LiteralKind, READ } from "../../facts/builder.ts";
import { memberOf } from "../../facts/expressions.ts";
import { UNKNOWN } from "../../facts/form.ts";
import { plainTree } from "../../facts/plain-tree.ts";
import { factReaderOf } from "../../facts/reader.ts";
import type { FactReader } from "../../facts/rules.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { branchesSetAside } from "./directives.ts";
import type { Project } from "./resolution.ts";
import { scan } from "./scan.ts";
import { EXPRESSIONS, standIn } from "./walk/expressions.ts";
import { MEMBERS } from "./walk/members.ts";
import { NAMESPACES, readStatements } from "./walk/namespaces.ts";
import { STATEMENTS, typedOrPlain } from "./walk/statements.ts";
import { typeOf } from "./walk/types.ts";

const LEAVES = /^(?:identifier|modifier|predefined_type)$|_literal$/;

const dialect: Dialect = {
  handlers: tableOf({ ...NAMESPACES, ...MEMBERS, ...STATEMENTS, ...EXPRESSIONS }),
  otherwise: typedOrPlain,
  type: typeOf,
  standIn,
  literals: tableOf<LiteralKind>({
    "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression": "string",
    "integer_literal real_literal character_literal": "number",
    boolean_literal: "boolean",
    null_literal: "null",
  }),
  hasOverloads: true,
};

/** The names in branches that are not parsed count as unresolved, so that no answer hides them. */
function noteUnread(facts: FactBuilder): void {
  const { text } = facts;
  if (!/#\s*el(?:se|if)/.test(text)) return;
  const scanned = scan(text);
  const code = codeOnly(text, scanned);
  for (const { start, end } of branchesSetAside(text, scanned)) {
    for (const { 0: name, index } of code.slice(start, end).matchAll(/\b\p{Lu}[\p{L}\p{N}_]*/gu))
      facts.use(memberOf(UNKNOWN, name), { start: start + index, end: start + index + name.length }, READ);
  }
}

function readProject(_kind: string, text: string): Project {
  const elements = text.replace(/<!--.*?-->/gs, "").match(/<Using\s[^>]*>/g) ?? [];
  const plain = elements.filter((element) => !/\b(?:Alias|Static)\s*=/.test(element));
  return { usings: plain.flatMap((element) => /\bInclude\s*=\s*["']([^"']+)/.exec(element)?.[1] ?? []) };
}

export const factReader: FactReader<Node> = factReaderOf((root, facts) => {
  readStatements(new Walker(facts, dialect), plainTree(root, LEAVES).children);
  noteUnread(facts);
}, readProject);
