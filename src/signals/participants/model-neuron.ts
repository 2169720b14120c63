// A language model as a Neuron, with its axon's effectors as its tools.
import type { ModelMessage, ToolSet } from "ai";
import { CosmError } from "../../model/errors.ts";
import type { Environment } from "../../providers/index.ts";
import type { Fields } from "../envelope.ts";
import type { Neuron } from "./axon.ts";
import type { NeuronContext } from "./context.ts";
import { LIST_TOOLS, type ToolInfo } from "./effector.ts";
import { fieldsIn, listIn, numberIn, textIn } from "./payloads.ts";

export interface ModelNeuronSpec {
  /** A role, or `provider:model`. By default the role "reasoning-fast". It is never taken from a task. */
  model?: string;
  system?: string;
  /** How many times the model may be asked in one task: 20 by default. */
  maxSteps?: number;
  /** By effector, the tools on offer. Needed for an effector of another make, which cannot list its own. */
  tools?: Record<string, readonly ToolInfo[]>;
  /** By default, the process's. */
  env?: Environment;
}

const DEFAULT_STEPS = 20;
const LISTING_MS = 10_000;
const LONGEST_TOOL_NAME = 60;

async function listTools(effector: string, { callTool }: NeuronContext): Promise<ToolInfo[]> {
  const tools: ToolInfo[] = [];
  for (;;) {
    const outcome = await callTool(effector, LIST_TOOLS, { offset: tools.length }, { timeoutMs: LISTING_MS });
    if (!outcome.ok) {
      const hint = "Start that effector. If it is of another make, describe its tools in modelNeuron's `tools`.";
      throw new CosmError("unreachable", `${effector} did not list its tools: ${outcome.error}`, hint);
    }
    const { tools: listed, total } = fieldsIn(outcome.result);
    const page = listIn(listed).map(fieldsIn);
    for (const { name, description, input_schema: schema } of page) {
      tools.push({ name: String(name), description: textIn(description) ?? "", input_schema: fieldsIn(schema) });
    }
    if (page.length === 0 || tools.length >= (numberIn(total) ?? 0)) return tools;
  }
}

async function toolSetOf(spec: ModelNeuronSpec, context: NeuronContext): Promise<ToolSet> {
  const { jsonSchema, dynamicTool } = await import("ai");
  const described = new Map(Object.entries(spec.tools ?? {}));
  const tools = new Map<string, ToolSet[string]>();
  for (const effector of context.effectors) {
    for (const { name, description, input_schema } of described.get(effector) ?? (await listTools(effector, context))) {
      const execute = async (args: unknown): Promise<unknown> => {
        const outcome = await context.callTool(effector, name, fieldsIn(args));
        return outcome.ok ? outcome.result : { error: outcome.error };
      };
      // Providers take few characters in a name, and two effectors may each have a tool of one name.
      const safe = name.replace(/[^A-Za-z0-9-]+/g, "_").slice(0, LONGEST_TOOL_NAME);
      let free = safe;
      for (let count = 2; tools.has(free); count++) free = `${safe}_${count}`;
      tools.set(free, dynamicTool({ description, inputSchema: jsonSchema(input_schema), execute }));
    }
  }
  return Object.fromEntries(tools);
}

/** Earlier turns are in `messages` or `history`. Any other field is shown to the model too, as JSON. */
function conversationIn({ prompt, messages, history, ...rest }: Fields): ModelMessage[] {
  const earlier = listIn(messages ?? history).flatMap((turn): ModelMessage[] => {
    const { role, content } = fieldsIn(turn);
    return (role === "user" || role === "assistant") && typeof content === "string" ? [{ role, content }] : [];
  });
  const others = JSON.stringify(typeof prompt === "string" ? rest : { prompt, ...rest });
  const content = [textIn(prompt), others !== "{}" && others].filter(Boolean).join("\n\n");
  return content || earlier.length === 0 ? [...earlier, { role: "user", content: content || others }] : earlier;
}

/** Its output is `{ response, model }`, with `tokens` and `cost_usd` where they are known. */
export function modelNeuron(spec: ModelNeuronSpec = {}): Neuron {
  const { model: name = "reasoning-fast", system, maxSteps = DEFAULT_STEPS, env } = spec;
  return async (input, context) => {
    const [{ generateText, stepCountIs }, { modelFor, spendOf, totalOf }] = await Promise.all([
      import("ai"),
      import("../../providers/index.ts"),
    ]);
    const model = await modelFor(name, { env });
    const { text, steps, toolCalls } = await generateText({
      model: model.language,
      system,
      messages: conversationIn(input),
      tools: await toolSetOf(spec, context),
      stopWhen: stepCountIs(maxSteps),
      // The provider's own middleware retries.
      maxRetries: 0,
      abortSignal: context.abortSignal,
    });
    if (toolCalls.length > 0) {
      throw new CosmError("incomplete", `${model.id} had not finished after ${maxSteps} steps`, "Raise maxSteps.");
    }
    return { response: text, model: model.id, ...totalOf(steps.map(spendOf)) };
  };
}
