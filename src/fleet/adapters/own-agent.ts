// cosm's own agent, at work in the worker's workspace.
import { type RunEvent, workInPlace } from "../../agent/index.ts";
import { UNKNOWN_USAGE } from "../../model/molecules/usage.ts";
import type { StepOutcome, StepRequest } from "./adapter.ts";
import { LOCAL_MODEL, LOCAL_MODEL_HINT, modelNameFor } from "./local-model.ts";
import { usageOf } from "./usage.ts";

function textOf(event: RunEvent): string {
  switch (event.type) {
    case "text":
      return event.text;
    case "reply":
      return event.text ? "\n" : "";
    case "call":
      return `> ${event.tool} ${event.subject}${event.ok ? "" : `: ${event.summary}`}\n`;
    case "activity":
    case "notice":
      return `${event.text}\n`;
    default:
      return "";
  }
}

export async function runOwnAgent(request: StepRequest): Promise<StepOutcome> {
  const { briefing, gist, cwd, scratch, agent, traceId, budget, env, signal, onOutput } = request;
  const { status, reason, answer, usage, model } = await workInPlace({
    task: briefing,
    gist: gist?.title,
    subjects: gist?.symbols,
    cwd,
    journalIn: scratch,
    agent,
    runId: env.COSM_RUN_ID,
    traceId,
    model: modelNameFor(request),
    limits: budget,
    signal,
    onEvent: (event) => onOutput(textOf(event)),
  });
  signal.throwIfAborted();
  const { tokens, output_tokens = 0, cost_usd, estimated } = usage;
  const isUnheard = reason !== undefined && tokens === 0 && model === LOCAL_MODEL;
  return {
    isFinished: status === "answered",
    answer: isUnheard ? `${reason.message} ${LOCAL_MODEL_HINT}` : (reason?.message ?? answer),
    usage: estimated ? UNKNOWN_USAGE : usageOf(tokens - output_tokens, output_tokens, cost_usd),
    model,
  };
}
