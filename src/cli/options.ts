// The parts of a command line that both programs build alike.
import { Command, InvalidArgumentError, Option } from "commander";
import type { Flag } from "./command.ts";
import { colours } from "./terminal.ts";

function toNumber(text: string): number | undefined {
  if (text === "") return undefined;
  if (/^\s*-?(\d+\.?\d*|\.\d+)(e-?\d+)?\s*$/i.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a number, such as 30 or 0.5.");
}

export function optionOf({ flags, help, type, env, required, group }: Flag): Option {
  const option = new Option(flags, required ? `${help} (required)` : help).makeOptionMandatory(required === true);
  if (type === "number") option.argParser(toNumber);
  if (type === "list") option.argParser((value, earlier: string[] = []) => [...earlier, value]);
  if (env) option.env(env);
  return group ? option.helpGroup(group) : option;
}

export const examplesText = (examples: readonly string[]): string =>
  `\n${colours.bold("Examples:")}\n${examples.map((line) => `  ${line}`).join("\n")}`;

/** It throws where commander would print an error and exit. */
export function newProgram(name: string): Command {
  return new Command(name)
    .exitOverride()
    .configureOutput({ outputError: () => {}, getOutHasColors: () => colours.isColorSupported })
    .configureHelp({ styleTitle: colours.bold, styleOptionTerm: colours.cyan, styleSubcommandTerm: colours.cyan });
}

export function argumentsOf(command: Command): Record<string, unknown> {
  return Object.fromEntries(command.registeredArguments.map((one, at) => [one.name(), command.processedArgs[at]]));
}
