import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { openDepot } from "../store/open-depot.ts";
import { refusal, scratch, taxOf } from "../testing/repository.ts";
import { clientOf, grant, PATIENT, type TestServer, testServer } from "../testing/server.ts";
import type { AuditEntry } from "./audit.ts";
import { copyDepot } from "./copy-depot.ts";
import { DAY_MS } from "./limits.ts";

afterEach(() => void vi.useRealTimers());

const storesIn = ({ data }: TestServer) => readdirSync(join(data, "universes")).filter((name) => name.endsWith(".db"));
const auditOf = async ({ admin }: TestServer, query = "") =>
  (await admin.send<{ entries: AuditEntry[] }>("GET", `/api/audit?${query}`)).entries.reverse();

test("the audit log has changes and refusals, and neither reads nor source", async () => {
  const server = await testServer();
  await Promise.all([server.seed(), server.seed("secret")]);
  const alice = await server.token({ name: "alice", grants: grant("write") });
  await alice.run("shop", "show", { symbol: "tax" });
  await alice.run("shop", "edit", { symbol: "tax", source: taxOf(77), intent: "Raise it" }, { agent: "alice/1" });
  await refusal(alice.run("shop", "log", {}, { agent: "bob" }), "forbidden");
  await refusal(alice.run("secret", "log"), "not_found");
  await refusal(clientOf(server.url, "wrong").run("sh\0op", "log"), "unauthenticated");
  await refusal(clientOf(server.url).run("shop", "log"), "unauthenticated");

  const entries = await auditOf(server);
  expect(entries).toMatchObject([
    { action: "token.create", facts: { name: "admin" } },
    { action: "token.create", label: "admin", facts: { id: alice.id, grants: grant("write") } },
    { action: "edit", token: alice.id, agent: "alice/1", universe: "shop", outcome: "ok", address: "127.0.0.1" },
    { action: "log", agent: "bob", outcome: "forbidden" },
    { token: alice.id, universe: "secret", outcome: "not_found" },
    { outcome: "unauthenticated" },
  ]);
  expect(entries[2].facts).toEqual({ input: { symbol: "tax" } });
  expect(await auditOf(server, `token=${alice.id}&universe=shop&before=${entries[3].id}`)).toEqual([entries[2]]);
});

test("audit entries outlast a database that is away, and health says that it is", async () => {
  const server = await testServer();
  await server.seed();
  const writes = vi.spyOn(server.depot, "write").mockRejectedValue(new Error("away"));
  await server.admin.run("shop", "lease.acquire", { symbols: ["tax"] });
  await expect.poll(() => JSON.stringify(server.logged), PATIENT).toContain("writing the audit log failed");
  writes.mockRestore();
  expect(await auditOf(server, "universe=shop")).toMatchObject([{ action: "lease.acquire" }]);

  vi.spyOn(server.depot, "read").mockRejectedValueOnce(new Error("away"));
  expect((await clientOf(server.url).fetch("/healthz")).status).toBe(503);
  expect(await clientOf(server.url).send("GET", "/healthz")).toEqual({ ok: true });
});

test("metrics repeat nothing that a request said", async () => {
  const server = await testServer();
  await server.seed("private-name");
  await server.admin.run("private-name", "lease.list");
  await server.admin.fetch("/api/private-path");
  const text = await (await (await server.token({ name: "prometheus" })).fetch("/metrics")).text();
  expect(text).toContain('requests_total{route="POST /api/universes/{universe}/operations/lease.list",outcome="ok"} 1');
  expect(text).not.toContain("private");
});

test("a deleted universe can be restored until its time is up", async () => {
  const server = await testServer();
  const { admin } = server;
  await server.seed();
  await refusal(admin.send("DELETE", "/api/universes/shop?confirm=shoq"), "usage");
  await admin.send("DELETE", "/api/universes/shop?confirm=shop");
  await refusal(admin.run("shop", "log"), "not_found");
  await server.seed("shop", { "new.py": "def fresh(): pass\n" });
  await server.universes.sweep();

  const [{ id }] = (await admin.send<{ universes: { id: string }[] }>("GET", "/api/deleted-universes")).universes;
  await refusal(admin.send("POST", `/api/deleted-universes/${id}/restore`), "exists");
  await admin.send("POST", `/api/deleted-universes/${id}/restore`, { name: "old/shop" });
  await admin.run("old/shop", "show", { symbol: "tax" });

  await admin.send("DELETE", "/api/universes/old%2Fshop?confirm=old/shop");
  vi.setSystemTime(Date.now() + 8 * DAY_MS);
  await server.universes.sweep();
  await refusal(admin.send("POST", `/api/deleted-universes/${id}/restore`), "not_found");
  expect(storesIn(server)).toHaveLength(1);
  await admin.run("shop", "show", { symbol: "fresh" });
});

test("an upload is its owner's, takes only a free and fit name, and is swept if abandoned", async () => {
  const server = await testServer();
  const { hub } = server;
  await server.seed();
  const [abandoned, published] = [await hub.stage("alice"), await hub.stage("alice")];
  await refusal(hub.staged(abandoned, "bob"), "not_found");
  await refusal(hub.publish(published, "shop"), "exists");
  for (const name of ["api", "Assets/x", "healthz", "a/b/c", "../x", ".x", "a b", ""])
    await refusal(hub.publish(published, name), "usage");
  for (const _retry of [1, 2]) await hub.publish(published, "apiary/api");
  await refusal(hub.staged(published, "alice"), "not_found");
  await hub.discard(published);

  vi.setSystemTime(Date.now() + 2 * DAY_MS);
  await server.universes.sweep();
  await refusal(hub.publish(abandoned, "late"), "not_found");
  expect(await hub.names()).toEqual(["apiary/api", "shop"]);
  expect(storesIn(server)).toHaveLength(2);
});

test("only so many universes stay open, and never is one closed under a request", async () => {
  const seeder = await testServer();
  const names = ["a", "b", "c"];
  for (const name of names) await seeder.seed(name);
  const server = await testServer({ data: seeder.data, limits: { openUniverses: 1 } });
  const held = await server.hub.find("a");
  await Promise.all([...names, ...names].map((name) => server.admin.run(name, "show", { symbol: "tax" })));
  await expect.poll(() => server.universes.open.size, PATIENT).toBe(1);
  expect((await held?.universe.info())?.name).toBe("a");
  await server.admin.run("b", "show", { symbol: "tax" });
});

test("a copy of a running server's data serves the same universes, links, tokens and audit log", async () => {
  const server = await testServer();
  await server.seed();
  await server.seed("till");
  await server.admin.run("till", "link.add", { universe: "shop" });
  const alice = await server.token({ name: "alice", grants: grant("write") });
  await alice.run("shop", "edit", { symbol: "tax", source: taxOf(5), intent: "Raise it" });
  const audit = await auditOf(server);
  const backup = await openDepot({ data: scratch() });
  onTestFinished(() => backup.close());

  vi.spyOn(backup, "write").mockRejectedValueOnce(new Error("cut short"));
  await expect(copyDepot(server.depot, backup)).rejects.toThrow("cut short");
  await refusal(copyDepot(backup, server.depot), "not_found");
  expect(await copyDepot(server.depot, backup)).toEqual({ universes: ["shop", "till"], tokens: 2, problems: [] });
  await refusal(copyDepot(backup, server.depot), "exists");

  const restored = await testServer({ depot: backup });
  expect(await auditOf(restored)).toEqual(audit);
  const again = clientOf(restored.url, alice.token);
  expect(await again.run("shop", "log")).toEqual(await alice.run("shop", "log"));
  expect(JSON.stringify(await restored.admin.run("till", "link.list"))).toContain("shop");
  expect(await again.run("shop", "fsck")).toMatchObject({ ok: true });
});

test("a port that is taken is said to be, and the admin token is not spent on it", async () => {
  const port = Number(new URL((await testServer()).url).port);
  const depot = await openDepot({ data: scratch() });
  onTestFinished(() => depot.close());
  await refusal(testServer({ depot, port, adminToken: undefined }), "in_use");
  expect((await testServer({ depot, adminToken: undefined })).newAdminToken).toMatch(/^cosm_/);
});
