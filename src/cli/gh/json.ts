// gh's `--json FIELDS` and `--jq`.
import { spawnSync } from "node:child_process";
import { systemCode } from "../../model/errors.ts";
import { type Flags, lackError, type Reply, textOf, usageError } from "./command.ts";

export const JSON_FLAGS = ["--json [fields]", "-q, --jq <expression>"];

/** Only the fields that are asked for are worked out. */
export type Fields<Subject> = Record<string, (subject: Subject) => unknown>;

/** Undefined when no JSON is asked for. A list of subjects gives an array. */
export async function jsonReply<Subject>(
  { json, jq }: Flags,
  fields: Fields<Subject>,
  subjects: Subject | Subject[],
): Promise<Reply | undefined> {
  if (json === undefined) {
    if (jq !== undefined) throw usageError("--jq needs --json", "For example: --json number --jq .number");
    return undefined;
  }
  const known = `The fields are:\n  ${Object.keys(fields).sort().join("\n  ")}`;
  const names = (textOf(json) ?? "")
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean)
    .sort();
  if (names.length === 0) throw usageError("--json needs one or more fields, with commas between", known);
  const unknown = names.find((name) => !Object.hasOwn(fields, name));
  if (unknown) throw lackError(`the JSON field ${JSON.stringify(unknown)}`, known);
  const objects: Record<string, unknown>[] = [];
  for (const subject of Array.isArray(subjects) ? subjects : [subjects]) {
    const object: Record<string, unknown> = {};
    for (const name of names) object[name] = (await fields[name]?.(subject)) ?? null;
    objects.push(object);
  }
  const text = `${JSON.stringify(Array.isArray(subjects) ? objects : objects[0])}\n`;
  return { stdout: typeof jq === "string" ? filtered(text, jq) : text };
}

/** gh prints strings bare, null as an empty line, and the rest compactly. */
function filtered(input: string, expression: string): string {
  const program = `(${expression}\n) | if . == null then "" else . end`;
  const options = { input, encoding: "utf8", maxBuffer: 1 << 30 } as const;
  const { error, status, stdout, stderr } = spawnSync("jq", ["--raw-output", "--compact-output", program], options);
  if (systemCode(error) === "ENOENT")
    throw lackError("--jq without the jq program", "Install jq, or leave --jq out and read the JSON.");
  if (status !== 0) throw usageError(stderr?.trim() || String(error), "Check the expression.");
  return stdout;
}
