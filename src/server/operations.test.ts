import { expect, test, vi } from "vitest";
import { refusal, taxOf } from "../testing/repository.ts";
import { clientOf, grant, testServer } from "../testing/server.ts";

test("two agents lease and edit over HTTP", async () => {
  const server = await testServer();
  await server.seed("acme/shop");
  const grants = grant("write", "acme/*");
  const [alice, bob] = [await server.token({ name: "alice", grants }), await server.token({ name: "bob", grants })];

  const { leases } = await alice.run("acme/shop", "lease.acquire", { symbols: ["tax"] });
  expect(leases).toMatchObject([{ agent_id: "alice", address: "shop/prices.py#tax" }]);
  const edit = { symbol: "tax", source: taxOf(5), intent: "Raise the tax" };
  expect((await refusal(bob.run("acme/shop", "edit", edit), "leased")).message).toContain("locked by alice");
  await alice.run("acme/shop", "edit", edit);
  expect((await bob.run("acme/shop", "show", { symbol: "tax" })).source).toBe(taxOf(5));
});

test("a write that is sent again with its key applies once, whichever server gets it", async () => {
  const one = await testServer();
  const other = await testServer({ data: one.data });
  const { universe } = await one.seed();
  const edit = { symbol: "tax", replace: "amount //", with: "1 + amount //", intent: "Add one" };
  const [first, second] = await Promise.all(
    [one, other].map(({ admin }) => admin.run("shop", "edit", edit, { key: "k1" })),
  );
  expect(second).toEqual(first);
  expect(await one.admin.run("shop", "edit", edit, { key: "k1" })).toEqual(first);
  expect((await one.admin.run("shop", "edit", edit, { key: "k2" })).symbol?.version).not.toBe(first.symbol?.version);

  for (const { admin } of [one, other]) await admin.run("shop", "op.undo", {}, { key: "k3" });
  for (const { admin } of [one, other]) await admin.run("shop", "branch", { name: "work" }, { key: "k3" });
  for (const { admin } of [one, other])
    await admin.run("shop", "branch", { name: "work", delete: true }, { key: "k3" });
  expect((await universe.show({ agent: "a", symbol: "tax" })).source).toContain("return 1 + amount // 10");
  expect(await universe.operations({ limit: 20 })).toHaveLength(6);
});

test("failures have one shape and a fitting status", async () => {
  const server = await testServer();
  await server.seed();
  const post = async (name: string, body: string, init = {}) => {
    const response = await server.admin.fetch(`/api/universes/shop/operations/${name}`, {
      method: "POST",
      body,
      ...init,
    });
    const { error } = (await response.json()) as { error: object & { code: string } };
    expect(Object.keys(error)).toEqual(["code", "message", "hint", "details"]);
    return `${response.status} ${error.code}`;
  };
  expect(await post("show", "{")).toBe("400 usage");
  expect(await post("show", "null")).toBe("400 usage");
  expect(await post("show", '{"symbol": "tax"}', { headers: { "cosm-agent": "100%" } })).toBe("400 usage");
  expect(await post("show", '{"symbol": "nothing"}')).toBe("404 not_found");
  expect(await post("show", "{}", { method: "PUT" })).toBe("405 usage");
  expect(await post("constructor", "{}")).toBe("404 not_found");
  expect(await post("edit", '{"symbol": "tax", "source": "def tax(:", "intent": "x"}')).toBe("422 syntax");
  const stale = { symbol: "tax", source: taxOf(2), intent: "x", version: "0" };
  expect(await post("edit", JSON.stringify(stale))).toBe("409 stale");
  expect(await post("add", '{"path": "../out.py", "source": "x = 1", "intent": "x"}')).toBe("422 unsafe_path");
});

test("a slip in a route is told how to mend it", async () => {
  const { admin } = await testServer();
  const hintAt = async (path: string) =>
    (await refusal(admin.send("POST", `/api/universes/${path}`), "not_found")).hint;
  expect(await hintAt("acme/shop/operations/log")).toContain("%2F");
  expect(await hintAt("acme%2Fshop/operations/commit")).toContain("in a clone");
});

test("a fault's cause goes to the log and not to the client", async () => {
  const server = await testServer();
  const { store } = await server.seed();
  const fault = Object.assign(new Error("cannot open /srv/private/shop.db"), { code: "ENOENT" });
  vi.spyOn(store, "read").mockRejectedValueOnce(fault);
  const response = await server.admin.fetch("/api/universes/shop/operations/log", { method: "POST" });
  expect(response.status).toBe(500);
  expect(await response.text()).not.toContain("/srv");
  const line = server.logged.find(({ request_id }) => request_id === response.headers.get("x-request-id"));
  expect(line).toMatchObject({ level: "error", action: "log", universe: "shop", err: { message: fault.message } });
});

test("the OpenAPI document lists each served operation, and says which routes are open", async () => {
  const { url, routes } = await testServer();
  type Paths = Record<string, Record<string, { operationId: string; security?: []; requestBody?: object }>>;
  const { paths } = await clientOf(url).send<{ paths: Paths }>("GET", "/openapi.json");
  const listed = Object.values(paths).flatMap(Object.values);
  expect(new Set(listed.map(({ operationId }) => operationId)).size).toBe(
    routes.filter((one) => !one.isUnlisted).length,
  );
  expect(listed.filter(({ security }) => security).map(({ operationId }) => operationId)).toEqual(["get_healthz"]);
  expect(paths["/api/universes/{universe}/operations/lease.acquire"].post.requestBody).toMatchObject({
    content: { "application/json": { schema: { required: ["symbols"], properties: { ttl: { default: 30 } } } } },
  });
});
