import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { serveWorkspace } from "../mcp/local.ts";
import { stopSignal } from "./stop-signal.ts";
import { plain } from "./terminal.ts";

/** Serves until the host closes the input or asks the process to end. */
export async function serveStdio(cwd: string, named: string | undefined): Promise<never> {
  if (process.stdin.isTTY)
    process.stderr.write("This speaks MCP to an agent's host. To register it: cosm setup --help\n");
  const transport = new StdioServerTransport();
  transport.onerror = ({ message }) =>
    process.stderr.write(`cosm mcp: a message was ignored: ${plain(message.replace(/\s+/g, " ").slice(0, 200))}\n`);
  const ended = new Promise<unknown>((resolve) => {
    transport.onclose = () => resolve(undefined);
    process.stdin.once("end", resolve).once("close", resolve);
    stopSignal().addEventListener("abort", resolve);
  });
  const server = await serveWorkspace(transport, cwd, named);
  await ended;
  await server.close();
  await new Promise((resolve) => process.stdout.write("", resolve));
  // A call that still queues for a lease would keep the process alive.
  process.exit(0);
}
