import { expect, test } from "vitest";
import { refusal, taxOf } from "../testing/repository.ts";
import { testServer } from "../testing/server.ts";

test("two agents lease and edit over HTTP", async () => {
  const server = await testServer();
  await server.seed("acme/shop");
  const grants = [{ universe: "acme/*", level: "write" as const }];
  const [alice, bob] = [await server.token({ name: "alice", grants }), await server.token({ name: "bob", grants })];

  const { leases } = await alice.run("acme/shop", "lease.acquire", { symbols: ["tax"] });
  expect(leases).toMatchObject([{ agent_id: "alice", address: "shop/prices.py#tax" }]);
  const edit = { symbol: "tax", source: taxOf(5), intent: "Raise the tax" };
  expect((await refusal(bob.run("acme/shop", "edit", edit), "leased")).message).toContain("locked by alice");
  await alice.run("acme/shop", "edit", edit);
  expect((await bob.run("acme/shop", "show", { symbol: "tax" })).source).toBe(taxOf(5));
  expect((await server.admin.fetch("/openapi.json")).status).toBe(200);
});
