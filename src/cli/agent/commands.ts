// The commands that run a model.
import { createInterface } from "node:readline";
import { continueRun, type Run, type StartOptions, startRepair, startRun } from "../../agent/index.ts";
import { CosmError } from "../../model/errors.ts";
import type { Invocation, Outcome } from "../command.ts";
import { stopSignal } from "../stop-signal.ts";
import { colours, tamed } from "../terminal.ts";
import { limitsOf } from "./limits.ts";
import { liveView } from "./live.ts";
import { asText, runLines } from "./render.ts";

interface Given extends Pick<StartOptions, "task" | "model" | "cache" | "land" | "withUnrecorded" | "traceId"> {
  on?: string[];
  file?: string;
  run?: string;
  message?: string;
}

type View = ReturnType<typeof liveView>;

function optionsOf({ given, cwd, agent }: Invocation, view: View | undefined): Given & StartOptions {
  const flags = given as unknown as Given;
  const traceId = flags.traceId || undefined;
  return {
    ...flags,
    cwd,
    agent,
    limits: limitsOf(given),
    traceId,
    subjects: flags.on,
    signal: stopSignal(),
    onEvent: view?.show,
  };
}

const RAISED_BY = new Map([
  ["step_limit", " --max-steps N"],
  ["token_budget", " --max-tokens N"],
  ["cost_budget", " --max-cost DOLLARS"],
]);

function incompleteError(run: Run): CosmError {
  const { run_id, reason, proposal, status, changes, path } = run;
  const kept = changes.length > 0 ? `Its work is in ${path}. ` : "";
  const hint =
    status === "proposed"
      ? `Review it: cosm proposal diff ${proposal}. Then cosm proposal land ${proposal}, or cosm rollback ${run_id}`
      : `${kept}Go on: cosm continue ${run_id}${RAISED_BY.get(reason?.code ?? "") ?? ""}. Or drop it: cosm rollback ${run_id}`;
  return new CosmError("incomplete", `${run_id} did not land. ${reason?.message}`, hint, { run });
}

/** Progress goes to standard error, and only on a terminal. What the user must know is told either way. */
async function watched(
  invocation: Invocation,
  begin: (options: Given & StartOptions) => Promise<Run>,
): Promise<Outcome> {
  const view = process.stderr.isTTY ? liveView(process.stderr) : undefined;
  const options = optionsOf(invocation, view);
  const onEvent: StartOptions["onEvent"] = (event) => {
    if (event.type === "notice") liveView(process.stderr).show(event);
  };
  const run = await begin({ ...options, onEvent: options.onEvent ?? onEvent }).finally(view?.endLine);
  const text = asText(runLines(tamed(run)));
  if (!run.reason) return { value: run, text: () => text };
  if (!invocation.json) process.stdout.write(text);
  throw incompleteError(run);
}

export const agent = (invocation: Invocation): Promise<Outcome> => watched(invocation, startRun);
export const fix = (invocation: Invocation): Promise<Outcome> => watched(invocation, startRepair);
export const resume = (invocation: Invocation): Promise<Outcome> => watched(invocation, continueRun);

/** A person's lines, until the input ends or they leave. Lines that come while the model works wait their turn. */
function lineReader(stop: AbortController): { next(): Promise<string | undefined>; close(): void } {
  const isTerminal = process.stdin.isTTY && process.stderr.isTTY;
  const output = isTerminal ? process.stderr : undefined;
  const reader = createInterface({ input: process.stdin, output, prompt: colours.bold("> "), signal: stop.signal });
  let isOpen = true;
  reader
    .on("SIGINT", () => stop.abort())
    .on("close", () => {
      isOpen = false;
    });
  const lines = reader[Symbol.asyncIterator]();
  const next = async (): Promise<string | undefined> => {
    if (isOpen) reader.prompt();
    const { done, value } = await lines.next();
    if (done) output?.write("\n");
    if (done || stop.signal.aborted || value.trim() === "/exit") return undefined;
    return value.trim() || next();
  };
  return { next, close: () => reader.close() };
}

/** Each change that lands is a run of its own, so that it can be rolled back alone. They share a trace. */
export async function chat(invocation: Invocation): Promise<Outcome> {
  const view = invocation.json ? undefined : liveView(process.stdout);
  const options = optionsOf(invocation, view);
  const stop = new AbortController();
  options.signal?.addEventListener("abort", () => stop.abort());
  const reader = lineReader(stop);
  const runs: Run[] = [];
  let hasLeft = false;
  const report = (run: Run): void => {
    view?.endLine();
    const why = run.reason ? [tamed(run.reason.message)] : [];
    if (view && run.status !== "answered") process.stdout.write(asText([...runLines(tamed(run)), ...why]));
  };
  const ask = async (run: Run): Promise<string | undefined> => {
    report(run);
    const words = await reader.next();
    hasLeft = words === undefined;
    return words;
  };
  try {
    while (!hasLeft && !stop.signal.aborted) {
      const task = await reader.next();
      if (task === undefined) break;
      const last = runs.at(-1);
      const after = { after: last?.run_id, traceId: last?.trace_id ?? options.traceId };
      const run = await startRun({ ...options, ...after, task, ask, signal: stop.signal });
      runs.push(run);
      if (!hasLeft) report(run);
    }
  } finally {
    reader.close();
  }
  const unfinished = runs.findLast(({ reason }) => reason);
  if (unfinished) throw incompleteError(unfinished);
  return { value: { runs }, text: () => "" };
}
