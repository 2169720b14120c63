// Carrying out a tool call, once.
import type { ToolCallPart } from "ai";
import { asCosmError, CosmError } from "../model/errors.ts";
import { brief, clipped } from "../model/text.ts";
import { parseInput } from "../operations/operation.ts";
import { refusalText } from "../operations/tools/words.ts";
import { bounded, pendingCalls, resultMessage } from "./conversation.ts";
import { type Ending, incomplete, type Sitting } from "./sitting.ts";
import { agentTools, giveUp } from "./tools/index.ts";
import type { AgentTool } from "./tools/tool.ts";

const MOST_RESULT_CHARACTERS = 16_000;
/** No other choice of the model's would help, so these end the sitting and leave the call to the next. */
const FATAL = ["io", "damaged", "busy", "unreachable", "unauthenticated", "forbidden", "no_universe", "rate_limited"];

const toolFor = ({ toolName }: ToolCallPart): AgentTool | undefined => agentTools.find(({ name }) => name === toolName);

function subjectOf({ input }: ToolCallPart): string {
  const { symbol, path, query, command, intent } = Object(input) as Record<string, unknown>;
  const subject = [symbol, path, query, command, intent].find((one) => typeof one === "string") ?? "";
  return clipped(subject.replace(/\s+/g, " "), 80);
}

/** Moves the record to the branch's head. What is said of one revision is not true of the next. */
export async function noteHead(sitting: Sitting): Promise<void> {
  const { run, universe, checkpoint } = sitting;
  const to = await sitting.head();
  if (to !== run.revision) checkpoint.claims = 0;
  const changes = await universe.diff({ agent: run.agent_id, at: { branch: run.branch }, from: checkpoint.base, to });
  if (to !== run.revision || run.state !== "verified") run.state = changes.length > 0 ? "applied" : "generated";
  Object.assign(run, { revision: to, changes });
}

/** The revision that the call in hand has made, if it has. The universe is asked, since a reply can be lost. */
async function newRevision(sitting: Sitting): Promise<string | undefined> {
  const { run, universe, checkpoint } = sitting;
  if ((await sitting.head()) === run.revision) return undefined;
  const query = { agent: run.agent_id, at: { branch: run.branch }, filter: { run: run.lineage.run_id }, limit: 1 };
  const [newest] = await universe.log(query);
  return newest && !checkpoint.revisions.includes(newest.revision) ? newest.revision : undefined;
}

async function acknowledge(sitting: Sitting, call: ToolCallPart, text: string, ok: boolean): Promise<void> {
  const isWrite = toolFor(call)?.effect === "writes";
  const revision = isWrite ? await newRevision(sitting) : undefined;
  if (revision) {
    await noteHead(sitting);
    sitting.checkpoint.revisions.push(revision);
    sitting.attribute();
  }
  // Before it is cut, since half of a key would no longer be recognised.
  const whole = sitting.parts.redactor.text(text);
  const summary = clipped(whole.split("\n", 1)[0] ?? "");
  const state = isWrite ? (revision ? "applied" : "generated") : undefined;
  // A few results must fit in one request, however small the context is.
  const most = Math.min(MOST_RESULT_CHARACTERS, sitting.run.limits.context_tokens);
  sitting.save({
    message: resultMessage(call, bounded(whole, most), ok),
    event: { type: "call", tool: clipped(call.toolName, 40), subject: subjectOf(call), ok, summary, state },
  });
}

/** A kill between a write and its checkpoint leaves a revision that the journal lacks. That call is not made again. */
export async function recoverCall(sitting: Sitting): Promise<void> {
  const [call] = pendingCalls(sitting.entries);
  const revision = call && (await newRevision(sitting));
  if (call && revision) await acknowledge(sitting, call, `Recorded ${brief(revision)}.`, true);
}

async function answer(sitting: Sitting, call: ToolCallPart): Promise<string> {
  const tool = toolFor(call);
  if (!tool) {
    const hint = `The tools are: ${agentTools.map(({ name }) => name).join(", ")}.`;
    throw new CosmError("usage", `There is no tool named ${JSON.stringify(call.toolName)}`, hint);
  }
  // Some models send null for each argument that they leave out.
  const given = JSON.parse(JSON.stringify(call.input ?? {}), (_key, value) => value ?? undefined);
  const hint = `${tool.name} takes a JSON object with: ${Object.keys(tool.input.shape).join(", ") || "nothing"}.`;
  const lines = await tool.run(parseInput(tool, given, hint), sitting);
  return lines.filter((line) => typeof line === "string").join("\n");
}

export async function makeCall(sitting: Sitting, call: ToolCallPart): Promise<Ending | undefined> {
  const { text, ok } = await answer(sitting, call).then(
    (said) => ({ text: said, ok: true }),
    (cause) => {
      sitting.parts.signal?.throwIfAborted();
      const error = asCosmError(cause);
      if (FATAL.includes(error.code)) throw error;
      return { text: refusalText(error), ok: false };
    },
  );
  await acknowledge(sitting, call, text, ok);
  return ok && call.toolName === giveUp.name
    ? incomplete("gave_up", `The model gave up: ${JSON.stringify(clipped(text, 400))}`)
    : undefined;
}
