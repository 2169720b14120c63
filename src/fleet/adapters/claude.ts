// Claude Code, headless.
import * as z from "zod";
import { UNKNOWN_USAGE } from "../../model/molecules/usage.ts";
import type { StepOutcome, StepRequest } from "./adapter.ts";
import { callLine, runStreaming, wordsFor } from "./other-agent.ts";
import { usageOf } from "./usage.ts";

const count = z.number().default(0);
const block = z.object({ text: z.string().optional(), name: z.string().optional(), input: z.unknown().optional() });
const modelUsage = z.object({
  inputTokens: count,
  outputTokens: count,
  cacheReadInputTokens: count,
  cacheCreationInputTokens: count,
});
const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("system"), model: z.string() }),
  z.object({ type: z.literal("assistant"), message: z.object({ content: z.array(block) }) }),
  z.object({
    type: z.literal("result"),
    subtype: z.string(),
    is_error: z.boolean(),
    result: z.string().optional(),
    total_cost_usd: z.number().optional(),
    // Unlike `usage`, it counts sub-agents too.
    modelUsage: z.record(z.string(), modelUsage).optional(),
  }),
]);

function hear(event: z.infer<typeof eventSchema>, outcome: StepOutcome): string {
  if (event.type === "assistant")
    return event.message.content
      .map(({ text, name, input }) => (name ? callLine(name, input) : text ? `${text}\n` : ""))
      .join("");
  if (event.type === "system") {
    outcome.model = event.model;
    return "";
  }
  const used = Object.values(event.modelUsage ?? {});
  const input = used.reduce(
    (sum, one) => sum + one.inputTokens + one.cacheReadInputTokens + one.cacheCreationInputTokens,
    0,
  );
  const output = used.reduce((sum, one) => sum + one.outputTokens, 0);
  outcome.usage = event.modelUsage ? usageOf(input, output, event.total_cost_usd) : UNKNOWN_USAGE;
  outcome.isFinished = !event.is_error && event.subtype === "success";
  outcome.answer = event.result ?? event.subtype;
  return "";
}

export function runClaude(request: StepRequest): Promise<StepOutcome> {
  const dollars = request.budget?.cost_usd;
  const words = wordsFor("claude", request, [
    ...["--print", "--output-format=stream-json", "--verbose", "--permission-mode=acceptEdits"],
    ...(dollars === undefined ? [] : [`--max-budget-usd=${dollars}`]),
  ]);
  return runStreaming(request, words, eventSchema, hear);
}
