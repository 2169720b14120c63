import { chmodSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { expectSound, gitAt, imported, intentsOf, newGit } from "../testing/histories.ts";
import { COSM } from "../testing/processes.ts";
import { PRICES, repository, type Seat, scratch, taxOf } from "../testing/repository.ts";

function cloneOf({ root }: Seat) {
  const program = join(dirname(COSM), "git-remote-cosm.js");
  const bin = scratch({ "git-remote-cosm": `#!/bin/sh\nexec "${process.execPath}" "${program}" "$@"\n` });
  chmodSync(join(bin, "git-remote-cosm"), 0o755);
  const clone = gitAt(scratch(), { PATH: bin + delimiter + process.env.PATH, COSM_AGENT: "grace" });
  clone.git("clone", "-q", `cosm::${root}`, ".");
  const refused = (...args: string[]) => {
    const { status, stderr } = clone.attempt("push", ...args);
    expect(status).not.toBe(0);
    return stderr;
  };
  return { ...clone, refused };
}

const USER = "from .prices import discount\n\n\ndef offer():\n    return discount(1)\n";
const WITHOUT_DISCOUNT = PRICES.replace("def discount(amount):\n    return 0\n\n\n", "");

test("clone, push and pull, with pushed commits keeping their hashes", async () => {
  const alice = await repository();
  const grace = cloneOf(alice);
  expect(readFileSync(join(grace.folder, "shop/prices.py"), "utf8")).toBe(PRICES);
  const pushed = grace.commit("Raise the tax", { "shop/prices.py": PRICES.replace("// 10", "// 5") });
  grace.git("tag", "-a", "-m", "First", "v1");
  grace.git("push", "--dry-run", "origin", "main", "v1");
  expect(await intentsOf(alice, "tax")).toEqual(["Record shop"]);
  grace.git("push", "origin", "main", "v1", "main:topic");
  expect(await intentsOf(alice, "tax")).toEqual(["Raise the tax", "Record shop"]);
  await alice.run("show", { symbol: "tax" });
  await alice.edit("tax", taxOf(4));
  grace.git("pull", "-q", "--ff-only");
  expect(grace.git("log", "-1", "--format=%an %P")).toBe(`alice ${pushed}`);
  grace.git("push", "origin", ":topic");
  const second = cloneOf(alice);
  expect(second.refs()).toBe(grace.refs());
  second.git("fsck", "--strict");
  await expectSound(alice);
});

test("a SHA-256 universe is cloned as one", async () => {
  const source = newGit("--object-format=sha256");
  source.commit("Start", { "prices.py": taxOf(10) });
  const grace = cloneOf(await imported(source));
  expect(grace.refs()).toBe(source.refs());
  grace.commit("More", { "notes.txt": "" });
  grace.git("push");
});

test("git shows why a push is refused: a lease, a syntax error, or history that would be lost", async () => {
  const alice = await repository();
  const grace = cloneOf(alice);
  await alice.run("lease.acquire", { symbols: ["tax"], ttl: 600 });
  grace.commit("Raise the tax", { "shop/prices.py": PRICES.replace("// 10", "// 5") });
  expect(grace.refused()).toMatch(/remote rejected.*Symbol tax locked by alice/);
  await alice.run("lease.release");
  grace.commit("Break it", { "broken.py": "def broken(:\n" });
  expect(grace.refused()).toMatch(/-o allow-syntax-errors[\s\S]*Syntax error in broken.py/);
  grace.git("push", "-o", "allow-syntax-errors");
  expect(grace.refused("--force", "origin", "HEAD~1:main")).toContain("non-fast-forward");
  grace.git("commit", "-q", "--amend", "-m", "Reworded");
  expect(grace.refused("--force")).toContain("non-fast-forward");
  expect((await intentsOf(alice))[0]).toBe("Break it");
});

test.each(["--rebase", "--no-rebase"])("a use of what the trunk has removed is refused after pull %s", async (how) => {
  const alice = await repository();
  const grace = cloneOf(alice);
  grace.commit("Offer a discount", { "shop/offer.py": USER });
  await alice.run("remove", { symbol: "discount", intent: "Drop discounts" });
  grace.git("pull", "-q", "--no-edit", how);
  expect(grace.refused()).toMatch(/contract: .*discount/);
  grace.git("push", "-o", "force");
});

test("removing what the trunk has come to use is refused there, and only warned about on a branch", async () => {
  const alice = await repository();
  const grace = cloneOf(alice);
  grace.commit("Drop discounts", { "shop/prices.py": WITHOUT_DISCOUNT });
  alice.write({ "shop/offer.py": USER });
  await alice.commit();
  grace.git("pull", "-q", "--rebase");
  expect(grace.refused()).toMatch(/contract: shop\/offer.py/);
  expect(grace.attempt("push", "origin", "main:topic")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("warning: shop/offer.py"),
  });
  expect((await alice.run("lease.acquire", { symbols: ["discount"] })).overlaps).toMatchObject([
    { branch: "topic", state: "unlanded" },
  ]);
});
