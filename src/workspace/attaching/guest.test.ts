import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initUniverse } from "../../index.ts";
import { checkout, gitIn, seatInCheckout, withPlainGit } from "../../testing/checkout.ts";
import { serving, useToken } from "../../testing/remote.ts";
import { refusal, scratch, taxOf } from "../../testing/repository.ts";
import { ADMIN_TOKEN } from "../../testing/server.ts";

withPlainGit();

const discountOf = (amount: number) => `def discount(amount):\n    return ${amount}\n`;

/** Alice has pushed her checkout, and bob has a git clone of it. Neither is an admin. */
async function twoRepositories() {
  const [site, alice] = [await serving(), await checkout()];
  const tokens = { alice: await site.tokenOf("alice"), bob: await site.tokenOf("bob") };
  const as = (name: keyof typeof tokens) => useToken(tokens[name]);
  as("alice");
  await alice.run("push", { url: site.url });
  const root = join(scratch(), "bobs");
  gitIn("/")("clone", "-q", alice.root, root);
  return { ...site, alice, root, as };
}

test("a guest's git moves only its own branches, and its work reaches the trunk by landing", async () => {
  const { alice, root, as, cloneInto } = await twoRepositories();
  await alice.edit("tax", taxOf(2));
  const trunk = (await alice.run("status")).revision;
  const alices = await seatInCheckout(alice.worktree("feature"));
  await alices.run("status");

  as("bob");
  const { branch } = await cloneInto(root, "bob");
  expect(branch).toMatch(/^bobs-\w{6}:main$/);
  const bob = await seatInCheckout(root, "bob");
  await bob.edit("discount", discountOf(1));
  bob.gitCommit();
  expect(await bob.standing()).toEqual({ branch, changes: 0, pending: 0, shelved: [] });
  const bobs = await seatInCheckout(bob.worktree("feature"), "bob");
  expect((await bobs.standing()).branch).toBe(branch.replace("main", "feature"));
  bob.git("switch", "-q", "--detach", "HEAD~1");
  await bob.run("workspace.list");
  bob.git("switch", "-q", "main");
  await bob.run("status");
  expect(await bob.universe.revisionOf({ revision: "main" })).toBe(trunk);

  await bob.run("land");
  expect(bob.read("shop/prices.py")).toContain(`${taxOf(2)}\n\n${discountOf(1)}`);
  as("alice");
  await alice.run("sync");
  expect(alice.read("shop/prices.py")).toBe(bob.read("shop/prices.py"));
  await alice.run("git.commit");
  expect(alice.git("status", "--porcelain")).toBe("");
  expect((await alice.run("workspace.list")).workspaces).toHaveLength(4);
  expect((await alice.run("fsck")).ok).toBe(true);
});

test("guests with one host name and one path have branches of their own", async () => {
  const { alice, root, as, cloneInto } = await twoRepositories();
  as("bob");
  const { branch } = await cloneInto(root, "bob");
  expect((await cloneInto(root, "bob")).branch).toBe(branch);
  renameSync(root, `${root}-elsewhere`);
  gitIn("/")("clone", "-q", alice.root, root);
  expect((await cloneInto(root, "bob")).branch).not.toBe(branch);
});

test("a checkout with a universe of its own is told to join, and keeps its files", async () => {
  const { root, as, url, cloneInto } = await twoRepositories();
  as("bob");
  await initUniverse(root);
  const bob = await seatInCheckout(root, "bob");
  await bob.edit("tax", taxOf(2));
  expect((await refusal(bob.run("push", { url }), "exists")).hint).toContain(`cosm clone ${url} .`);
  await cloneInto(root, "bob");
  expect(await bob.changes()).toEqual(["modified shop/prices.py#tax"]);
  expect((await bob.run("status")).server).toBe(url);
});

test("a guest that is behind the universe's first commit still merges from where they parted", async () => {
  const [{ url, cloneInto }, origin] = [await serving(), await checkout()];
  for (const divisor of [2, 3]) {
    origin.write({ "shop/checkout.py": `RATE = ${divisor}\n` });
    origin.gitCommit();
  }
  const [first, second] = [join(scratch(), "first"), join(scratch(), "second")];
  for (const root of [first, second]) gitIn("/")("clone", "-q", origin.root, root);
  await initUniverse(first);
  const alice = await seatInCheckout(first);
  await alice.run("push", { url });
  gitIn(second)("reset", "-q", "--hard", "HEAD~2");
  await cloneInto(second, "bob");
  const bob = await seatInCheckout(second, "bob");
  await bob.edit("tax", taxOf(4));
  expect((await bob.run("land")).changes).toMatchObject([{ address: "shop/prices.py#tax" }]);
  expect(bob.read("shop/checkout.py")).toBe("RATE = 3\n");

  await bob.run("detach");
  expect(await bob.standing()).toMatchObject({ branch: "main", shelved: [] });
  expect(bob.read("shop/prices.py")).toContain(taxOf(4));
});

test("only an admin's git moves a protected trunk, and anyone else's checkout can become a guest", async () => {
  const { alice, open, cloneInto } = await twoRepositories();
  const admin = await open({ token: ADMIN_TOKEN });
  await admin.configure({ agent: "admin", requestId: "1", settings: { "trunk.protected": true } });
  const trunk = await admin.revisionOf({ revision: "main" });
  alice.type("shop/prices.py", "// 10", "// 2");
  alice.gitCommit();
  expect((await refusal(alice.run("status"), "forbidden")).hint).toContain("cosm clone URL .");
  await cloneInto(alice.root, "alice");
  expect(await alice.standing()).toMatchObject({ branch: expect.stringMatching(/:main$/), changes: 0 });
  await refusal(alice.run("land"), "protected");
  expect(await admin.revisionOf({ revision: "main" })).toBe(trunk);
});
