#!/usr/bin/env node
import { createRequire } from "node:module";
import { argumentsOf, examplesText, newProgram, optionOf } from "./options.ts";
import { allowClosedPipes, printFailure, printOutcome } from "./report.ts";
import { administrationCommands } from "./topocosm/administration.ts";
import { copyCommand } from "./topocosm/copy.ts";
import { serveCommand } from "./topocosm/serve.ts";

const args = process.argv.slice(2);
const commands = [serveCommand, ...administrationCommands, copyCommand];
const program = newProgram("topocosm")
  .description("The server that agents on many machines share")
  .version(createRequire(import.meta.url)("#package").version, "--version", "print the version")
  .option("--json", "print one JSON value, for programs")
  .configureHelp({ showGlobalOptions: true })
  .addHelpText("after", examplesText(commands.flatMap(({ examples }) => examples[0] ?? [])));

for (const { group, usage, summary, flags, examples, run } of commands) {
  const parent = group
    ? (program.commands.find((one) => one.name() === group.name) ?? program.command(group.name).summary(group.summary))
    : program;
  const command = parent.command(usage).description(summary).addHelpText("after", examplesText(examples));
  for (const flag of flags) command.addOption(optionOf(flag));
  command.action(async () => {
    const given: Record<string, unknown> = { ...command.optsWithGlobals(), ...argumentsOf(command) };
    printOutcome(await run(given), given.json === true);
  });
}

function commandNamed(): string {
  const first = program.commands.find((one) => args.includes(one.name()));
  const second = first?.commands.find((one) => args.includes(one.name()));
  return [program, first, second].flatMap((one) => one?.name() ?? []).join(" ");
}

allowClosedPipes();
await program
  .parseAsync(args.length > 0 ? args : ["--help"], { from: "user" })
  .catch((cause) => printFailure(cause, args.includes("--json"), commandNamed()));
