import { type FactBuilder, IMPORTED } from "../../facts/builder.ts";
import { declaration, functionOf } from "../../facts/expressions.ts";
import { type Parameter, UNKNOWN } from "../../facts/form.ts";
import { factReaderOf } from "../../facts/reader.ts";
import type { FactReader } from "../../facts/rules.ts";
import { textIn } from "../../parsing/spans.ts";
import { includedBy, type Macro, macroOf } from "./parse/directives.ts";
import type { SourceTree } from "./parse/tree.ts";
import { walkItems } from "./walk/items.ts";
import { catchUp, readLoose } from "./walk/loose.ts";
import { Scope } from "./walk/scope.ts";

function macro(scope: Scope, { name: written, parameters: list, body }: Macro): void {
  const { facts } = scope;
  const name = facts.source(written);
  const names = list && (textIn(scope.file.tree.code, list).match(/\w*\.\.\.|\w+/g) ?? []);
  const parameters = names?.map(
    (each): Parameter => ({
      op: "input",
      name: each.replace("...", ""),
      type: UNKNOWN,
      variadic: each.endsWith("..."),
    }),
  );
  facts.scopes.inFunction(() => {
    for (const parameter of parameters ?? []) facts.scopes.declare(parameter.name, { value: UNKNOWN });
    // A macro is not expanded again in its own body.
    facts.scopes.declare(name, { value: UNKNOWN });
    readLoose(scope, body);
  });
  const symbol = facts.symbolAt(written.start, name);
  const value = parameters && functionOf({ op: "signature", parameters, result: UNKNOWN, fingerprint: "#" });
  scope.declare(declaration(value ? "function" : "variable", name, { symbol, value, visibility: "module" }));
}

function walkFile(tree: SourceTree, facts: FactBuilder): void {
  const scope = new Scope({ facts, tree, looseRead: 0, internal: new Set(), namespaceAliases: new Map() });
  for (const directive of tree.directives.filter(({ isDead }) => !isDead)) {
    const specifier = includedBy(facts.text, directive);
    const defined = macroOf(tree.code, directive);
    const { restStart: start, end } = directive;
    if (specifier) {
      const span = { start: start + 1, end: start + specifier.length - 1 };
      facts.header.reexports.push(facts.use({ op: "module", specifier }, span, IMPORTED));
    } else if (defined) macro(scope, defined);
    else if (/^(?:(?:el)?if(?:n?def)?|undef)$/.test(directive.name)) readLoose(scope, { start, end });
  }
  walkItems(scope, tree.root);
  catchUp(scope, facts.text.length);
}

export const factReader: FactReader<SourceTree> = factReaderOf(walkFile, () => ({}));
