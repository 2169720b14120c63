import * as z from "zod";
import { brief } from "../model/text.ts";
import { intentInput } from "../operations/common.ts";
import { parseInput } from "../operations/operation.ts";
import { type Observation, observe } from "../workspace/observe.ts";
import { CAN_WATCH } from "../workspace/survey.ts";
import { WarmWorkspace } from "../workspace/warm.ts";
import type { Invocation } from "./command.ts";
import { changeLines } from "./render/changes.ts";
import { stopSignal } from "./stop-signal.ts";
import { colours, tamed } from "./terminal.ts";

const MOST_LISTED = 10;

const input = z
  .object({
    record: z.boolean().optional(),
    message: intentInput.optional(),
    settle: z.number().nonnegative().default(2),
  })
  .refine(({ record, message }) => record || message === undefined, "-m needs --record");

function linesOf(seen: Observation): string[] {
  switch (seen.event) {
    case "watching":
      return [`Watching ${seen.branch} at ${colours.yellow(brief(seen.revision))}. Ctrl-C ends it.`];
    case "followed":
      return [`Now on ${seen.branch} at ${colours.yellow(brief(seen.revision))}`];
    case "changed":
      return seen.changes.length > 0
        ? ["Unrecorded:", ...changeLines(seen.changes, MOST_LISTED)]
        : ["Nothing is unrecorded."];
    case "recorded":
      return [`Recorded ${colours.yellow(brief(seen.revision))}`, ...changeLines(seen.changes, MOST_LISTED)];
    case "warning":
      return [`${colours.yellow("warning:")} ${seen.message}`, ...(seen.hint ? [`  ${seen.hint}`] : [])];
  }
}

export async function watch({ given, agent, cwd, json }: Invocation): Promise<void> {
  const { record, message, settle } = parseInput({ name: "watch", input }, given);
  const signal = stopSignal();
  const warm = new WarmWorkspace(cwd);
  const recording = record ? { intent: message, stillMs: settle * 1000 } : undefined;
  // Without the system's events, each look is at every file.
  const options = { agent, recording, signal, intervalMs: CAN_WATCH ? 250 : 1000 };
  try {
    for await (const seen of observe(warm, options)) {
      const time = new Date();
      const text = json
        ? JSON.stringify({ ...seen, time })
        : `${colours.dim(time.toTimeString().slice(0, 8))} ${linesOf(tamed(seen)).join("\n")}`;
      process.stdout.write(`${text}\n`);
    }
  } finally {
    await warm.close();
  }
}
