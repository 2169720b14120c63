import * as z from "zod";
import { type Batch, hasFailed, propagate, watchContracts } from "../agent/propagate/index.ts";
import type { RunEvent } from "../agent/record.ts";
import type { CosmError } from "../model/errors.ts";
import { parseInput } from "../operations/operation.ts";
import { limitsOf } from "./agent/limits.ts";
import type { Invocation, Outcome } from "./command.ts";
import { stopSignal } from "./stop-signal.ts";
import { colours, errorColours, plain, progressLine, tamed } from "./terminal.ts";

const input = z
  .object({
    from: z.string().min(1),
    model: z.string().min(1),
    dryRun: z.boolean(),
    auto: z.boolean(),
    watch: z.boolean(),
    cache: z.boolean(),
  })
  .partial();

function verdictOf({ outcome, state, reason, proposal, run_id }: Batch): string[] {
  const verdicts: Record<Batch["outcome"], string | false> = {
    planned: false,
    proposed: `Proposed as #${proposal} (${state})`,
    landed: colours.green(`Landed (${state})`),
    unchanged: "Nothing needed changing, and the gates pass",
    discarded: colours.red("Not verified, so it is dropped"),
    incomplete: colours.red("Incomplete"),
  };
  const verdict = verdicts[outcome];
  return verdict ? [`${verdict}${reason ? `: ${reason}` : ""}${run_id ? colours.dim(` (${run_id})`) : ""}`] : [];
}

function batchText(batch: Batch): string {
  const { universe, contracts, dependants } = batch;
  const lines = [
    ...contracts.map(({ address, change }) => `${address} ${change}`),
    colours.bold(`In ${universe}, in this order:`),
    ...dependants.map((address, at) => `  ${at + 1}. ${address}`),
    ...verdictOf(batch),
  ];
  return `${lines.join("\n")}\n\n`;
}

export async function runPropagate({ given, agent, cwd, json }: Invocation): Promise<Outcome> {
  const { watch, ...flags } = parseInput({ name: "propagate", input }, given);
  const progress = progressLine();
  const options = {
    ...flags,
    agent,
    cwd,
    limits: limitsOf(given),
    signal: stopSignal(),
    onEvent: (event: RunEvent): void => {
      if (event.type === "call") progress.say(`${event.tool} ${event.subject}`);
      if (event.type === "activity") progress.say(event.text);
    },
    onBatch: (batch: Batch): void => {
      progress.clear();
      if (!json || watch) process.stdout.write(json ? `${JSON.stringify(batch)}\n` : batchText(tamed(batch)));
    },
  };
  if (watch) {
    const onError = ({ message }: CosmError): void =>
      void process.stderr.write(`${errorColours.yellow("warning:")} ${plain(message)}\n`);
    await watchContracts({ ...options, onError });
    return { text: () => "" };
  }
  const value = await propagate(options).finally(progress.clear);
  const { batches } = value;
  const closing =
    batches.length === 0
      ? "No dependant is left to follow a changed contract.\n"
      : flags.dryRun
        ? "Dry run: nothing was changed.\n"
        : "";
  return { value, text: () => closing, status: batches.some(hasFailed) || options.signal.aborted ? 1 : 0 };
}
