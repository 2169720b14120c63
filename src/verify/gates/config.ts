// The file in which a project sets its own gates.
import ignore from "ignore";
import { parse, TomlError } from "smol-toml";
import * as z from "zod";
import { CosmError } from "../../model/errors.ts";
import { isWithin } from "../../model/files.ts";
import type { Limits } from "../sandbox/job.ts";
import type { Gate } from "./gate.ts";
import { joined } from "./project.ts";

export const CONFIG_FILE = "cosm-gates.toml";

const amount = z.number().int().positive().optional();
const patterns = z.array(z.string());
const word = z.string().regex(/^[^\0]*$/, "expected text with no null character");
const common = {
  timeout_seconds: amount,
  memory_megabytes: amount,
  output_megabytes: amount,
  processes: amount,
  image: z
    .string()
    .regex(/^\w[\w./:@-]*$/, "expected an image's name, such as node:22")
    .optional(),
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), word).optional(),
};
const gateSchema = z.strictObject({
  ...common,
  name: z.string().min(1),
  run: z.union([word.trim().min(1), z.array(word).min(1)], "expected a shell's text, or a list of words"),
  folder: z
    .string()
    .transform((folder) => joined("", folder))
    .refine((folder) => !/^(\/|\.\.(\/|$))/.test(folder), "expected a folder within the project")
    .default(""),
  covers: patterns.optional(),
});
const configSchema = z.strictObject({
  ...common,
  gate: z.array(gateSchema).default([]),
  discover: z.boolean().optional(),
  protect: patterns.default([]),
  exempt: patterns.default([]),
  show: patterns.default([]),
});

type Common = z.infer<z.ZodObject<typeof common>>;
export type Config = z.infer<typeof configSchema>;

function configError(line: number, message: string): CosmError {
  const hint = `Correct it. A gate is a [[gate]] table with name = "test" and run = "make test"; docs/gates.md has the other keys.`;
  return new CosmError("invalid", `${CONFIG_FILE}:${line}: ${message}`, hint, { path: CONFIG_FILE, line });
}

/** The line of a key, or else of its table. The parser keeps no positions. */
function lineOf(text: string, path: readonly PropertyKey[]): number {
  const lines = text.split("\n");
  const [first, index, inner] = path;
  const tables = lines.flatMap((line, at) => (/^\s*\[\[\s*gate\s*\]\]/.test(line) ? [at] : []));
  const isInGate = first === "gate" && typeof index === "number";
  const [from = 0, to = lines.length] = isInGate ? tables.slice(index) : [];
  const keyOn = (line: string): string | undefined => /^\s*\[*["']?(?:gate\.)?([\w-]+)/.exec(line)?.[1];
  const found = lines.slice(from, to).findIndex((line) => keyOn(line) === (isInGate ? inner : first));
  return from + Math.max(found, 0) + 1;
}

export function readConfig(text: string): Config {
  try {
    return configSchema.parse(parse(text));
  } catch (error) {
    if (error instanceof TomlError) throw configError(error.line, error.message.split("\n")[0] ?? "");
    if (!(error instanceof z.ZodError)) throw error;
    // A misspelt key explains a missing one.
    const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
    const path = [...(issue?.path ?? []), ...(issue?.code === "unrecognized_keys" ? issue.keys : [])];
    throw configError(
      lineOf(text, path),
      `${String(path.findLast((key) => typeof key === "string"))}: ${issue?.message}`,
    );
  }
}

/** Patterns are as in .gitignore. */
export function matcherOf(list: readonly string[]): (path: string) => boolean {
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(list);
  return (path) => rules.ignores(path);
}

export function settingsOf(values: Common): Pick<Gate, "limits" | "image" | "variables"> {
  const limits: Partial<Limits> = {
    timeoutSeconds: values.timeout_seconds,
    memoryMegabytes: values.memory_megabytes,
    outputMegabytes: values.output_megabytes,
    processes: values.processes,
  };
  const given = Object.entries(limits).filter(([, value]) => value !== undefined);
  return { limits: Object.fromEntries(given), image: values.image, variables: values.env };
}

export function configuredGates({ gate: gates, ...defaults }: Config): Gate[] {
  return gates.map(({ name, run, folder, covers, ...own }) => ({
    ...settingsOf({ ...defaults, ...own, env: { ...defaults.env, ...own.env } }),
    name,
    // With -e, a failure on any line of the text fails the gate.
    argv: typeof run === "string" ? ["sh", "-ec", run] : run,
    folder,
    covers: covers ? matcherOf(covers) : (path) => isWithin(path, folder),
  }));
}
