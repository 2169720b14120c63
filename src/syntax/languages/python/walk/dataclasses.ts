import type { FactBuilder } from "../../../facts/builder.ts";
import { declaration, functionOf } from "../../../facts/expressions.ts";
import { type Declaration, NOTHING, type Parameter, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";

const ANY_ARGUMENTS = [false, true].map(
  (keywordOnly): Parameter => ({ op: "input", name: "", type: UNKNOWN, variadic: true, keywordOnly }),
);

/** The `__init__` that `@dataclass` writes. With bases it takes anything, since their fields are not known here. */
export function generatedConstructor(
  facts: FactBuilder,
  body: PlainNode | undefined,
  { members = [], bases = [] }: Declaration,
): Declaration {
  const parameters = (body?.children ?? []).flatMap(({ children: [assignment] }): Parameter[] => {
    const [left, written] = [field(assignment, "left"), field(assignment, "type")];
    if (!left || !written || /\b(?:ClassVar|KW_ONLY)\b/.test(facts.source(written))) return [];
    const name = facts.source(left);
    const type = members.find((member) => member.name === name)?.value ?? UNKNOWN;
    return [
      { op: "input", name, type, text: facts.oneLine(written), optional: field(assignment, "right") !== undefined },
    ];
  });
  const value = functionOf({
    op: "signature",
    parameters: bases.length > 0 ? ANY_ARGUMENTS : parameters,
    result: NOTHING,
  });
  return declaration("function", "__init__", { value });
}
