import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CosmError } from "../model/errors.ts";
import { clipped } from "../model/text.ts";

const PATIENCE_MS = 20_000;

/** Starts `program`'s MCP server as a host would, with few of this process's variables, and asks for its tools. */
export async function askServer(program: readonly string[], cwd: string): Promise<{ version?: string; tools: number }> {
  const [command = "", ...args] = [...program, "mcp"];
  const transport = new StdioClientTransport({ command, args, cwd, stderr: "pipe" });
  let complaint = "";
  transport.stderr?.on("data", (chunk) => {
    complaint += chunk;
  });
  const client = new Client({ name: "doctor", version: "1" });
  try {
    await client.connect(transport, { timeout: PATIENCE_MS });
    const { tools } = await client.listTools({}, { timeout: PATIENCE_MS });
    return { version: client.getServerVersion()?.version, tools: tools.length };
  } catch (error) {
    const reason = clipped(complaint.trim().split("\n")[0] || (error as Error).message);
    const line = [command, ...args].join(" ");
    throw new CosmError(
      "io",
      `${line} does not answer: ${reason}`,
      `Run it to see why, or install cosm again: ${line}`,
    );
  } finally {
    await client.close();
  }
}
