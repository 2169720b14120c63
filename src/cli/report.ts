// How both programs end a command: what they print, and with which status.
import { CommanderError } from "commander";
import { asCosmError, COORDINATION_CODES, CosmError, systemCode } from "../model/errors.ts";
import type { Outcome } from "./command.ts";
import { errorColours, plain } from "./terminal.ts";

const MOST_WARNINGS = 25;

export function printOutcome({ value, text, warnings = [], status = 0 }: Outcome, asJson: boolean): void {
  process.exitCode = status;
  process.stdout.write(asJson && value !== undefined ? `${JSON.stringify(value)}\n` : text());
  const more =
    warnings.length > MOST_WARNINGS ? [`and ${warnings.length - MOST_WARNINGS} more; --json lists them all`] : [];
  for (const warning of [...warnings.slice(0, MOST_WARNINGS), ...more])
    process.stderr.write(`${errorColours.yellow("warning:")} ${plain(warning)}\n`);
}

function usageError({ message, code }: CommanderError, command: string): CosmError {
  const [problem = "", suggestion] = message.replace(/^error: /, "").split("\n");
  const help = `See: ${command} --help`;
  const text = code === "commander.help" ? "a command is missing" : problem;
  return new CosmError(
    "usage",
    text.charAt(0).toUpperCase() + text.slice(1),
    suggestion ? `${suggestion.slice(1, -1)} ${help}` : help,
  );
}

/** `command` is the one whose help is named after wrong usage, with the program's name. */
export function printFailure(cause: unknown, asJson: boolean, command: string): void {
  if (cause instanceof CommanderError && cause.exitCode === 0) return;
  const { code, message, hint, details } =
    cause instanceof CommanderError ? usageError(cause, command) : asCosmError(cause);
  process.exitCode = code === "usage" ? 2 : COORDINATION_CODES.some((one) => one === code) ? 3 : 1;
  if (process.env.COSM_DEBUG) console.error(cause);
  if (asJson) process.stdout.write(`${JSON.stringify({ error: { code, message, hint, details } })}\n`);
  else
    process.stderr.write(
      `${errorColours.red("error:")} ${plain(message)}\n${errorColours.dim("hint:")} ${plain(hint)}\n`,
    );
}

/** A reader that has seen enough, such as `head`, closes the pipe. That is no failure, and the work is done by then. */
export function allowClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (systemCode(error) !== "EPIPE") process.exitCode = 1;
    });
  }
}
