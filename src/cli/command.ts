import type * as z from "zod";
import { type Operation, parseInput, runOperation } from "../operations/operation.ts";
import { progressLine, tamed } from "./terminal.ts";

export const GROUPS = [
  "Start",
  "Read",
  "Explore",
  "Lease",
  "Change",
  "Work together",
  "History",
  "Beside git",
  "Verify",
  "With a model",
  "Agents and editors",
  "With a server",
  "Signals",
  "The fleet",
  "Look after it",
] as const;

export interface Flag {
  /** As commander writes them: `-m, --message <intent>`. */
  flags: string;
  help: string;
  type?: "number" | "list";
  env?: string;
  required?: true;
  /** Listed apart, under this heading. */
  group?: string;
}

export interface Invocation {
  /** Arguments and flags, by their names in camel case. */
  given: Record<string, unknown>;
  agent: string;
  /** Whether `--agent` or COSM_AGENT gave that name. */
  isNamed: boolean;
  cwd: string;
  json: boolean;
}

export interface Outcome {
  /** What `--json` prints. */
  value?: unknown;
  /** What people read. */
  text(): string | Uint8Array;
  /** For standard error, so that it never mixes with what a pipe reads. */
  warnings?: string[];
  status?: number;
}

export interface CommandHelp {
  /** The command's words and its arguments: `lease acquire <symbols...>`. */
  usage: string;
  group: (typeof GROUPS)[number];
  summary: string;
  /** Of two words, the first alone runs it too. */
  isDefault?: true;
  /** Other names for its last word. */
  aliases?: string[];
  /** For cosm to start, and left out of help and completion. */
  isHidden?: true;
  flags?: Flag[];
  examples: string[];
}

export interface CommandSpec extends CommandHelp {
  run(invocation: Invocation): Promise<Outcome>;
}

interface OperationCommand<Output extends z.ZodType> extends CommandHelp {
  operation(): Promise<Operation<z.ZodType, Output>>;
  /** The operation's input, where it is not simply what was given. */
  input?(invocation: Invocation): Promise<object> | object;
  render(output: z.output<Output>, given: Record<string, unknown>): string | string[];
  /** Text that is printed as it is, control characters and all, unless to a terminal. */
  verbatim?(output: z.output<Output>): string;
  warnings?(output: z.output<Output>): string[];
  status?(output: z.output<Output>): number;
  /** For an operation that tidies up when the process is asked to end. */
  signal?(): AbortSignal;
}

async function perform<Output extends z.ZodType>(
  operation: Operation<z.ZodType, Output>,
  input: object,
  { agent, cwd }: Invocation,
  signal?: AbortSignal,
): Promise<{ output: z.output<Output>; notices: string[] }> {
  // Wrong usage is told before anything is opened.
  parseInput(operation, input);
  const progress = progressLine();
  const workspace =
    operation.needs === "nothing" ? undefined : await (await import("../workspace/workspace.ts")).Workspace.open(cwd);
  try {
    const output = await runOperation(operation, input, {
      agent,
      cwd,
      workspace,
      universe: workspace?.universe,
      onProgress: progress.report,
      onActivity: progress.say,
      signal,
    });
    return { output, notices: workspace?.takeNotices().map(({ message }) => message) ?? [] };
  } finally {
    progress.clear();
    await workspace?.close();
  }
}

function messagesIn(output: unknown): string[] {
  return (output as { warnings?: { message: string }[] }).warnings?.map(({ message }) => message) ?? [];
}

/** A command that runs an operation of the table, and adds only how its answer is shown to people. */
export function operationCommand<Output extends z.ZodType>(spec: OperationCommand<Output>): CommandSpec {
  return {
    ...spec,
    run: async (invocation) => {
      const input = (await spec.input?.(invocation)) ?? invocation.given;
      const { output, notices } = await perform(await spec.operation(), input, invocation, spec.signal?.());
      const text = (): string => {
        if (spec.verbatim && !process.stdout.isTTY) return spec.verbatim(output);
        const lines = [spec.render(tamed(output), invocation.given)].flat();
        return lines.map((line) => `${line.replace(/\n$/, "")}\n`).join("");
      };
      const warnings = invocation.json
        ? notices
        : [...messagesIn(output), ...(spec.warnings?.(output) ?? []), ...notices];
      return { value: output, text, warnings, status: spec.status?.(output) };
    },
  };
}
