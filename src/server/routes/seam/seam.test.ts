import { randomUUID } from "node:crypto";
import { userInfo } from "node:os";
import { expect, test, vi } from "vitest";
import { sha256 } from "../../../model/hash.ts";
import { type Method, WIRE } from "../../../remote/wire.ts";
import { pushed, useToken } from "../../../testing/remote.ts";
import { member, refusal, taxOf } from "../../../testing/repository.ts";
import type { Action } from "../../../universe/requests.ts";

const acting = (agent: string) => ({ agent, requestId: randomUUID() });

test("each method needs its level, and checks its input", async () => {
  const { open, tokenOf, server } = await pushed();
  const [reader, writer] = [
    await open({ token: await tokenOf("rita", "read") }),
    await open({ token: await tokenOf("bob") }),
  ];
  for (const [name, row] of Object.entries(WIRE)) {
    const method = name as Method;
    if (row && row.level !== "read") await refusal(reader[method]({} as never), "forbidden");
    if (row?.level === "admin") await refusal(writer[method]({} as never), "forbidden");
  }
  await refusal(writer.show({ agent: "bob", symbol: 7 } as never), "usage");
  await refusal(writer.show({ agent: "bob", symbol: "a\0" }), "usage");
  await refusal((await open()).configure({ ...acting("a"), settings: { "limits.depth": "x" } as never }), "usage");
  for (const method of ["backup", "close", "create", "constructor"]) {
    const init = { method: "POST", headers: { "cosm-protocol": "1" } };
    expect((await server.admin.fetch(`/api/universes/acme%2Fshop/seam/${method}`, init)).status).toBe(422);
  }
});

test("bytes and paths are checked", async () => {
  const universe = await (await pushed()).open();
  const commit = (path: string, text: string) => {
    const files = [{ path, entry: { kind: "file" as const, hash: sha256("a") }, bytes: Buffer.from(text) }];
    const request = { ...acting("bob"), operation: "commit", intent: "Add", at: { files } };
    return universe.write({ ...request, action: { type: "commit", targets: [] } });
  };
  await refusal(commit("a.txt", "b"), "invalid");
  for (const path of ["../a.txt", ".GIT/config", "/a.txt"]) await refusal(commit(path, "a"), "unsafe_path");
  const actions: Action[] = [
    { type: "move", symbol: "discount", path: "../a.py" },
    { type: "edit", edits: [{ op: "add", path: ".cosm/a.py", source: taxOf(2) }] },
  ];
  for (const action of actions)
    await refusal(universe.write({ ...acting("bob"), operation: "edit", intent: "Add", action }), "unsafe_path");
  expect((await commit("__proto__", "a")).changed).toBe(true);
});

test("a token fixes who acts", async () => {
  const { alice, tokenOf } = await pushed();
  useToken(await tokenOf("dana"));
  vi.stubEnv("COSM_AGENT", "");
  await refusal(alice.edit("tax", taxOf(2)), "forbidden");
  await alice.as(userInfo().username).edit("tax", taxOf(3));
  const drawn = alice.as("claude-1a2b3c4d");
  await drawn.run("lease.acquire", { symbols: ["tax"] });
  await drawn.edit("tax", taxOf(4));
  const holders = async () => (await alice.universe.listLeases()).map(({ agent_id }) => agent_id);
  expect(await holders()).toEqual(["claude-1a2b3c4d"]);

  useToken(await tokenOf("erin"));
  expect(await holders()).toEqual(["dana/claude-1a2b3c4d"]);
  await refusal(drawn.edit("tax", taxOf(5)), "leased");
  const { revisions } = await alice.as("erin").run("log");
  expect(revisions.map(({ agent_id }) => agent_id)).toEqual(["dana/claude-1a2b3c4d", "dana", "owner"]);
});

test("a writer cannot act on what is another's, or record past the checks", async () => {
  const { alice, open, tokenOf } = await pushed();
  const carol = await member(alice, "carol");
  const { revision } = await carol.edit("tax", taxOf(2));
  const [admin, bob] = [await open(), await open({ token: await tokenOf("bob") })];
  await admin.createBranch({ agent: "carol", requestId: "1", name: "spare", parent: "main" });
  await carol.run("lease.acquire", { symbols: ["tax"] });
  const asking = { targets: ["tax"], ttlSeconds: 30 };
  const { ticket } = (await admin.acquireLeases({ agent: "dan", ...asking, wait: {} })) as { ticket: number };
  const follow = { type: "follow" as const, ref: "main", commit: revision };
  const calls = [
    () => bob.receipt({ requestId: "1" }),
    () => bob.awaitTurn({ ticket, timeoutMs: 0 }),
    () => bob.noteWorkspace({ workspace: "carol", branch: "main", path: "/bob", agent_id: "bob" }),
    () => bob.forgetWorkspace({ name: "carol" }),
    () => bob.removeWorkspace({ ...acting("bob"), name: "carol", force: true }),
    () => bob.trackBranch({ branch: "main", ref: "mine-123abc:main", mirror: revision }),
    () => bob.advanceBranch({ ...acting("bob"), operation: "git import", branch: "main", revision, mode: "record" }),
    () => bob.write({ ...acting("git"), operation: "follow", action: follow }),
    () => bob.backup({ file: "never-written" }),
  ];
  for (const call of calls) await refusal(call(), "forbidden");
  expect(await bob.acquireLeases({ agent: "bob", ...asking, wait: { ticket } })).toEqual({ ticket: ticket + 1 });
});

test("a waiter keeps its place from one part of its wait to the next", async () => {
  const { alice, open, relay } = await pushed();
  const universe = await open();
  await alice.run("lease.acquire", { symbols: ["tax"] });
  const asking = { agent: "bob", targets: ["tax"], ttlSeconds: 30 };
  const { ticket } = (await universe.acquireLeases({ ...asking, wait: {} })) as { ticket: number };
  relay.fail("awaitTurn", async (deliver) => {
    const refused = await deliver();
    await alice.run("lease.release");
    return refused;
  });
  await universe.awaitTurn({ ticket, timeoutMs: 60_000 });
  await refusal(universe.acquireLeases({ ...asking, agent: "carol" }), "leased");
  expect(await universe.acquireLeases({ ...asking, wait: { ticket } })).toHaveProperty("leases");
});
