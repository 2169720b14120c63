// The command line: its grammar, built from the table of commands, and its help.
import { createRequire } from "node:module";
import type { Command } from "commander";
import { groupBy } from "../model/collections.ts";
import type { CommandSpec, Flag } from "./command.ts";
import { GH } from "./commands/gh.ts";
import { commands } from "./commands/index.ts";
import { argumentsOf, examplesText, newProgram, optionOf } from "./options.ts";
import { colours, columns } from "./terminal.ts";

export const GLOBAL_FLAGS: readonly Flag[] = [
  { flags: "--json", help: "print one JSON value, for programs" },
  { flags: "-C <dir>", help: "run as if started in this folder" },
  { flags: "--agent <name>", help: "who acts (default: COSM_AGENT, else your session's or user name)" },
];

const MAIN_JOB = [
  "cosm init",
  "cosm impact Router.Dispatch",
  "cosm lease acquire Router.Dispatch --agent alice",
  'cosm edit Router.Dispatch --file new.go -m "Reject empty paths" --agent alice',
];

export const wordsOf = ({ usage }: CommandSpec): string[] => usage.split(" ").filter((word) => !/^[<[]/.test(word));

/** Those that people are told of. */
export const listedCommands = commands.filter(({ isHidden }) => !isHidden);

/** Each with a copy under each of its other names. */
export function withAliases(specs: readonly CommandSpec[]): CommandSpec[] {
  return specs.flatMap((spec) => {
    const words = wordsOf(spec);
    const rest = spec.usage.slice(words.join(" ").length);
    const others = spec.aliases?.map((alias) => ({ ...spec, usage: [...words.slice(0, -1), alias].join(" ") + rest }));
    return [spec, ...(others ?? [])];
  });
}

function overview(): string {
  const rows = columns(
    listedCommands.map((spec) => [colours.cyan(wordsOf(spec).join(" ")), spec.summary]),
    "  ",
  );
  const groups = [...groupBy(listedCommands.entries(), ([, { group }]) => group)].map(([group, entries]) =>
    [colours.bold(`${group}:`), ...entries.map(([at]) => rows[at])].join("\n"),
  );
  const flags = [...GLOBAL_FLAGS, { flags: "--version", help: "print the version" }].map((flag) => [
    flag.flags,
    flag.help,
  ]);
  return `${[
    `${colours.bold("cosm")}: source control for AI coding agents\n\n${colours.bold("Usage:")} cosm COMMAND [flags]`,
    ...groups,
    `${[colours.bold("Everywhere:"), ...columns(flags, "  ")].join("\n")}\n${examplesText(MAIN_JOB)}`,
    "More on one command: cosm COMMAND --help",
  ].join("\n\n")}\n`;
}

/**
 * Each level has the global flags, and reads only up to the next command's name. Were they the program's alone, it
 * would take `--json` out of `-m --json`.
 */
function withGlobalFlags(command: Command): Command {
  for (const flag of GLOBAL_FLAGS) command.addOption(optionOf({ ...flag, group: "Everywhere:" }));
  return command;
}

export type Run = (spec: CommandSpec, given: Record<string, unknown>) => Promise<void>;

export function buildProgram(args: readonly string[], run: Run): Command {
  const program = newProgram("cosm").enablePositionalOptions();
  if (args.includes("--version")) program.version(createRequire(import.meta.url)("#package").version, "--version");
  withGlobalFlags(program).helpInformation = overview;
  for (const spec of commands) {
    const words = wordsOf(spec);
    const [first = "", second] = words;
    const parent =
      second === undefined
        ? program
        : (program.commands.find((one) => one.name() === first) ?? withGlobalFlags(program.command(first)));
    const command = parent
      .command(spec.usage.slice(second === undefined ? 0 : first.length + 1), {
        isDefault: spec.isDefault,
        hidden: spec.isHidden,
      })
      .aliases(spec.aliases ?? [])
      .description(spec.summary);
    // Building every command's flags would be most of the time that parsing takes.
    if (!args.includes(first)) continue;
    for (const flag of spec.flags ?? []) command.addOption(optionOf(flag));
    // gh has a grammar of its own, in which `--json` takes a value. cosm's flags go before it.
    if (spec === GH) command.helpOption(false).allowUnknownOption().passThroughOptions();
    else withGlobalFlags(command).addHelpText("after", examplesText(spec.examples));
    command.action(() =>
      run(spec, { ...program.opts(), ...parent.opts(), ...command.opts(), ...argumentsOf(command) }),
    );
  }
  return program;
}
