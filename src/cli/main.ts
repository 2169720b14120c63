import { resolve } from "node:path";
import { CommanderError } from "commander";
import { asCosmError, COORDINATION_CODES, CosmError, systemCode } from "../model/errors.ts";
import { agentName } from "../operations/agent-name.ts";
import { commands } from "./commands/index.ts";
import { buildProgram, type Run, wordsOf } from "./program.ts";
import { errorColours, plain } from "./terminal.ts";

const args = process.argv.slice(2);
const MOST_WARNINGS = 25;
/** Until the arguments are parsed, a guess; it decides how wrong usage is reported. */
let wantsJson = args.includes("--json");

const run: Run = async (spec, { json, C: folder = ".", agent, ...given }) => {
  wantsJson = json === true;
  const invocation = {
    given,
    agent: agentName(agent as string | undefined),
    isNamed: agent !== undefined || Boolean(process.env.COSM_AGENT),
    cwd: resolve(String(folder)),
    json: wantsJson,
  };
  const { value, text, warnings = [], status = 0 } = await spec.run(invocation);
  process.exitCode = status;
  process.stdout.write(wantsJson && value !== undefined ? `${JSON.stringify(value)}\n` : text());
  const more =
    warnings.length > MOST_WARNINGS ? [`and ${warnings.length - MOST_WARNINGS} more; --json lists them all`] : [];
  for (const warning of [...warnings.slice(0, MOST_WARNINGS), ...more])
    process.stderr.write(`${errorColours.yellow("warning:")} ${plain(warning)}\n`);
};

function usageError({ message, code }: CommanderError): CosmError {
  const [problem = "", suggestion] = message.replace(/^error: /, "").split("\n");
  const named = commands
    .map(wordsOf)
    .find((words) => args.includes(words[0] ?? "") && words.every((word) => args.includes(word)));
  const help = `See: cosm ${named ? `${named.join(" ")} ` : ""}--help`;
  const text = code === "commander.help" ? "a command is missing" : problem;
  return new CosmError(
    "usage",
    text.charAt(0).toUpperCase() + text.slice(1),
    suggestion ? `${suggestion.slice(1, -1)} ${help}` : help,
  );
}

function fail(cause: unknown): void {
  if (cause instanceof CommanderError && cause.exitCode === 0) return;
  const { code, message, hint, details } = cause instanceof CommanderError ? usageError(cause) : asCosmError(cause);
  process.exitCode = code === "usage" ? 2 : COORDINATION_CODES.some((one) => one === code) ? 3 : 1;
  if (process.env.COSM_DEBUG) console.error(cause);
  if (wantsJson) process.stdout.write(`${JSON.stringify({ error: { code, message, hint, details } })}\n`);
  else
    process.stderr.write(
      `${errorColours.red("error:")} ${plain(message)}\n${errorColours.dim("hint:")} ${plain(hint)}\n`,
    );
}

// A reader that has seen enough, such as `head`, closes the pipe. That is no failure, and the work is done by then.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (systemCode(error) !== "EPIPE") process.exitCode = 1;
  });
}

void buildProgram(args, run)
  .parseAsync(args.length > 0 ? args : ["--help"], { from: "user" })
  .catch(fail);
