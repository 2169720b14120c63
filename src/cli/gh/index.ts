// `cosm gh`: the grammar and exit statuses of GitHub's command line, over proposals.
import { Command, CommanderError } from "commander";
import { asCosmError } from "../../model/errors.ts";
import type { Invocation, Outcome } from "../command.ts";
import { plain } from "../terminal.ts";
import { type Flags, type GhCommand, lackError, linesText, type Reply, textOf, usageError } from "./command.ts";
import { readingCommands } from "./pr-reading.ts";
import { writingCommands } from "./pr-writing.ts";
import { repoCommands } from "./repo.ts";
import { Session } from "./session.ts";

const COMMANDS = [...readingCommands, ...writingCommands, ...repoCommands];
const REPOSITORY_FLAG = "-R, --repo <repository>";
const WHAT_IT_IS = "cosm's stand-in for gh. It works on cosm's proposals, and never reaches GitHub.";
const HELP_WORDS = ["--help", "-h", "help"];

const flagsOf = ({ usage, flags }: GhCommand): string[] =>
  usage.startsWith("pr") ? [...flags, REPOSITORY_FLAG] : flags;

function helpOf(commands: readonly GhCommand[]): Reply {
  const entries = commands.flatMap((one) => [
    `gh ${one.usage}`,
    `  ${one.summary}`,
    ...flagsOf(one).map((flag) => `    ${flag}`),
  ]);
  return {
    stdout: linesText([WHAT_IT_IS, "", ...entries]),
  };
}

/** Undefined when help is asked for. */
function parse(spec: GhCommand, args: readonly string[]): { flags: Flags; operands: string[] } | undefined {
  const [noun, verb, ...operands] = spec.usage.split(" ");
  const command = new Command().exitOverride().helpOption(false).showSuggestionAfterError(false);
  command.configureOutput({ outputError: () => {} }).option("-h, --help");
  for (const operand of operands) command.argument(operand);
  for (const flag of flagsOf(spec)) command.option(flag);
  // A switch of gh's may be given a value: `--draft=false`.
  const switches = command.options.filter((option) => option.isBoolean()).map(({ long }) => long);
  for (const long of switches) command.option(`--no-${long?.slice(2)}`);
  const spelled = args.map((arg) => {
    const [, name, value] = /^--([a-z-]+)=(true|false)$/.exec(arg) ?? [];
    return switches.includes(`--${name}`) ? `--${value === "false" ? "no-" : ""}${name}` : arg;
  });
  try {
    command.parse(spelled, { from: "user" });
  } catch (error) {
    if (command.opts().help) return undefined;
    if (!(error instanceof CommanderError)) throw error;
    const hint = `See: cosm gh ${noun} ${verb} --help`;
    const unknown = error.code === "commander.unknownOption" && /'([^'=]*)/.exec(error.message)?.[1];
    throw unknown
      ? lackError(`${unknown} in gh ${noun} ${verb}`, hint)
      : usageError(error.message.replace(/^error: /, ""), hint);
  }
  return command.opts().help ? undefined : { flags: command.opts(), operands: command.args };
}

/** gh takes `--repo` before the command's words too. */
function withWordsFirst(args: readonly string[]): string[] {
  const at = args.findIndex((arg, index) => index < 2 && (arg === "-R" || arg === "--repo"));
  if (at < 0) return [...args];
  const [noun = "", verb = "", ...rest] = args.toSpliced(at, 2);
  return [noun, verb, ...args.slice(at, at + 2), ...rest];
}

async function reply(args: readonly string[], { agent, cwd }: Invocation): Promise<Reply> {
  const [noun = "help", verb = "help", ...rest] = withWordsFirst(args);
  if (HELP_WORDS.includes(noun)) return helpOf(COMMANDS);
  if (noun === "--version" || noun === "version") return { stdout: `${WHAT_IT_IS}\n` };
  const family = COMMANDS.filter(({ usage }) => usage.startsWith(`${noun} `));
  if (family.length === 0) throw lackError(`gh ${noun}`);
  if (HELP_WORDS.includes(verb)) return helpOf(family);
  const spec = family.find(({ usage, alias }) => usage.split(" ")[1] === verb || alias === verb);
  if (!spec) throw lackError(`gh ${noun} ${verb}`);
  const parsed = parse(spec, rest);
  if (!parsed) return helpOf([spec]);
  const { flags, operands } = parsed;
  const session = await Session.open(agent, cwd, noun === "repo" ? operands[0] : textOf(flags.repo));
  try {
    const answer = await spec.run(session, flags, operands);
    const notices = session.workspace?.takeNotices().map(({ message }) => `! ${message}`) ?? [];
    return { ...answer, notices: [...(answer.notices ?? []), ...notices] };
  } finally {
    await session.place.close();
  }
}

/** Every failure is status 1, as gh's are: its 2 means that the user cancelled. */
export async function runGh(invocation: Invocation): Promise<Outcome> {
  const failed = (cause: unknown): Reply => {
    if (process.env.COSM_DEBUG) console.error(cause);
    const { message, hint } = asCosmError(cause);
    return { notices: [message, hint], status: 1 };
  };
  const {
    stdout = "",
    notices = [],
    status,
  } = await reply(invocation.given.args as string[], invocation).catch(failed);
  process.stderr.write(plain(linesText(notices)));
  return { text: () => (process.stdout.isTTY ? plain(Buffer.from(stdout).toString()) : stdout), status };
}
