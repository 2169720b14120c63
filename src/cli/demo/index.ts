// `cosm demo`: two agents at work in one file, shown by running the real commands on a copy of the example.
import { dirname } from "node:path";
import { CosmError } from "../../model/errors.ts";
import { shellWord } from "../../model/text.ts";
import { type Exit, runCosm, runProgram } from "../child-process.ts";
import { colours } from "../terminal.ts";
import { copyExample } from "./example.ts";
import { ALICE_READS, ending, OPENING, rejectingEmptyPaths, type Step, SUITES, type Suite } from "./story.ts";

export interface DemoResult {
  /** Where the copy is. It is kept, to try more commands in. */
  folder: string;
  steps: { command: string; status: number; output: string }[];
  tests: { name: string; state: "passed" | "skipped" }[];
}

interface Stage extends DemoResult {
  print(text: string): void;
}

function narrate(stage: Stage, text: string): void {
  stage.print(`\n${colours.bold(text)}\n`);
}

async function perform(stage: Stage, words: string[], run: () => Promise<Exit>, expected = 0): Promise<Exit> {
  const command = words.map((word) => (/^-[\w-]*$/.test(word) ? word : shellWord(word))).join(" ");
  stage.print(`${colours.dim("$")} ${colours.cyan(command)}\n`);
  const exit = await run();
  const { status, output } = exit;
  stage.print(output);
  if (status !== expected) {
    const message = `The demo stopped: ${command} ended with status ${status}, not ${expected}`;
    throw new CosmError("internal", message, `Run it again in ${stage.folder} to see why.`, { command, output });
  }
  stage.steps.push({ command, status, output });
  return exit;
}

function play(stage: Stage, { say, args, input, status }: Step): Promise<Exit> {
  if (say) narrate(stage, say);
  // The output comes through a pipe, where cosm would not colour it by itself.
  const env = { FORCE_COLOR: colours.isColorSupported ? "1" : "0" };
  return perform(stage, ["cosm", ...args], () => runCosm(args, { cwd: stage.folder, input, env }), status);
}

async function runSuite(stage: Stage, { name, programs, probe, needs, args }: Suite): Promise<"passed" | "skipped"> {
  for (const program of programs) {
    // Probed outside the copy, whose go.mod would make an old toolchain download a newer one.
    if ((await runProgram(program, probe, { cwd: dirname(stage.folder) })).status !== 0) continue;
    await perform(stage, [program, ...args], () => runProgram(program, args, { cwd: stage.folder }));
    return "passed";
  }
  stage.print(colours.yellow(`The ${name} tests were not run: ${needs} or later is not installed.\n`));
  return "skipped";
}

/** `print` is given the text as it comes, line ends included. */
export async function runDemo(options: { folder?: string; print: (text: string) => void }): Promise<DemoResult> {
  const result: DemoResult = { folder: copyExample(options.folder), steps: [], tests: [] };
  const stage = { ...result, print: options.print };
  stage.print(`Two agents, one file. They work on a copy of a campsite-booking app in ${stage.folder}\n`);
  for (const step of OPENING) await play(stage, step);
  const { stdout: source } = await play(stage, ALICE_READS);
  for (const step of ending(rejectingEmptyPaths(source))) await play(stage, step);

  narrate(stage, "The files on disk are ordinary files, so the app's own tests run on them.");
  for (const suite of SUITES) result.tests.push({ name: suite.name, state: await runSuite(stage, suite) });
  narrate(stage, "The copy is yours to try more on:");
  stage.print(`  cd ${shellWord(stage.folder)}\n  cosm why Router.Dispatch\n  cosm undo\n`);
  return result;
}
