// All that a model can do. No tool takes an override, approves gates or lands.
import * as z from "zod";
import { readingTools } from "../../operations/tools/reading-tools.ts";
import type { Tool } from "../../operations/tools/tool.ts";
import { changeText } from "../../operations/tools/words.ts";
import { renewedLeaseTool, writingTools } from "../../operations/tools/writing-tools.ts";
import { runInSandbox } from "../../verify/sandbox/index.ts";
import { filesOfRevision } from "../../verify/standpoint-files.ts";
import { takeLeases } from "../leases.ts";
import type { Sitting } from "../sitting.ts";
import { reportOf, verifyHead } from "../verdict.ts";
import { fileTools } from "./files.ts";
import { readablePath, writablePath } from "./paths.ts";
import { type AgentTool, agentTool } from "./tool.ts";

const COMMAND_SECONDS = 120;

const aim = z.object({ symbol: z.string().optional(), path: z.string().optional() });
const aims = aim.extend({ intent: z.string().optional(), edits: z.array(aim).default([]) });

/** Refuses a path that is off limits and, before a write, takes the leases on the symbols that it replaces. */
async function clear({ effect }: Tool, input: object, sitting: Sitting): Promise<void> {
  const { edits, intent, ...whole } = aims.parse(input);
  const all = [whole, ...edits];
  const symbols = all.flatMap(({ symbol }) => symbol ?? []);
  if (effect !== "writes") {
    for (const symbol of symbols) readablePath(symbol.replace(/#.*/s, "") || symbol);
    return;
  }
  for (const { path } of all) if (path !== undefined) writablePath(sitting, path);
  await takeLeases(sitting, symbols, intent);
}

function adopted(tool: Tool): AgentTool {
  return {
    ...tool,
    run: async (input, sitting) => {
      await clear(tool, input, sitting);
      return (await tool.run(input, sitting.seat)).lines;
    },
  };
}

const diff = agentTool({
  name: "diff",
  description: "Show all that you have changed so far.",
  effect: "reads",
  input: z.object({}),
  run: async (_input, { universe, run, checkpoint }) => {
    const between = { from: checkpoint.base, to: run.revision, withPatches: true };
    const changes = await universe.diff({ agent: run.agent_id, at: { branch: run.branch }, ...between });
    return changes.length === 0 ? ["Nothing."] : changes.flatMap((change) => [changeText(change), change.patch]);
  },
});

const command = agentTool({
  name: "run",
  description: `Run a shell command on a copy of the project, with no network, for up to ${COMMAND_SECONDS} seconds. Whatever it writes is thrown away.`,
  effect: "reads",
  input: z.object({ command: z.string().min(1) }),
  run: async (input, sitting) => {
    const { origin, signal } = sitting.parts;
    const { status, output, exceeded } = await runInSandbox({
      tree: await filesOfRevision(sitting.universe, await sitting.head()),
      argv: ["sh", "-c", input.command],
      dependenciesFrom: origin.location.root,
      timeoutSeconds: COMMAND_SECONDS,
      signal,
    });
    return [exceeded ? `Killed at the limit ${exceeded}.` : `Exit status ${status}.`, output];
  },
});

const verify = agentTool({
  name: "verify",
  description: "Run the project's gates on your work as it is now.",
  effect: "reads",
  input: z.object({}),
  run: async (_input, sitting) => [reportOf(await verifyHead(sitting))],
});

export const giveUp = agentTool({
  name: "give_up",
  description: "Stop without landing, because the task cannot be done. Your work is kept for a person.",
  effect: "reads",
  input: z.object({ why: z.string().min(1) }),
  run: async ({ why }) => [why],
});

/** Nothing is ever unrecorded here, and the leases are kept until the run ends. */
const UNNEEDED = ["commit", "release", "status"];
const operationTools = [...readingTools, renewedLeaseTool, ...writingTools];

export const agentTools: readonly AgentTool[] = [
  ...operationTools.filter(({ name }) => !UNNEEDED.includes(name)).map(adopted),
  ...fileTools,
  diff,
  command,
  verify,
  giveUp,
];
