// Codex CLI, headless. It reports tokens, and no cost.
import * as z from "zod";
import type { StepOutcome, StepRequest } from "./adapter.ts";
import { callLine, runStreaming, wordsFor } from "./other-agent.ts";
import { countedUsage } from "./usage.ts";

const item = z.object({
  type: z.string(),
  text: z.string().optional(),
  message: z.string().optional(),
  command: z.string().optional(),
  changes: z.unknown().optional(),
});
const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("item.completed"), item }),
  z.object({ type: z.literal("turn.completed"), usage: z.record(z.string(), z.unknown()) }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

function hear(event: z.infer<typeof eventSchema>, outcome: StepOutcome): string {
  if (event.type === "turn.failed") {
    outcome.answer = event.error.message;
    return `${event.error.message}\n`;
  }
  if (event.type === "turn.completed") {
    outcome.isFinished = true;
    outcome.usage = countedUsage(event.usage);
    return "";
  }
  const { type, text, message, command, changes } = event.item;
  if (type === "agent_message") outcome.answer = text ?? "";
  const said = text ?? message;
  return said === undefined ? callLine(type, command ?? changes) : `${said}\n`;
}

export function runCodex(request: StepRequest): Promise<StepOutcome> {
  const flags = [
    "exec",
    "--json",
    "--sandbox=workspace-write",
    "--skip-git-repo-check",
    "--config=approval_policy=never",
  ];
  return runStreaming(request, [...wordsFor("codex", request, flags), "-"], eventSchema, hear);
}
