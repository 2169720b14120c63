// An MCP server's tools, as an Effector or as a Neuron.
import type { CosmError } from "../../model/errors.ts";
import { isFields } from "../codec.ts";
import type { Neuron } from "./axon.ts";
import { type Effector, type EffectorSettings, effectorOver, type Toolbox } from "./effector.ts";
import { textIn } from "./payloads.ts";

/** A program that speaks MCP on its standard input and output. */
export interface McpCommand {
  command: string;
  args?: readonly string[];
  /** It is given few of this process's variables besides these, and so none of its keys. */
  env?: Record<string, string>;
  cwd?: string;
}

const connect = async (server: McpCommand): Promise<Toolbox> => (await import("./mcp-client.ts")).openMcp(server);

export function mcpEffector(spec: EffectorSettings & McpCommand): Effector {
  return effectorOver(spec, () => connect(spec));
}

/**
 * A task calls one tool: `input.tool`, else `tool`, else the server's only one. Its arguments are `input.args`, or
 * else the rest of the input. The server starts with the first task.
 */
export function mcpNeuron(spec: McpCommand & { tool?: string }): Neuron {
  let opened: Promise<Toolbox> | undefined;
  const neuron: Neuron = async ({ tool, ...rest }, context) => {
    opened ??= connect(spec).catch((error: CosmError) => {
      opened = undefined;
      throw error;
    });
    const { tools, call } = await opened;
    const names = tools.map(({ name }) => name);
    const name = textIn(tool) ?? spec.tool ?? (names.length === 1 ? names[0] : undefined);
    if (!name) return { __error__: true, code: "BAD_INPUT", message: `Give a tool, one of: ${names.join(", ")}` };
    const result = await call(name, [rest.args, rest.arguments].find(isFields) ?? rest, context);
    return typeof result === "string" ? { response: result } : { result };
  };
  neuron.close = async () => {
    const toolbox = await opened?.catch(() => undefined);
    opened = undefined;
    await toolbox?.close?.();
  };
  return neuron;
}
