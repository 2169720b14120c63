import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initUniverse } from "../../index.ts";
import { filesUnder } from "../../testing/folders.ts";
import { pushed, useToken } from "../../testing/remote.ts";
import { member, refusal, SHOP, scratch, seatAt, taxOf } from "../../testing/repository.ts";

const FILES = {
  ...SHOP,
  ".gitignore": "*.log\n",
  "web/page.py": "from shop.prices import tax\n\n\ndef page():\n    return tax(1)\n",
  "webby/other.txt": "Other\n",
};
const names = ({ root }: { root: string }) => Object.keys(filesUnder(root)).sort();

test("a partial clone answers about the whole, and takes nothing for deleted", async () => {
  const { alice, clone } = await pushed(FILES);
  const bob = await clone("bob", { only: ["./web/"] });
  expect(await bob.changes()).toEqual([]);
  expect((await bob.run("show", { symbol: "tax" })).source).toContain("// 10");

  alice.write({ "shop/new.py": "def fresh():\n    pass\n", "web/new.py": "" });
  rmSync(join(alice.root, "README.md"));
  await alice.commit();
  await bob.edit("tax", taxOf(2));
  await bob.run("rename", { symbol: "tax", name: "levy" });
  bob.type("web/page.py", "(1)", "(2)");
  expect((await bob.commit()).changes).toMatchObject([{ address: "web/page.py#page" }]);
  expect(names(bob)).toEqual([".gitignore", "web/new.py", "web/page.py"]);
  expect(names(await member(bob, "helper"))).toEqual(names(bob));

  expect(await bob.run("widen", { folders: ["shop"] })).toEqual({ only: ["web", "shop"], files: 4 });
  expect(await bob.changes()).toEqual([]);
  await bob.run("widen");
  expect(await alice.changes()).toEqual([]);
  expect(filesUnder(bob.root)).toEqual(filesUnder(alice.root));
  expect(alice.read("web/page.py")).toContain("levy(2)");
});

test("files outside a partial clone can be added, and settled when they conflict", async () => {
  const { alice, clone } = await pushed(FILES);
  const bob = await clone("bob", { only: ["web"] });
  await bob.run("switch", { branch: "bobs", create: true });
  await bob.edit("tax", taxOf(2));
  await alice.edit("tax", taxOf(3));
  alice.type("shop/checkout.py", "pay", "settle");
  await alice.commit();
  await refusal(bob.run("sync"), "conflict");
  expect(bob.read("shop/prices.py")).toContain("<<<<<<<");
  await bob.run("resolve", { side: "ours" });
  bob.write({ "docs/new.md": "New\n" });
  await bob.commit();
  await bob.run("land");
  for (const folder of ["docs", "shop"]) rmSync(join(bob.root, folder), { recursive: true });
  expect(await bob.changes()).toEqual([]);
  expect(await alice.changes()).toEqual([]);
  const expected = { "docs/new.md": "New\n", "shop/checkout.py": expect.stringContaining("settle") };
  expect(filesUnder(alice.root)).toEqual({
    ...FILES,
    ...expected,
    "shop/prices.py": expect.stringContaining(taxOf(2)),
  });
});

test("a new file outside a partial clone does not replace the unseen one of its name", async () => {
  const { alice, clone } = await pushed(FILES);
  const bob = await clone("bob", { only: ["web"] });
  bob.write({ "webby/other.txt": "Mine\n" });
  await refusal(bob.commit(), "conflict");
  expect(await alice.recorded("webby/other.txt")).toBe("Other\n");
  await refusal(bob.run("sync"), "conflict");
  await bob.run("resolve", { side: "ours" });
  await bob.commit();
  expect(await alice.recorded("webby/other.txt")).toBe("Mine\n");

  bob.write({ "README.md": "Mine\n" });
  await bob.changes();
  rmSync(join(bob.root, "README.md"));
  expect(await bob.changes()).toEqual([]);
  bob.write({ "README.md": "Mine\n" });
  await bob.run("widen");
  await refusal(bob.commit(), "conflict");
  expect(await alice.recorded("README.md")).toBe(FILES["README.md"]);
});

test("a clone that is refused leaves no folder, and one that is cut short goes on", async () => {
  const { cloneInto, relay, url } = await pushed(FILES);
  const dir = join(scratch(), "new/clone");
  await refusal(cloneInto(dir, "bob", { url: `${url}s` }), "not_found");
  await refusal(cloneInto(dir, "bob", { only: ["wob"] }), "not_found");
  await refusal(cloneInto(dir, "bob", { branch: "nope" }), "not_found");
  expect(existsSync(join(dir, ".."))).toBe(false);
  await refusal(cloneInto(scratch({ mine: "" }), "bob"), "exists");
  relay.fail("readContents", async () => ({ status: 500 }));
  await refusal(cloneInto(dir, "bob"), "unreachable");
  await refusal(cloneInto(dir, "bob", { only: ["web"] }), "exists");
  await refusal(cloneInto(dir, "bob", { branch: "other" }), "exists");
  await cloneInto(dir, "bob", { only: ["."], branch: "main" });
  expect(filesUnder(dir)).toEqual(FILES);
});

test("a clone whose universe is gone is told how to go on, and a refused push is in the audit log", async () => {
  const { clone, server, tokenOf, url } = await pushed();
  const bob = await clone("bob");
  await server.admin.send("DELETE", "/api/universes/acme%2Fshop?confirm=acme%2Fshop");
  const { hint } = await refusal(bob.run("push", { url }), "exists");
  expect((await refusal(bob.run("detach"), "not_found")).hint).toContain(hint.slice(hint.indexOf("Go on")));
  expect(hint).toContain(`delete ${join(bob.root, ".cosm")}`);

  rmSync(join(bob.root, ".cosm"), { recursive: true });
  await initUniverse(bob.root);
  useToken(await tokenOf("rita", "read"));
  await refusal((await seatAt(bob.root, "rita")).run("push", { url }), "forbidden");
  expect(await server.admin.send("GET", "/api/audit?outcome=forbidden")).toMatchObject({
    entries: [{ universe: "acme/shop" }],
  });
});

test("a token that only reads can clone and follow, and its refused work stays", async () => {
  const { alice, clone, tokenOf } = await pushed();
  await alice.edit("tax", taxOf(2));
  useToken(await tokenOf("rita", "read"));
  const rita = await clone("rita");
  rita.type("shop/prices.py", "// 2", "// 3");
  await refusal(rita.commit(), "forbidden");
  expect(await rita.changes()).toEqual(["modified shop/prices.py#tax"]);
});

test("workspaces on this machine are looked into, and those on others are respected", async () => {
  const { alice, clone, open } = await pushed();
  const bob = await clone("bob");
  for (const seat of [alice, bob]) seat.type("shop/prices.py", "// 10", "// 2");
  expect((await alice.run("status")).overlaps).toMatchObject([{ state: "unrecorded", agent_id: "bob" }]);

  const far = { agent: "carol", requestId: "1", name: "far", path: `elsewhere:${bob.root}` };
  await (await open()).addWorkspace(far);
  const { workspaces } = await alice.run("workspace.list");
  expect(workspaces).toContainEqual(expect.objectContaining({ path: far.path, missing: false }));
  expect((await alice.run("gc", { keepDays: 0 })).warnings).toMatchObject([{ code: "kept" }]);
  await refusal(alice.run("workspace.remove", { name: "far" }), "in_use");
  await alice.run("workspace.remove", { name: "far", force: true });
  await alice.run("workspace.remove", { name: (await bob.run("status")).workspace });
  expect(await bob.changes()).toEqual(["modified shop/prices.py#tax"]);
});
