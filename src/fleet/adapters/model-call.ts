// A step that is one call of a model, with no tools.
import { generateText } from "ai";
import { UNKNOWN_USAGE } from "../../model/molecules/usage.ts";
import { modelFor, spendOf } from "../../providers/index.ts";
import type { StepOutcome, StepRequest } from "./adapter.ts";
import { modelNameFor } from "./local-model.ts";
import { usageOf } from "./usage.ts";

const MOST_OUTPUT_TOKENS = 8000;

export async function callModel(request: StepRequest): Promise<StepOutcome> {
  const { briefing, budget, signal, onOutput } = request;
  const model = await modelFor(modelNameFor(request), { cache: false });
  const reply = await generateText({
    model: model.language,
    prompt: briefing,
    maxOutputTokens: Math.max(1, Math.min(MOST_OUTPUT_TOKENS, budget?.tokens ?? MOST_OUTPUT_TOKENS)),
    maxRetries: 0,
    abortSignal: signal,
  });
  const { text, finishReason, usage } = reply;
  const { tokens, cost_usd } = spendOf(reply);
  onOutput(`${text}\n`);
  const isFinished = finishReason === "stop" && text.trim() !== "";
  return {
    isFinished,
    answer: isFinished ? text : `${model.id} gave no whole answer: ${text.trim() ? finishReason : "it was empty"}`,
    usage: tokens === undefined ? UNKNOWN_USAGE : usageOf(usage.inputTokens, usage.outputTokens, cost_usd),
    model: model.id,
  };
}
