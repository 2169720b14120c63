// A small MCP server, with a tool for each way that a call can go.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod";

const server = new McpServer({ name: "tools", version: "1" });
server.registerTool("shout", { description: "Shouts", inputSchema: { text: z.string() } }, ({ text }) => ({
  content: [{ type: "text", text: text.toUpperCase() }],
}));
server.registerTool("fail", {}, () => Promise.reject(new Error("will not")));
server.registerTool("hang", {}, () => new Promise(() => {}));
server.registerTool("die", {}, () => process.exit(1));
await server.connect(new StdioServerTransport());
