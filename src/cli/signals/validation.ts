// `cosm signal`: the schema, and files that are checked against it.
import { CosmError } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import { signalJsonSchema } from "../../signals/schema.ts";
import { isSignalType, SIGNAL_TYPES } from "../../signals/types.ts";
import { type Problem, validateSignals } from "../../signals/validate.ts";
import type { Invocation, Outcome } from "../command.ts";
import { readText } from "../read-input.ts";
import { colours, plain } from "../terminal.ts";

const MOST_SHOWN = 50;

export function showSchema({ given }: Invocation): Outcome {
  const type = given.type === undefined ? undefined : String(given.type).toUpperCase();
  if (type !== undefined && !isSignalType(type))
    throw new CosmError("usage", `${given.type} is no type of Signal`, `Give one of: ${SIGNAL_TYPES.join(", ")}`);
  const value = signalJsonSchema(type);
  return { value, text: () => `${JSON.stringify(value, null, 2)}\n` };
}

function linesOf(name: string, label: string, problems: Problem[]): string[] {
  const shown = problems
    .slice(0, MOST_SHOWN)
    .map(({ line, field, message }) => `${plain(name)}:${line}: ${label}: ${plain(field || "this")} ${message}`);
  const more = problems.length - shown.length;
  return more > 0 ? [...shown, `and ${more} more; --json lists them all`] : shown;
}

export async function validateFile({ given, cwd }: Invocation): Promise<Outcome> {
  const name = given.file === "-" ? "standard input" : String(given.file);
  const found = validateSignals((await readText(given.file, cwd)) ?? "");
  const { signals, errors, warnings } = found;
  if (signals === 0)
    throw new CosmError("invalid", `There are no Signals in ${name}`, "Give one, an array of them, or JSON lines.");
  const valid = found.valid && !(given.strict && warnings.length > 0);
  const lines = [
    ...linesOf(name, colours.red("error"), errors),
    ...linesOf(name, colours.yellow("warning"), warnings),
    `${plural(signals, "Signal")}: ${plural(errors.length, "error")}, ${plural(warnings.length, "warning")}`,
  ];
  return { value: { ...found, valid }, text: () => `${lines.join("\n")}\n`, status: valid ? 0 : 1 };
}
