// The tools as an MCP server, on any transport.
import { createRequire } from "node:module";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  type Tool as Listing,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { McpCall } from "../hosts/identity.ts";
import { asCosmError, CosmError } from "../model/errors.ts";
import { parseInput } from "../operations/operation.ts";
import { jsonSchemaOf, type Reply, type Seat, type Tool } from "../operations/tools/tool.ts";
import { refusalText } from "../operations/tools/words.ts";

const { version } = createRequire(import.meta.url)("#package");

const INSTRUCTIONS = `cosm keeps this code as a graph of symbols, which other agents may be changing now. A symbol's address is path#Name; any unique suffix will do. To change one: impact, lease, context, edit, release. Answers are always current.`;

/** Finds a call its seat, and runs `work` there. */
export type Seating = (
  call: McpCall & { effect: Tool["effect"]; signal: AbortSignal },
  work: (seat: Seat) => Promise<Reply>,
) => Promise<Reply>;

function listingOf({ name, description, effect, input, facts }: Tool): Listing {
  return {
    name,
    description,
    inputSchema: jsonSchemaOf(input, "input"),
    outputSchema: jsonSchemaOf(z.object({ text: z.string(), ...facts }), "output"),
    // Every write is a revision that can be undone.
    annotations: { readOnlyHint: effect === "reads", destructiveHint: false, openWorldHint: false },
  };
}

/** The text is in the structured answer too, since Claude Code and Codex show the model nothing else when there is one. */
function resultOf({ lines, facts }: Reply, notices: readonly string[]): CallToolResult {
  const text = [...notices, ...lines].filter((line) => typeof line === "string").join("\n");
  return { content: [{ type: "text", text }], structuredContent: { text, ...facts } };
}

function failureOf(cause: unknown, tool: Tool | undefined): CallToolResult {
  const error = asCosmError(cause);
  const hint = tool && `${tool.name} takes: ${Object.keys(tool.input.shape).join(", ") || "no arguments"}.`;
  const told = hint && "issues" in error.details ? new CosmError(error.code, error.message, hint) : error;
  return { content: [{ type: "text", text: refusalText(told) }], isError: true };
}

export function mcpServer(tools: readonly Tool[], seating: Seating): McpServer {
  const mcp = new McpServer({ name: "cosm", version }, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  const { server } = mcp;
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(listingOf) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const tool = tools.find(({ name }) => name === params.name);
    try {
      if (!tool) {
        const hint = `The tools are: ${tools.map(({ name }) => name).join(", ")}.`;
        throw new CosmError("usage", `There is no tool named ${JSON.stringify(params.name)}`, hint);
      }
      // Some models send null for each argument that they leave out.
      const given = JSON.parse(JSON.stringify(params.arguments ?? {}), (_key, value) => value ?? undefined);
      const input = parseInput(tool, given);
      const call = { client: server.getClientVersion()?.name, tool: tool.name, input: given, meta: params._meta };
      let notices: string[] = [];
      const reply = await seating({ ...call, effect: tool.effect, signal }, async (seat) => {
        const answer = await tool.run(input, seat);
        notices = seat.workspace?.takeNotices().map(({ message }) => `Warning: ${message}`) ?? [];
        return answer;
      });
      return resultOf(reply, notices);
    } catch (error) {
      return failureOf(error, tool);
    }
  });
  return mcp;
}
