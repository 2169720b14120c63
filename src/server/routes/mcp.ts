// MCP over Streamable HTTP. A session is only a name for its agent, so any server of a depot can answer any request.
import { randomBytes } from "node:crypto";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { mcpServer } from "../../mcp/server.ts";
import { CosmError } from "../../model/errors.ts";
import { readingTools } from "../../operations/tools/reading-tools.ts";
import { timedLeaseTool, writingTools } from "../../operations/tools/writing-tools.ts";
import { agentAskedFor, readJson } from "../request.ts";
import type { Route, UniverseCall } from "../route.ts";

const SESSION = "mcp-session-id";
const TOOLS = [...readingTools, timedLeaseTool, ...writingTools].filter(({ needsWorkspace }) => !needsWorkspace);

/** Several agents may hold one token, so each session has a name of its own under the token's, unless it asks for one. */
function agentOf({ http, caller }: UniverseCall): string {
  const [asked, session] = [agentAskedFor(http), http.req.header(SESSION)];
  if (asked !== undefined || session === undefined) return caller.agent(asked);
  if (!/^[0-9a-f]{12}$/.test(session)) throw new CosmError("not_found", "No such MCP session", "Connect again.");
  return caller.agent(`${caller.agent()}/mcp-${session}`);
}

async function answer(call: UniverseCall): Promise<Response> {
  const { http, caller, name, universe } = call;
  const agent = agentOf(call);
  call.note({ action: "mcp", agent, readOnly: true });
  const parsedBody = await readJson(http);
  // One request is one line of the audit log, and one turn of the rate limit.
  if (Array.isArray(parsedBody)) throw new CosmError("usage", "MCP takes no batches", "Send each message by itself.");
  const offered = TOOLS.filter(({ effect }) => effect === "reads" || caller.may(name, "write"));
  const server = mcpServer(offered, async ({ tool, effect, input: { symbol, symbols } }, work) => {
    call.note({ action: `mcp ${tool}`, readOnly: effect === "reads", input: { symbol, symbols } });
    return work({ agent, cwd: "", universe }).catch((error) => {
      throw call.refused(error);
    });
  });
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  const response = await transport.handleRequest(http.req.raw, { parsedBody }).finally(() => server.close());
  if (server.server.getClientVersion()) response.headers.set(SESSION, randomBytes(6).toString("hex"));
  return response;
}

async function endSession(call: UniverseCall): Promise<Response> {
  const { http, caller, name, universe } = call;
  const isOwnName = http.req.header(SESSION) !== undefined && agentAskedFor(http) === undefined;
  const agent = agentOf(call);
  const freed = isOwnName && caller.may(name, "write") ? await universe.releaseLeases({ agent, targets: [] }) : [];
  call.note({ action: "mcp end", agent, readOnly: freed.length === 0 });
  return http.body(null, 204);
}

const shared = { path: "/api/universes/{universe}/mcp", access: "read", isUnlisted: true } as const;

export const mcpRoutes: Route[] = [
  { ...shared, method: "post", summary: "An MCP request", handle: answer },
  { ...shared, method: "delete", summary: "End an MCP session, and its leases", handle: endSession },
];
