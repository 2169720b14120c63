// The connection to one MCP server, which is started again if it dies.
import { createRequire } from "node:module";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CosmError } from "../../model/errors.ts";
import { clipped } from "../../model/text.ts";
import { A_DAY_MS } from "../dendrite/endings.ts";
import type { Fields } from "../envelope.ts";
import { reasonOf } from "../synapse/settings.ts";
import type { Toolbox, ToolInfo } from "./effector.ts";
import type { McpCommand } from "./mcp.ts";
import { fieldsIn, listIn, textIn } from "./payloads.ts";

const KEPT_COMPLAINT = 300;
const MOST_TOOLS = 10_000;

interface Session {
  client: Client;
  tools: ToolInfo[];
}

async function toolsOf(client: Client): Promise<ToolInfo[]> {
  const tools: ToolInfo[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.listTools({ cursor });
    for (const { name, description = "", inputSchema } of page.tools) {
      tools.push({ name, description, input_schema: inputSchema });
    }
    cursor = page.tools.length > 0 ? page.nextCursor : undefined;
  } while (cursor && tools.length < MOST_TOOLS);
  return tools;
}

async function start({ command, args = [], env, cwd }: McpCommand): Promise<Session> {
  const transport = new StdioClientTransport({ command, args: [...args], env, cwd, stderr: "pipe" });
  let lastWords = "";
  transport.stderr?.on("data", (chunk) => {
    lastWords = `${lastWords}${chunk}`.slice(-KEPT_COMPLAINT);
  });
  const client = new Client({ name: "cosm", version: createRequire(import.meta.url)("#package").version });
  try {
    await client.connect(transport);
    return { client, tools: await toolsOf(client) };
  } catch (error) {
    await client.close();
    const reason = clipped(lastWords || reasonOf(error), KEPT_COMPLAINT);
    throw new CosmError("io", `The MCP server ${command} did not start: ${reason}`, "Run it yourself to see why.");
  }
}

/** Its structured content if it has any, its text if it is all text, and otherwise its parts. */
function resultOf({ content, structuredContent, isError }: Fields): unknown {
  const parts = listIn(content);
  const texts = parts.flatMap((part) => textIn(fieldsIn(part).text) ?? []);
  if (isError) throw new Error(texts.join("\n"));
  return structuredContent ?? (texts.length === parts.length ? texts.join("\n") : parts);
}

export async function openMcp(server: McpCommand): Promise<Toolbox> {
  let current: Promise<Session> | undefined;
  const forget = (): void => {
    current = undefined;
  };
  const session = (): Promise<Session> => {
    if (current) return current;
    current = start(server);
    current.then(({ client }) => Object.assign(client, { onclose: forget }), forget);
    return current;
  };
  return {
    tools: (await session()).tools,
    call: async (name, args, { abortSignal }) => {
      // The time-out is the caller's, and comes by the signal.
      const options = { signal: abortSignal, timeout: A_DAY_MS };
      return resultOf(await (await session()).client.callTool({ name, arguments: args }, undefined, options));
    },
    close: async () => (await current?.catch(() => undefined))?.client.close(),
  };
}
