import type * as z from "zod";
import { CosmError } from "../model/errors.ts";
import type { Universe } from "../universe/universe.ts";
import type { Progress } from "../workspace/init.ts";
import type { Workspace } from "../workspace/workspace.ts";

interface Caller {
  agent: string;
  /** The folder that relative paths start from. */
  cwd: string;
  onProgress?: Progress;
  /** Told what a long operation is doing or waiting for, in a few words. */
  onActivity?(text: string): void;
  /** Asks a long operation to end. */
  signal?: AbortSignal;
}

/** What a handler is given, by what its operation needs. Without a workspace, an answer is about the trunk. */
export interface Contexts {
  nothing: Caller;
  universe: Caller & { universe: Universe; workspace?: Workspace };
  workspace: Caller & { universe: Universe; workspace: Workspace };
}

/** Something that cosm can do, declared once for every surface. Descriptions are written for a model. */
export interface Operation<
  Input extends z.ZodType = z.ZodType,
  Output extends z.ZodType = z.ZodType,
  Needs extends keyof Contexts = keyof Contexts,
> {
  name: string;
  description: string;
  needs: Needs;
  readOnly: boolean;
  input: Input;
  output: Output;
  handler(input: z.output<Input>, context: Contexts[Needs]): Promise<z.output<Output>>;
}

export function defineOperation<Input extends z.ZodType, Output extends z.ZodType, Needs extends keyof Contexts>(
  operation: Operation<Input, Output, Needs>,
): Operation<Input, Output, Needs> {
  return operation;
}

function plainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type" && issue.input === undefined) return "is missing";
  if (issue.code !== "too_small") return undefined;
  if (issue.origin !== "number") return "must not be empty";
  return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
}

export function parseInput<Input extends z.ZodType>(
  { name, input }: { name: string; input: Input },
  given: unknown,
  hint = `See: cosm ${name.replace(".", " ")} --help`,
): z.output<Input> {
  const result = input.safeParse(given, { error: plainWords });
  if (result.success) return result.data;
  const issues = result.error.issues.map(({ path, message }) => ({ path: path.join("."), message }));
  const message = issues.map(({ path, message: why }) => (path ? `${path}: ${why}` : why)).join("; ");
  throw new CosmError("usage", message, hint, { issues });
}

/** Checks the input, and runs the operation with what the caller has. */
export async function runOperation<Input extends z.ZodType, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
  input: unknown,
  context: Caller & Partial<Contexts["workspace"]>,
): Promise<z.output<Output>> {
  if (operation.needs !== "nothing" && !context[operation.needs]) {
    throw new CosmError(
      "no_universe",
      `${operation.name} needs a ${operation.needs}`,
      "Open a workspace's folder with openUniverse.",
    );
  }
  const run = (): Promise<z.output<Output>> => operation.handler(parseInput(operation, input), context);
  return context.workspace?.following(run) ?? run();
}
