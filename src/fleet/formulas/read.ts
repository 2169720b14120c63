// Reading a formula, and refusing with its line one that could not run.
import { closest } from "fastest-levenshtein";
import { type FormulaText, formulaError, type KeyPath } from "./lines.ts";
import { inOrderOfNeeds } from "./order.ts";
import { type FormulaData, type FormulaStep, formulaSchema, formulaStepSchema } from "./schema.ts";
import { scriptsIn } from "./shell-text.ts";
import { type Layout, readToml } from "./toml.ts";
import { environmentName, filled, placeholdersIn } from "./variables.ts";

export type Formula = FormulaData & FormulaText;

const LAYOUT: Layout<FormulaData> = {
  schema: formulaSchema,
  keysAt: ([table]) =>
    table === "variables" ? ["default", "description"] : Object.keys((table ? formulaStepSchema : formulaSchema).shape),
  page: "docs/formulas.md",
};

export const kindOf = ({ kind, prompt }: FormulaStep): NonNullable<FormulaStep["kind"]> =>
  kind ?? (prompt === undefined ? "command" : "agent");

/** A step that does not say follows the one above it. */
export function needsOf(steps: readonly FormulaStep[], at: number): string[] {
  return steps[at]?.needs ?? steps.slice(Math.max(0, at - 1), at).map(({ id }) => id);
}

function checkStep(formula: Formula, step: FormulaStep, at: number): void {
  const refuse = (key: string, message: string, hint: string, needle?: string): never => {
    throw formulaError(formula, { path: ["steps", at, key], needle }, `step ${step.id} ${message}`, hint);
  };
  const ids = formula.steps.map(({ id }) => id);
  if (ids.indexOf(step.id) < at) refuse("id", "is there twice", "Give each step an id of its own.");
  for (const need of step.needs?.filter((one) => !ids.includes(one)) ?? [])
    refuse("needs", `needs ${need}, which is an unknown step`, `Did you mean ${closest(need, ids)}?`, need);
  const kind = kindOf(step);
  const wanted = kind === "command" ? "command" : "prompt";
  if (!step[wanted]?.length)
    refuse(wanted, `has no ${wanted}`, "Give it a command to run, or a prompt for an agent or a model.");
  const strays = { command: ["prompt", "adapter", "model"], model: ["command", "adapter"], agent: [] } as const;
  for (const key of strays[kind].filter((one) => step[one] !== undefined))
    refuse(key, `is a ${kind} step, which has no ${key}`, `Take ${key} out, or change the step's kind.`);
}

function checkOrder(formula: Formula): void {
  const { steps } = formula;
  const ids = steps.map(({ id }) => id);
  inOrderOfNeeds(
    ids,
    (id) => needsOf(steps, ids.indexOf(id)),
    (cycle) => {
      // Some step in it names a later one, and that is the line to change.
      const first = ids.findIndex((id) => cycle.includes(id));
      const hint = "Take one of these needs out. A step with no needs key follows the one above it.";
      throw formulaError(formula, { path: ["steps", first, "needs"] }, `a cycle: ${cycle.join(" needs ")}`, hint);
    },
  );
}

function* textsIn(value: unknown, path: KeyPath): Generator<[string, KeyPath]> {
  if (typeof value === "string") yield [value, path];
  else if (value && typeof value === "object")
    for (const [key, item] of Object.entries(value)) yield* textsIn(item, [...path, key]);
}

function checkVariables(formula: Formula): void {
  const { title, steps, gates, symbols, adapter, model, variables } = formula;
  for (const [text, path] of textsIn({ title, adapter, model, symbols, gates, steps }, [])) {
    if (text.includes("\0")) throw formulaError(formula, { path }, "a NUL cannot be passed on", "Take it out.");
    const missing = placeholdersIn(text).find(({ name }) => !Object.hasOwn(variables, name));
    if (!missing) continue;
    const hint = `Declare it under [variables], or keep the braces with a backslash before them.`;
    throw formulaError(formula, { path, needle: missing.written }, `missing variable ${missing.name}`, hint);
  }
  const names = Object.keys(variables);
  const twin = names.find((name, at) => names.map(environmentName).indexOf(environmentName(name)) < at);
  if (twin) throw formulaError(formula, { path: ["variables", twin] }, `${twin} is there twice`, "Rename one.");
}

/** With `values` too, since a variable may name the shell, or its flag. */
export function assertNoShellText(formula: Formula, values?: ReadonlyMap<string, string>): void {
  const gatesOf = (gates: string[][], at: KeyPath): [string[], KeyPath][] =>
    gates.map((words, index) => [words, [...at, "gates", index]]);
  const commands = formula.steps.flatMap(({ command = [], gates }, at): [string[], KeyPath][] => [
    [command, ["steps", at, "command"]],
    ...gatesOf(gates, ["steps", at]),
  ]);
  for (const [words, path] of [...commands, ...gatesOf(formula.gates, [])]) {
    for (const at of scriptsIn(values ? words.map((word) => filled(word, values)) : words)) {
      const [inside] = placeholdersIn(words[at] ?? "");
      if (!inside) continue;
      const hint = `Read it from the environment, as "$${environmentName(inside.name)}", or pass it after the script: ["sh", "-c", 'echo "$1"', "step", "${inside.written}"]`;
      const message = `${inside.written} is inside a script, where its value would be run as code`;
      throw formulaError(formula, { path, needle: inside.written }, message, hint);
    }
  }
}

export function readFormula(file: string, bytes: Uint8Array): Formula {
  const formula = readToml(file, bytes, LAYOUT);
  for (const [at, step] of formula.steps.entries()) checkStep(formula, step, at);
  checkOrder(formula);
  checkVariables(formula);
  assertNoShellText(formula);
  return formula;
}
