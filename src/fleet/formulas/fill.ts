// A formula and the values of its variables, to what a molecule is made of.
import { CosmError } from "../../model/errors.ts";
import type { Spec, Step } from "../../model/molecules/shapes.ts";
import { assertSafePath } from "../../model/safe-path.ts";
import { clipped } from "../../model/text.ts";
import { ADAPTER_NAMES } from "../adapters/names.ts";
import { formulaError } from "./lines.ts";
import { assertNoShellText, type Formula, kindOf, needsOf } from "./read.ts";
import { filled } from "./variables.ts";

const ATTEMPTS = { command: 1, agent: 3, model: 2 } as const;

export interface Choices {
  variables?: Record<string, string>;
  /** For the steps that do not name their own. */
  adapter?: string;
  model?: string;
}

function valuesOf(formula: Formula, given: Record<string, string>): Map<string, string> {
  const declared = Object.keys(formula.variables);
  const stray = Object.keys(given).find((name) => !declared.includes(name));
  if (stray !== undefined) {
    const hint = declared.length > 0 ? `It has: ${declared.join(", ")}` : "It has none.";
    throw new CosmError("usage", `The formula ${formula.name} has no variable ${stray}`, hint);
  }
  const values = new Map(Object.entries(given));
  for (const [name, variable] of Object.entries(formula.variables)) {
    const value = values.get(name) ?? variable.default;
    const hint = `Give it: --var ${name}=VALUE${variable.description && ` (${variable.description})`}`;
    // An unset variable of the caller's shell would otherwise set agents to work on nothing.
    if (value === undefined || (value.trim() === "" && variable.default === undefined))
      throw formulaError(formula, { path: ["variables", name], needle: name }, `missing variable ${name}`, hint);
    values.set(name, value);
  }
  return values;
}

function assertAdapter(formula: Formula, at: number, adapter: string | undefined, isChosen: boolean): void {
  if (adapter === undefined || ADAPTER_NAMES.some((name) => name === adapter)) return;
  const [message, hint] = [`unknown adapter ${adapter}`, `Choose one of: ${ADAPTER_NAMES.join(", ")}`];
  if (isChosen) throw new CosmError("usage", `An ${message}`, hint);
  throw formulaError(
    formula,
    { path: formula.steps[at]?.adapter ? ["steps", at, "adapter"] : ["adapter"] },
    message,
    hint,
  );
}

export function fillFormula(formula: Formula, choices: Choices): Omit<Spec, "needs" | "target" | "trace_id"> {
  const values = valuesOf(formula, choices.variables ?? {});
  assertNoShellText(formula, values);
  assertAdapter(formula, 0, choices.adapter, true);
  const fill = (text: string): string => filled(text, values);
  const optional = (text: string | undefined): string | undefined => fill(text ?? "") || undefined;
  const steps = formula.steps.map((step, at): Step => {
    const kind = kindOf(step);
    const output = optional(step.output);
    if (output !== undefined) assertSafePath(output);
    const fallback = step.command ? "command" : (choices.adapter ?? optional(formula.adapter));
    const adapter = kind === "agent" ? (optional(step.adapter) ?? fallback) : undefined;
    assertAdapter(formula, at, adapter, false);
    return {
      id: step.id,
      title: optional(step.title),
      needs: needsOf(formula.steps, at),
      kind,
      command: step.command?.map(fill),
      prompt: optional(step.prompt?.trim()),
      adapter,
      model: kind === "command" ? undefined : (optional(step.model) ?? choices.model ?? optional(formula.model)),
      env: step.env && Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fill(value)])),
      output,
      gates: step.gates.map((words) => words.map(fill)),
      timeout_seconds: step.timeout_seconds,
      attempts: step.attempts ?? ATTEMPTS[kind],
    };
  });
  return {
    formula: formula.name,
    title: clipped((optional(formula.title) ?? formula.name).replace(/\s+/g, " "), 120),
    role: formula.role,
    variables: Object.fromEntries(values),
    steps,
    gates: formula.gates.map((words) => words.map(fill)),
    symbols: formula.symbols.map(fill).filter((symbol) => symbol !== ""),
    egress: formula.egress,
  };
}
