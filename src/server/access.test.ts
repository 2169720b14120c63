import { afterEach, expect, test, vi } from "vitest";
import { LEVELS, type Level } from "../model/access.ts";
import { sha256 } from "../model/hash.ts";
import { operations } from "../operations/table.ts";
import { refusal, taxOf } from "../testing/repository.ts";
import { ADMIN_TOKEN, clientOf, grant, PATIENT, testServer } from "../testing/server.ts";
import type { Route } from "./route.ts";
import { dashboardRoutes } from "./routes/pages.ts";
import { servedOperations } from "./served-operations.ts";

afterEach(() => void vi.useRealTimers());

type Client = ReturnType<typeof clientOf>;

async function ask(client: Client, { method, path }: Route, universe = "acme/shop") {
  const filled = path.replace("{universe}", encodeURIComponent(universe)).replace(/\{\w+\}|\*/g, "x");
  const response = await client.fetch(filled, { method: method.toUpperCase(), body: method === "get" ? null : "{}" });
  return `${response.status} ${await response.text()}`;
}

test("every route is closed to whoever it does not name", async () => {
  const server = await testServer({ limits: { failedLoginsPerMinute: 10_000 } });
  await server.seed("acme/shop");
  const expired = await server.token({ name: "late", admin: true, expires_in: 60 });
  const revoked = await server.token({ name: "gone", admin: true });
  await server.admin.send("DELETE", `/api/tokens/${revoked.id}`);
  vi.setSystemTime(Date.now() + 61_000);
  const strangers = [clientOf(server.url), clientOf(server.url, "wrong"), expired, revoked];
  const neighbour = await server.token({ name: "neighbour", grants: grant("admin", "acme/sho", "acme/shop2", "b/*") });
  const holders = await Promise.all(LEVELS.map((level) => server.token({ name: level, grants: grant(level, "*") })));

  const open = server.routes.filter((route) => route.access === "public" && !dashboardRoutes.includes(route));
  expect(open.map(({ path }) => path)).toEqual(["/healthz", "/openapi.json"]);
  for (const route of server.routes) {
    const { access, path } = route;
    if (access === "public") {
      expect(path).not.toMatch(/^\/api\//);
      continue;
    }
    for (const stranger of strangers) expect(await ask(stranger, route), path).toMatch(/^401 .*"unauthenticated"/);
    // A route is in a universe if and only if its access is judged by that universe.
    expect(path.includes("{universe}"), path).toBe(LEVELS.includes(access as Level));
    if (access === "token") continue;
    const tooLow = access === "server-admin" ? holders.at(-1) : holders[LEVELS.indexOf(access) - 1];
    if (tooLow) expect(await ask(tooLow, route), path).toMatch(/^403 .*"forbidden"/);
    if (access === "server-admin") continue;
    const absent = await ask(neighbour, route, "acme/shop2");
    expect(absent, path).toMatch(/^404 /);
    expect(await ask(neighbour, route), path).toBe(absent.replace("shop2", "shop"));
  }
  expect(await neighbour.send("GET", "/api/universes")).toEqual({ universes: [] });
});

test("an operation is served only if it is listed, and none that needs a workspace is", async () => {
  const served = servedOperations.map(({ operation }) => operation);
  expect(served.filter(({ needs }) => needs !== "universe")).toEqual([]);
  const closed = Object.values(operations).filter((one) => one.needs === "universe" && !served.includes(one));
  expect(closed.map(({ name }) => name)).toEqual(["workspace.list"]);

  const server = await testServer();
  await server.seed();
  for (const name of ["backup", "materialize", "git.import", "init", "gc", "workspace.list"] as const)
    expect((await refusal(server.admin.run("shop", name), "not_found")).message).toContain("No route");
});

test("what a request asks for can need more than its route does", async () => {
  const server = await testServer();
  const { universe } = await server.seed();
  const [reader, alice, bob, owner] = await Promise.all([
    server.token({ name: "reader", grants: grant("read") }),
    server.token({ name: "alice", grants: grant("write") }),
    server.token({ name: "bob", grants: grant("write") }),
    server.token({ name: "owner", agents: ["bob/*"], grants: grant("admin") }),
  ]);
  await reader.run("shop", "config");
  await reader.run("shop", "branch");
  await reader.run("shop", "scan", { force: false });
  await refusal(reader.run("shop", "branch", { name: "mine" }), "forbidden");
  await refusal(alice.run("shop", "config", { key: "workspace.setup", value: "" }), "forbidden");
  await refusal(alice.run("shop", "fsck", { repair: true }), "forbidden");
  await refusal(alice.run("shop", "scan", { force: true }), "forbidden");

  await alice.run("shop", "branch", { name: "hers" }, { agent: "alice/helper" });
  await refusal(bob.run("shop", "branch", { name: "hers", delete: true }), "forbidden");
  await alice.run("shop", "branch", { name: "hers", delete: true });

  const lineage = { run_id: "run1" };
  await alice.run("shop", "edit", { symbol: "tax", source: taxOf(5), intent: "Raise it", lineage });
  const [{ id }] = await universe.operations({ limit: 1 });
  await refusal(bob.run("shop", "op.undo", { id }), "forbidden");
  await refusal(bob.run("shop", "undo", { by: "alice" }), "forbidden");
  await refusal(bob.run("shop", "undo", { run: "run1" }), "forbidden");
  expect((await owner.run("shop", "op.undo", { id })).changed).toBe(true);

  // A name that is shared with an admin does not bring the admin's powers.
  await owner.run("shop", "config", { key: "limits.depth", value: "3" }, { agent: "bob/admin" });
  await refusal(bob.run("shop", "op.undo", {}, { agent: "bob/admin" }), "forbidden");

  await alice.run("shop", "lease.acquire", { symbols: ["tax"] });
  await refusal(bob.run("shop", "lease.break", { holder: "alice" }), "forbidden");
  expect((await owner.run("shop", "lease.break", { holder: "alice" })).leases).toHaveLength(1);
});

test("a token acts under its own name, its sub-agents' and its patterns', and no other", async () => {
  const server = await testServer();
  await server.seed();
  const alice = await server.token({ name: "zoë", agents: ["ci-*", "bot"], grants: grant("write") });
  const holder = async (client: Client, agent?: string) => {
    const { leases } = await client.run("shop", "lease.acquire", { symbols: ["tax"] }, { agent });
    await client.run("shop", "lease.release", {}, { agent });
    return leases[0].agent_id;
  };
  expect(await holder(alice)).toBe("zoë");
  for (const name of ["zoë/claude-1a2b3c", "ci-7", "bot"]) expect(await holder(alice, name)).toBe(name);
  for (const name of ["bob", "zoë2", "claude-1a2b3c", "ci", "bot2", "git"])
    await refusal(holder(alice, name), "forbidden");
  await refusal(alice.run("shop", "show", { symbol: "tax" }, { agent: "bob" }), "forbidden");
  await refusal(holder(alice, "zoë/\n1"), "usage");
  expect(await holder(server.admin, "anyone")).toBe("anyone");
  expect(await alice.send("GET", "/api/session")).toEqual({
    label: "zoë",
    agent: "zoë",
    agents: ["zoë", "zoë/*", "ci-*", "bot"],
    admin: false,
    grants: grant("write"),
    expires_at: alice.expires_at,
    local: false,
  });
});

test("a secret is in no table, list or log, and a revocation reaches another server", async () => {
  const one = await testServer();
  const other = await testServer({ data: one.data });
  const { id, token } = await one.token({ name: "alice" });
  await clientOf(other.url, token).send("GET", "/api/session");
  await refusal(one.admin.send("DELETE", `/api/tokens/${token}`), "not_found");
  await one.admin.send("DELETE", `/api/tokens/${id}`);
  await refusal(clientOf(one.url, token).send("GET", "/api/session"), "unauthenticated");
  await expect.poll(async () => (await clientOf(other.url, token).fetch("/api/session")).status, PATIENT).toBe(401);

  const stored = JSON.stringify(await one.depot.read((catalog) => catalog.selectFrom("tokens").selectAll().execute()));
  const shown = JSON.stringify([await one.admin.send("GET", "/api/tokens"), await one.admin.send("GET", "/api/audit")]);
  expect(stored).toContain(sha256(token));
  expect(shown).not.toContain(sha256(token));
  for (const secret of [token, ADMIN_TOKEN]) expect(stored + shown + JSON.stringify(one.logged)).not.toContain(secret);
});

test("the admin token is made once, replaced by a new variable, and never revived by an old one", async () => {
  const { data } = await testServer({ adminToken: undefined }).then(async (first) => {
    expect(await first.admin.send("GET", "/api/session")).toMatchObject({ admin: true });
    expect((await testServer({ data: first.data, adminToken: undefined })).newAdminToken).toBeUndefined();
    const recovered = await testServer({ data: first.data, adminToken: "recovered" });
    await recovered.admin.send("GET", "/api/tokens");
    await refusal(clientOf(recovered.url, first.newAdminToken).send("GET", "/api/session"), "unauthenticated");
    return first;
  });
  const twins = await Promise.all([1, 2].map(() => testServer({ data, adminToken: "rotated" })));
  for (const twin of twins) await twin.admin.send("GET", "/api/session");

  const old = await testServer({ data, adminToken: "recovered" });
  await refusal(old.admin.send("GET", "/api/session"), "unauthenticated");
  expect(JSON.stringify(old.logged)).toContain("was revoked or replaced");
  await clientOf(old.url, "rotated").send("GET", "/api/session");
});
