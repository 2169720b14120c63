// What a formula's TOML may hold.
import * as z from "zod";

const WORDS = 'must be a list of words, such as ["make", "test"]: no shell reads it';
const command = z.array(z.string(), WORDS).min(1, "must name a program");
const gates = z.array(command, 'must be a list of commands, such as [["make", "test"]]').default([]);
export const names = z.array(z.string()).default([]);
export const scalar = z
  .union([z.string(), z.number(), z.boolean()], "must be text, a number or a boolean")
  .transform(String);

export const nameSchema = z.string().regex(/^[A-Za-z0-9][\w-]{0,39}$/, "must be up to 40 letters, digits, - and _");
const variableName = z.string().regex(/^[A-Za-z]\w*$/);
const badName = {
  error: ({ code }: { code: string }): string =>
    code === "invalid_key" ? "must be named with letters, digits and _" : "must be a table",
};

/** `name = "text"` is short for a table with only a default. */
const variableSchema = z.preprocess(
  (value) => (typeof value === "object" ? value : { default: value }),
  z.strictObject({ default: scalar.optional(), description: z.string().default("") }),
);

export const formulaStepSchema = z.strictObject({
  id: nameSchema,
  title: z.string().optional(),
  needs: z.array(z.string()).optional(),
  kind: z.enum(["command", "agent", "model"]).optional(),
  command: command.optional(),
  prompt: z.string().optional(),
  adapter: z.string().optional(),
  model: z.string().optional(),
  env: z.record(variableName, scalar, badName).optional(),
  output: z.string().optional(),
  gates,
  timeout_seconds: z.number().positive().max(1_000_000).optional(),
  attempts: z.number().int().positive().max(100).optional(),
});
export type FormulaStep = z.infer<typeof formulaStepSchema>;

export const formulaSchema = z.strictObject({
  name: nameSchema,
  description: z.string().default(""),
  title: z.string().optional(),
  role: nameSchema.default("worker"),
  variables: z.record(variableName, variableSchema, badName).default({}),
  steps: z.array(formulaStepSchema).min(1, "must have a step"),
  gates,
  symbols: names,
  egress: z.enum(["allow", "deny"]).default("allow"),
  adapter: z.string().optional(),
  model: z.string().optional(),
});
export type FormulaData = z.infer<typeof formulaSchema>;
