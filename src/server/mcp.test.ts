import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, test } from "vitest";
import { mcpClient } from "../testing/mcp.ts";
import { taxOf } from "../testing/repository.ts";
import { testServer } from "../testing/server.ts";

async function served() {
  const server = await testServer();
  await server.seed("acme/shop");
  const connect = async (level: "read" | "write", headers = {}) => {
    const { token } = await server.token({ name: "ann", grants: [{ universe: "acme/shop", level }] });
    const transport = new StreamableHTTPClientTransport(new URL(`${server.url}/api/universes/acme%2Fshop/mcp`), {
      requestInit: { headers: { authorization: `Bearer ${token}`, ...headers } },
    });
    return { ...(await mcpClient(transport)), transport };
  };
  return { ...server, connect };
}

test("two sessions of one name are two agents, and a session's leases end with it", async () => {
  const { connect, admin, logged } = await served();
  const [one, two] = [await connect("write"), await connect("write")];
  expect(one.tools.map(({ name }) => name)).not.toContain("commit");
  expect(await one.ask("status")).toMatch(/^You are ann\/mcp-\w+ in acme\/shop, on main/);
  await one.ask("lease", { symbols: ["tax"], intent: "Round" });
  const halve = { symbol: "tax", source: taxOf(2), intent: "Halve" };
  expect(await two.refused("edit", halve)).toMatch(/locked by ann\/mcp-/);
  expect(logged.at(-1)).toMatchObject({ action: "mcp edit", outcome: "leased" });
  await one.transport.terminateSession();
  await two.ask("edit", halve);
  expect((await admin.run("acme/shop", "show", { symbol: "tax" })).source).toBe(taxOf(2));
});

test("a reader is offered only the tools that read, and no one a name that is not theirs", async () => {
  const { connect } = await served();
  const reader = await connect("read", { "cosm-agent": "ann/reviewer" });
  expect(reader.tools.filter(({ annotations }) => !annotations?.readOnlyHint)).toEqual([]);
  expect(await reader.ask("status")).toContain("You are ann/reviewer ");
  expect(await reader.refused("edit", { symbol: "tax", source: taxOf(2), intent: "Halve" })).toContain("no tool named");
  await expect(connect("write", { "cosm-agent": "bob" })).rejects.toThrow("may not act as bob");
});
