// `cosm brain`: starting a project, and hosting one.
import { once } from "node:events";
import { relative, resolve } from "node:path";
import type { ReadyMessage } from "../../brain/project/child.ts";
import { linkTypes } from "../../brain/project/library.ts";
import { type Brain, openBrain } from "../../brain/project/run.ts";
import { initProject } from "../../brain/project/starter.ts";
import { CosmError } from "../../model/errors.ts";
import { useOptimiser } from "../../model/optimiser.ts";
import { shellWord } from "../../model/text.ts";
import { objectIn } from "../../signals/receptors/receptor.ts";
import type { Invocation, Outcome } from "../command.ts";
import { busOf } from "../commands/bus-flags.ts";
import { printOutcome } from "../report.ts";
import { stopSignal } from "../stop-signal.ts";
import { columns, plain } from "../terminal.ts";
import { troublePrinter } from "./trouble.ts";

/** How long a project's own timers and sockets may keep the process after its participants have closed. */
const LINGER_MS = 1000;

export const projectFolder = ({ cwd, given }: Invocation): string => resolve(cwd, String(given.dir ?? "."));

export function initBrain(invocation: Invocation): Outcome {
  const root = projectFolder(invocation);
  const { written, kept } = initProject(root);
  const way = relative(process.cwd(), root);
  const dir = way && ` ${shellWord(way)}`;
  const next = [
    [`cosm brain run${dir}`, "host it, and type a name"],
    [`cosm brain run${dir} --once wait`, "or send one task: wait, subscribe or send"],
    [`cosm genesis${dir} --open`, "change it on a canvas"],
  ];
  const done = written.length > 0 ? [`Wrote in ${root}:`, ...written.map((path) => `  ${path}`)] : ["Wrote nothing."];
  return {
    value: { root, written, kept },
    text: () => plain(`${[...done, "", "Next:", ...columns(next, "  ")].join("\n")}\n`),
    warnings: kept.map((path) => `${path} is there already, and was left as it is`),
  };
}

function hosting({ url, namespace, hasOwnBroker, participants }: Brain): Outcome {
  const bus = `${url}${hasOwnBroker ? " (a broker in this process)" : ""}, namespace ${namespace}`;
  const hosted = participants.map(({ role, id }) => ({ role, id }));
  const rows = hosted.map(({ role, id }) => [role, id]);
  const ending = process.send ? [] : ["Stop it with Ctrl-C."];
  return {
    value: { url, namespace, has_own_broker: hasOwnBroker, participants: hosted },
    text: () => plain(`${[`Hosting on ${bus}:`, ...columns(rows, "  "), ...ending].join("\n")}\n`),
  };
}

async function hostUntilStopped(brain: Brain, json: boolean): Promise<void> {
  const stopped = once(stopSignal(), "abort");
  printOutcome(hosting(brain), json);
  await brain.startReceptors();
  process.send?.({ brainUrl: brain.url } satisfies ReadyMessage);
  // On a bus in memory, nothing else may be keeping the process.
  const keeper = setInterval(() => {}, 60_000);
  await stopped;
  clearInterval(keeper);
}

/** Genesis may be killed with no chance to stop what it runs. */
function endWithParent(): void {
  const end = (): void => void process.kill(process.pid, "SIGTERM");
  if (process.send && !process.connected) end();
  process.once("disconnect", end).channel?.unref();
}

export async function runBrain(invocation: Invocation): Promise<Outcome> {
  const { given, cwd, json } = invocation;
  if (given.input !== undefined && given.once === undefined)
    throw new CosmError("usage", "--input is for a script", "Name one too, such as --once wait.");
  const input = objectIn(String(given.input ?? "{}"));
  const root = projectFolder(invocation);
  useOptimiser();
  endWithParent();
  process.chdir(cwd);
  linkTypes(root);
  let brain: Brain | undefined;
  try {
    brain = await openBrain(root, { ...busOf(given), onTrouble: troublePrinter() });
    await (given.once === undefined ? hostUntilStopped(brain, json) : brain.runOnce(String(given.once), input));
  } finally {
    await brain?.close();
    setTimeout(() => process.stdout.write("", () => process.exit()), LINGER_MS).unref();
  }
  return { text: () => "" };
}
