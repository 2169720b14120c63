import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { expect, onTestFinished } from "vitest";

/** The official client. It has listed the tools, so it checks each answer against its output schema. */
export async function mcpClient(transport: Transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const call = async (name: string, input: Record<string, unknown>, isError: boolean) => {
    const result = await client.callTool({ name, arguments: input });
    const [{ text }] = result.content as [{ text: string }];
    expect(result.isError ?? false, text).toBe(isError);
    if (!isError) expect(result.structuredContent).toMatchObject({ text });
    return text;
  };
  return {
    client,
    tools,
    ask: (name: string, input = {}) => call(name, input, false),
    refused: (name: string, input = {}) => call(name, input, true),
  };
}
