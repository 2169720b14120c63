// Reading a formula, and refusing with its line one that could not run.
import { closest } from "fastest-levenshtein";
import { parse, TomlError } from "smol-toml";
import type * as z from "zod";
import type { CosmError } from "../../model/errors.ts";
import { type FormulaText, formulaError, type KeyPath, lineError } from "./lines.ts";
import { type FormulaData, type FormulaStep, formulaSchema, formulaStepSchema } from "./schema.ts";
import { scriptsIn } from "./shell-text.ts";
import { environmentName, filled, placeholdersIn } from "./variables.ts";

export type Formula = FormulaData & FormulaText;

const SEE_DOCS = "docs/formulas.md lists the keys.";

export const kindOf = ({ kind, prompt }: FormulaStep): NonNullable<FormulaStep["kind"]> =>
  kind ?? (prompt === undefined ? "command" : "agent");

/** A step that does not say follows the one above it. */
export function needsOf(steps: readonly FormulaStep[], at: number): string[] {
  return steps[at]?.needs ?? steps.slice(Math.max(0, at - 1), at).map(({ id }) => id);
}

function tomlOf({ file, text }: FormulaText): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw lineError(file, error.line, error.message.split("\n", 1)[0] ?? "", "A formula is written in TOML.");
  }
}

function shapeError(source: FormulaText, issues: readonly z.core.$ZodIssue[]): CosmError {
  // A misspelt key is also a missing one, and is the better thing to be told.
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  if (unknown) {
    const [key = ""] = unknown.keys;
    const { shape } = unknown.path.length === 0 ? formulaSchema : formulaStepSchema;
    const known = unknown.path[0] === "variables" ? ["default", "description"] : Object.keys(shape);
    const hint = Object.hasOwn(formulaSchema.shape, key)
      ? "Put it at the top, before the first table."
      : `Did you mean ${closest(key, known)}? ${SEE_DOCS}`;
    return formulaError(source, { path: [...unknown.path, key], needle: key }, `unknown key ${key}`, hint);
  }
  const { path = [], message = "" } = issues[0] ?? {};
  const key = String(path.findLast((part) => typeof part === "string"));
  return formulaError(source, { path, needle: key }, `${key} ${message.replace(/^(?=[A-Z])/, "is wrong. ")}`, SEE_DOCS);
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
  const sound = new Set<string>();
  const visit = (id: string, trail: readonly string[]): void => {
    if (sound.has(id)) return;
    const at = steps.findIndex((step) => step.id === id);
    for (const need of needsOf(steps, at)) {
      const way = [...trail, id];
      if (!way.includes(need)) visit(need, way);
      else {
        const cycle = [...way.slice(way.indexOf(need)), need];
        // Some step in it names a later one, and that is the line to change.
        const first = steps.findIndex((step) => cycle.includes(step.id));
        const hint = "Take one of these needs out. A step with no needs key follows the one above it.";
        throw formulaError(formula, { path: ["steps", first, "needs"] }, `a cycle: ${cycle.join(" needs ")}`, hint);
      }
    }
    sound.add(id);
  };
  for (const { id } of steps) visit(id, []);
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
  const source = { file, text: new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n") };
  const shaped = formulaSchema.safeParse(tomlOf(source), {
    error: ({ input }) => (input === undefined ? "is missing" : undefined),
  });
  if (!shaped.success) throw shapeError(source, shaped.error.issues);
  const formula = { ...shaped.data, ...source };
  for (const [at, step] of formula.steps.entries()) checkStep(formula, step, at);
  checkOrder(formula);
  checkVariables(formula);
  assertNoShellText(formula);
  return formula;
}
