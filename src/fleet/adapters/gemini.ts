// Gemini CLI, headless. It reports tokens, and no cost.
import * as z from "zod";
import type { StepOutcome, StepRequest } from "./adapter.ts";
import { callLine, runStreaming, wordsFor } from "./other-agent.ts";
import { countedUsage } from "./usage.ts";

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
  z.object({ type: z.literal("tool_use"), tool_name: z.string(), parameters: z.unknown() }),
  z.object({
    type: z.literal("result"),
    status: z.string(),
    error: z.object({ message: z.string() }).optional(),
    stats: z.record(z.string(), z.unknown()).default({}),
  }),
]);

function hear(event: z.infer<typeof eventSchema>, outcome: StepOutcome): string {
  if (event.type === "message") {
    outcome.answer += event.content;
    return event.content;
  }
  if (event.type === "tool_use") {
    const said = outcome.answer;
    // The answer is what it says after its last call.
    outcome.answer = "";
    return `${said ? "\n" : ""}${callLine(event.tool_name, event.parameters)}`;
  }
  outcome.isFinished = event.status === "success";
  outcome.answer = event.error?.message ?? outcome.answer;
  outcome.usage = countedUsage(event.stats);
  return "\n";
}

export function runGemini(request: StepRequest): Promise<StepOutcome> {
  // Each worker's folder is new, and in one that is not trusted it edits nothing.
  const flags = ["--output-format=stream-json", "--approval-mode=auto_edit", "--skip-trust"];
  const words = wordsFor("gemini", request, [...flags, "--prompt=Do the step above."]);
  return runStreaming(request, words, eventSchema, hear);
}
