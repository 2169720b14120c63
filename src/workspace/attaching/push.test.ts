import { cpSync, existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initUniverse } from "../../index.ts";
import { universeFile, withDatabase } from "../../testing/database.ts";
import { filesUnder } from "../../testing/folders.ts";
import { loseAnswer } from "../../testing/relay.ts";
import { pushed, serving, useToken } from "../../testing/remote.ts";
import { member, refusal, repository, type Seat, SHOP, scratch, seatAt, taxOf } from "../../testing/repository.ts";
import { openLocalUniverse } from "../../universe/local.ts";

const discountOf = (amount: number) => `def discount(amount):\n    return ${amount}\n`;
const history = async (seat: Seat) => (await seat.run("log")).revisions;

/** A local universe of its own, from a backup of this one. */
async function copyOf(seat: Seat, agent: string) {
  const [file, root] = [join(scratch(), "backup"), scratch()];
  await seat.run("backup", { file });
  await initUniverse(root, { from: file, agent });
  return seatAt(root, agent);
}

test("all of a universe goes, and every workspace of it follows", async () => {
  const { url, clone, relay } = await serving();
  const alice = await repository({ ...SHOP, "__proto__/crlf.py": "\ufeffdef é():\r\n\treturn '😀'", empty: "" });
  writeFileSync(Buffer.concat([Buffer.from(`${alice.root}/latin-`), Buffer.of(0xe9)]), Buffer.of(0, 255));
  symlinkSync("shop", join(alice.root, "link"));
  await alice.commit({ lineage: { prompt: "Add odd files" } });
  const bob = await member(alice, "bob");
  await bob.edit("tax", taxOf(2));
  await bob.run("proposal.create");
  const before = await history(alice);
  const stale = await openLocalUniverse(universeFile(alice.root));
  for (const last of ["pages", "publish"]) relay.fail(last, loseAnswer);

  expect(await alice.run("push", { url })).toMatchObject({ universe: "acme/shop", outcome: "created" });
  const carol = await clone("carol");
  expect(filesUnder(carol.root)).toEqual(filesUnder(alice.root));
  expect(await history(carol)).toEqual(before);
  expect((await carol.run("fsck")).ok).toBe(true);
  await bob.run("proposal.land");
  expect(await carol.changes()).toEqual([]);
  expect(carol.read("shop/prices.py")).toContain(taxOf(2));
  const forking = stale.createBranch({ agent: "dan", requestId: "1", name: "fork", parent: "main" });
  await expect(forking.finally(() => stale.close())).rejects.toThrow(`has moved to ${url}`);
  expect((await alice.run("push", { url })).outcome).toBe("attached");
});

test("a push that never heard back can be run again, and takes along what was done since", async () => {
  const { url, clone, relay } = await serving();
  const alice = await repository();
  relay.fail("publish", (deliver) => deliver().then(() => ({ status: 500 })));
  await refusal(alice.run("push", { url }), "unreachable");
  await alice.run("rename", { symbol: "tax", name: "levy", lineage: { prompt: "Call it a levy" } });
  const before = await history(alice);
  expect(await alice.run("push", { url })).toMatchObject({ outcome: "updated", revisions: 1 });
  const bob = await clone("bob");
  expect(await history(bob)).toEqual(before);
  expect((await bob.run("log", { target: "levy" })).revisions).toHaveLength(2);
  expect((await bob.run("fsck")).ok).toBe(true);
});

test("a push joins an earlier one that the server finishes meanwhile", async () => {
  const [{ url, relay }, alice] = [await serving(), await repository()];
  let earlier = async (): Promise<unknown> => undefined;
  relay.fail("publish", async (deliver) => {
    earlier = deliver;
    // A killed command gives nothing up.
    relay.fail(/^u[0-9a-f]+$/, async () => ({ status: 500 }));
    return { status: 500 };
  });
  relay.fail("publish", (deliver) => earlier().then(deliver));
  await refusal(alice.run("push", { url }), "unreachable");
  expect((await alice.run("push", { url })).outcome).toBe("attached");
});

test("the server builds its own index, and names no universe that is damaged", async () => {
  const { url, server } = await serving();
  const [damaged, misindexed] = [await repository(), await repository()];
  withDatabase(universeFile(damaged.root), (db) => db.exec("update revisions set intent = 'Forged'"));
  await refusal(damaged.run("push", { url }), "invalid");
  expect(await server.hub.names()).toEqual([]);
  withDatabase(universeFile(misindexed.root), (db) => db.exec("delete from index_edges"));
  await misindexed.run("push", { url });
  expect((await misindexed.run("fsck")).ok).toBe(true);
});

test("one that is behind catches up, one that has diverged goes on a branch, and a stranger is refused", async () => {
  const { alice, url } = await pushed();
  const [behind, diverged] = [await copyOf(alice, "bob"), await copyOf(alice, "carol")];
  await alice.edit("tax", taxOf(2));
  behind.write({ "notes.txt": "Unrecorded" });
  expect((await behind.run("push", { url })).outcome).toBe("attached");
  expect(filesUnder(behind.root)).toEqual({ ...filesUnder(alice.root), "notes.txt": "Unrecorded" });
  await behind.run("switch", { branch: "mine", create: true });
  const { workspaces } = await alice.run("workspace.list");
  expect(workspaces.find(({ current }) => current)).toMatchObject({ workspace: "main", branch: "main" });

  await diverged.edit("discount", discountOf(1));
  expect((await refusal(diverged.run("push", { url }), "conflict")).hint).toContain("--branch");
  await diverged.run("push", { url, branch: "carols" });
  expect((await diverged.run("status")).server).toBeUndefined();
  await alice.run("land", { branch: "carols" });
  expect(alice.read("shop/prices.py")).toContain(`${taxOf(2)}\n\n${discountOf(1)}`);

  await refusal((await repository({ "a.txt": "a" })).run("push", { url }), "exists");
});

test("pushed revisions meet leases, and a token pushes only its own", async () => {
  const { alice, url, tokenOf } = await pushed();
  const bob = await copyOf(alice, "bob");
  await bob.edit("tax", taxOf(2));
  await alice.run("lease.acquire", { symbols: ["tax"] });
  useToken(await tokenOf("carol"));
  await refusal(bob.as("carol").run("push", { url }), "forbidden");
  useToken(await tokenOf("bob"));
  await refusal(bob.run("push", { url }), "leased");
  expect((await bob.run("status")).server).toBeUndefined();
});

test("detach brings everything home, and a push takes it back", async () => {
  const { alice, url, clone } = await pushed();
  const [bob, carol] = [await member(alice, "bob"), await clone("carol")];
  await carol.edit("tax", taxOf(2));
  await alice.run("detach");
  await bob.edit("discount", discountOf(1));
  await bob.run("land");
  expect(await history(carol)).toHaveLength(2);
  expect((await alice.run("fsck")).ok).toBe(true);
  await alice.run("push", { url });
  expect(await history(carol)).toEqual(await history(alice));
  expect(filesUnder(carol.root)).toEqual(filesUnder(bob.root));
});

test("a process that sleeps through a push and a detach wakes to the universe as it is", async () => {
  const [{ url }, alice] = [await serving(), await repository()];
  const sleeper = await seatAt(alice.root);
  await alice.run("push", { url });
  await alice.edit("tax", taxOf(2));
  await alice.run("detach");
  await sleeper.edit("discount", discountOf(1));
  expect(await history(alice)).toHaveLength(3);
});

test("the file that a push leaves behind can be restored", async () => {
  const { alice, relay } = await pushed();
  relay.stop();
  await alice.close();
  await initUniverse(alice.root, { from: universeFile(alice.root) });
  expect((await (await seatAt(alice.root)).edit("tax", taxOf(2))).changed).toBe(true);
});

test("a server's settings run nothing here, even from a backup", async () => {
  const { alice, open, clone } = await pushed({ ...SHOP, ".gitignore": "ran\nkey\n" });
  const settings = { "workspace.setup": "echo > ran", "workspace.copy": ["key"] };
  await (await open()).configure({ agent: "admin", requestId: "1", settings });
  for (const seat of [await clone("bob"), await copyOf(alice, "carol")]) {
    seat.write({ key: "secret" });
    expect(filesUnder((await member(seat, "first")).root)).toEqual({ ...SHOP, ".gitignore": "ran\nkey\n" });
    await seat.run("config", { key: "workspace.setup", value: "echo > ran" });
    expect(existsSync(join((await member(seat, "second")).root, "ran"))).toBe(true);
  }
});

test("a server that went back to a backup costs no file, and reverts nobody", async () => {
  const { alice, url, server, clone } = await pushed();
  const backup = await copyOf(alice, "admin");
  await alice.edit("tax", taxOf(2));
  const newcomer = await clone("carol");
  await server.hub.remove("acme/shop");
  await backup.run("push", { url });
  await (await clone("bob")).edit("discount", discountOf(1));
  for (const seat of [alice, newcomer]) {
    expect(await seat.changes()).toEqual(["modified shop/prices.py#tax"]);
    expect(seat.read("shop/prices.py")).toContain(`${taxOf(2)}\n\n${discountOf(1)}`);
  }
});

test("another universe under the same name is noticed", async () => {
  const { alice, url, server } = await pushed();
  await server.hub.remove("acme/shop");
  await (await repository({ "a.txt": "a" })).run("push", { url });
  await refusal(alice.run("status"), "no_universe");
  await refusal(alice.run("push", { url }), "exists");
  expect(filesUnder(alice.root)).toEqual(SHOP);
});

test("a copy of a clone's folder works, and a server's new address is taken", async () => {
  const { alice, server } = await pushed();
  const root = scratch();
  cpSync(alice.root, root, { recursive: true });
  const copy = await seatAt(root);
  await copy.run("push", { url: `${server.url}/acme/shop` });
  await copy.edit("tax", taxOf(2));
  expect(await history(alice)).toHaveLength(2);
});
