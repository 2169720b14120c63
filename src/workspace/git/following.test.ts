import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { initUniverse, openUniverse } from "../../index.ts";
import { checkout, clean, gitIn, gitRepository, seatInCheckout, withPlainGit } from "../../testing/checkout.ts";
import { PRICES, refusal, SHOP, scratch, taxOf, writeFiles } from "../../testing/repository.ts";

withPlainGit();

const DISCOUNT = "def discount(amount):\n    return 1\n";
const PAY = "def pay(items):\n    return 0\n";

describe("init", () => {
  test("starts from HEAD, and leaves uncommitted work unrecorded", async () => {
    const { root, git } = gitRepository();
    writeFiles(root, { "shop/prices.py": PRICES.replace("// 10", "// 3") });
    const index = readFileSync(join(root, ".git/index"));
    await initUniverse(root);
    const alice = await seatInCheckout(root);
    expect(await alice.changes()).toEqual(["modified shop/prices.py#tax"]);
    expect(await alice.intents()).toEqual(["Start"]);
    expect((await alice.run("status")).git).toMatchObject({ branch: "main", commit: git("rev-parse", "HEAD") });
    expect(readFileSync(join(root, ".git/index"))).toEqual(index);
  });

  test("on a feature branch or a detached HEAD, the trunk is git's default branch", async () => {
    for (const [move, branch] of [
      [["-b", "fix"], "fix"],
      [["--detach"], "detached:main"],
    ] as const) {
      const { root, git } = gitRepository();
      git("checkout", "-q", ...move);
      git("rm", "-q", "README.md");
      git("commit", "-qm", "Shorten");
      await initUniverse(root);
      const alice = await seatInCheckout(root);
      expect(await alice.run("status")).toMatchObject({ branch, parent: "main", ahead: 1, changes: [] });
    }
  });

  test("before the first commit the folder is recorded, and that commit absorbs it", async () => {
    const root = scratch(SHOP);
    gitIn(root)("init", "-qb", "master");
    await initUniverse(root, { name: "shop" });
    const alice = await seatInCheckout(root);
    await alice.edit("tax", taxOf(5));
    alice.git("checkout", "-qb", "trunk");
    alice.git("add", "shop");
    alice.git("commit", "-qm", "First");
    expect(await alice.standing()).toEqual({ ...clean, branch: "trunk", pending: 1 });
    expect((await alice.universe.info()).trunk).toBe("trunk");
    expect(await alice.intents("tax")).toContain("Change tax");
  });

  test("a subfolder, or a machine without git, gets a universe that does not follow, and is told", async () => {
    const { root } = gitRepository();
    expect((await initUniverse(join(root, "shop"))).warnings).toMatchObject([{ code: "no_git" }]);
    const other = gitRepository();
    const path = process.env.PATH;
    vi.stubEnv("PATH", scratch());
    expect((await initUniverse(other.root)).warnings).toMatchObject([{ code: "no_git" }]);
    const alice = await seatInCheckout(other.root);
    await alice.edit("tax", taxOf(5));
    vi.stubEnv("PATH", path);
    alice.gitCommit();
    expect(await alice.changes()).toEqual([]);
  });
});

describe("git commit", () => {
  test("absorbs revisions, even one that a later one wrote over", async () => {
    const alice = await checkout();
    await alice.edit("tax", taxOf(5), { intent: "Five" });
    await alice.edit("tax", taxOf(4), { intent: "Four" });
    alice.gitCommit();
    expect(await alice.standing()).toEqual(clean);
    expect(await alice.intents("tax")).toEqual(expect.arrayContaining(["Five", "Four"]));
  });

  test("of one file carries the rest, with its author and prompt", async () => {
    const alice = await checkout();
    await alice.as("bob").edit("pay", PAY, { lineage: { prompt: "Make it free", model: "m" } });
    await alice.edit("tax", taxOf(5));
    alice.git("commit", "-qm", "Tax", "shop/prices.py");
    expect(await alice.standing()).toEqual({ ...clean, pending: 1 });
    const [newest] = (await alice.run("log")).revisions;
    expect(newest).toMatchObject({ agent_id: "bob", intent: "Change pay", prompt: "Make it free", model: "m" });
  });

  test("of part of one revision carries the other part", async () => {
    const alice = await checkout();
    alice.type("shop/prices.py", "// 10", "// 5");
    alice.git("add", "-A");
    alice.type("shop/prices.py", "return 0", "return 1");
    await alice.commit();
    alice.git("commit", "-qm", "Half");
    expect(await alice.standing()).toEqual({ ...clean, pending: 1 });
    const { changes } = await alice.run("diff", { rev: "HEAD" });
    expect(changes.map(({ address }) => address)).toEqual(["shop/prices.py#discount"]);
  });

  test("absorbs a revision that was reworked by hand, and leaves later hand edits unrecorded", async () => {
    const alice = await checkout();
    await alice.edit("tax", "def tax(amount):\n    rate = lookup(amount)\n    return amount // rate\n");
    alice.type("shop/prices.py", "// rate", "// rate + 1");
    alice.gitCommit();
    alice.type("shop/prices.py", "return 0", "return 1");
    expect(await alice.standing()).toEqual({ ...clean, changes: 1 });
    expect(await alice.intents("tax")).toContain("Change tax");
  });

  test("--amend keeps the intent, and reset --soft makes it pending again", async () => {
    const alice = await checkout();
    const { revision } = await alice.edit("tax", taxOf(5));
    alice.gitCommit();
    await alice.standing();
    alice.git("commit", "-q", "--amend", "-m", "Better words");
    expect(await alice.intents("tax")).toContain("Change tax");
    alice.git("reset", "-q", "--soft", "HEAD~1");
    expect(await alice.standing()).toEqual({ ...clean, pending: 1 });
    expect((await alice.run("status")).revision).toBe(revision);
  });

  test("on a branch that was left again before cosm ran shelves nothing", async () => {
    const alice = await checkout();
    await alice.edit("tax", taxOf(5));
    alice.git("switch", "-qc", "fix");
    alice.gitCommit();
    alice.git("switch", "-q", "main");
    expect(await alice.standing()).toEqual(clean);
    expect(await alice.intents("tax")).toEqual(["Start"]);
    alice.git("switch", "-q", "fix");
    expect(await alice.intents("tax")).toContain("Change tax");
  });

  test("an absorbed revision can still be undone", async () => {
    const alice = await checkout();
    const { revision } = await alice.edit("tax", taxOf(5));
    await alice.edit("discount", DISCOUNT);
    alice.gitCommit();
    await alice.run("undo", { revision });
    expect(alice.read("shop/prices.py")).toBe(PRICES.replace("return 0", "return 1"));
    await alice.run("undo");
    expect(alice.read("shop/prices.py")).toBe(PRICES);
  });
});

describe("the shelf", () => {
  test("takes what git stash takes, and gives it back on stash pop", async () => {
    const alice = await checkout();
    await alice.edit("tax", taxOf(5), { intent: "Five" });
    const { revision } = await alice.edit("tax", taxOf(4), { intent: "Four" });
    alice.git("stash", "-q");
    expect(await alice.standing()).toEqual({ ...clean, shelved: ["Five", "Four"] });
    alice.git("stash", "pop", "-q");
    expect(await alice.standing()).toEqual({ ...clean, pending: 2 });
    expect((await alice.run("status")).revision).toBe(revision);
  });

  test("outlasts gc, and unshelve puts a revision back as its author's", async () => {
    const alice = await checkout();
    await alice.as("bob").edit("tax", taxOf(5));
    alice.git("reset", "-q", "--hard");
    await alice.edit("discount", DISCOUNT);
    await alice.run("gc", { keepDays: 0 });
    await alice.run("git.unshelve");
    expect(alice.read("shop/prices.py")).toBe(PRICES.replace("// 10", "// 5").replace("return 0", "return 1"));
    expect(await alice.standing()).toEqual({ ...clean, pending: 2 });
    expect((await alice.run("log")).revisions[0]).toMatchObject({ agent_id: "bob", intent: "Change tax" });
    expect((await alice.run("fsck")).problems).toEqual([]);
  });

  test("refuses to put back what conflicts, and drops only by name", async () => {
    const alice = await checkout();
    const { revision } = await alice.edit("tax", taxOf(5));
    alice.git("restore", ".");
    await alice.as("bob").edit("tax", taxOf(7));
    await refusal(alice.run("git.unshelve"), "conflict");
    await refusal(alice.run("git.shelf", { drop: ["HEAD"] }), "not_found");
    expect(await alice.run("git.shelf", { drop: [revision] })).toEqual({ shelved: [] });
  });

  test("takes only the file that git restore put back", async () => {
    const alice = await checkout();
    await alice.run("rename", { symbol: "Cart", name: "Basket", intent: "Rename" });
    alice.git("restore", "shop/checkout.py");
    expect(await alice.run("status")).toMatchObject({
      changes: [],
      git: { pending: 1 },
      shelved: [{ paths: ["shop/checkout.py"] }],
    });
  });

  test("takes what a dropped commit had absorbed", async () => {
    const alice = await checkout();
    await alice.edit("tax", taxOf(5));
    alice.gitCommit();
    await alice.standing();
    alice.git("reset", "-q", "--hard", "HEAD~1");
    expect(await alice.standing()).toEqual({ ...clean, shelved: ["Change tax"] });
  });
});

describe("branches", () => {
  test("pending revisions go where git takes the files, and a deleted branch goes too", async () => {
    const alice = await checkout();
    await alice.edit("tax", taxOf(5));
    alice.git("switch", "-qc", "fix");
    expect(await alice.standing()).toEqual({ ...clean, branch: "fix", pending: 1 });
    expect(await alice.recorded("shop/prices.py", "main")).toBe(PRICES);
    alice.gitCommit();
    alice.git("switch", "-q", "main");
    alice.git("merge", "-q", "fix");
    alice.git("branch", "-qd", "fix");
    expect(await alice.standing()).toEqual(clean);
    expect(await alice.intents("tax")).toContain("Change tax");
    expect((await alice.run("branch")).branches.map(({ branch }) => branch)).toEqual(["main"]);
    expect((await alice.run("fsck")).problems).toEqual([]);
  });

  test("a renamed trunk is still the trunk, and so is one that is deleted and made again", async () => {
    const alice = await checkout();
    alice.git("branch", "-m", "trunk");
    expect(await alice.standing()).toEqual({ ...clean, branch: "trunk" });
    alice.git("switch", "-qc", "fix");
    alice.git("branch", "-qD", "trunk");
    expect(await alice.run("status")).toMatchObject({ branch: "fix", parent: "trunk" });
  });

  test("coming back from a private branch finds what git committed meanwhile", async () => {
    const alice = await checkout();
    await alice.run("switch", { branch: "private", create: true });
    await alice.edit("tax", taxOf(5));
    alice.gitCommit();
    await alice.run("switch", { branch: "main" });
    expect([await alice.standing(), alice.git("status", "--porcelain")]).toEqual([clean, ""]);
  });

  test("git reset ends a sync that met conflicts", async () => {
    const alice = await checkout();
    alice.git("branch", "fix");
    alice.write({ "shop/prices.py": PRICES.replace("// 10", "// 5"), "README.md": "New" });
    alice.gitCommit();
    alice.git("switch", "-q", "fix");
    await alice.edit("tax", taxOf(6));
    await refusal(alice.run("sync"), "conflict");
    alice.git("reset", "-q", "--hard");
    expect(await alice.run("status")).toMatchObject({
      syncing: false,
      changes: [],
      shelved: [{ intent: "Change tax" }],
    });
  });

  test("carrying a proposal's revisions to its target does not land it", async () => {
    const alice = await checkout();
    alice.git("switch", "-qc", "fix");
    await alice.edit("tax", taxOf(5));
    await alice.run("proposal.create", { title: "Five" });
    alice.git("switch", "-q", "main");
    expect((await alice.standing()).pending).toBe(1);
    expect(await alice.universe.proposal({ proposal: "1" })).toMatchObject({ state: "open" });
  });

  test("nothing is recorded on an orphan branch until it has a commit", async () => {
    const alice = await checkout();
    alice.git("switch", "-q", "--orphan", "pages");
    alice.write({ "index.html": "" });
    await refusal(alice.commit(), "conflict");
    alice.gitCommit();
    expect(await alice.standing()).toEqual({ ...clean, branch: "pages" });
  });

  test("a pull with --autostash carries them onto the other side's change to the same file", async () => {
    const alice = await checkout();
    const other = scratch();
    alice.git("clone", "-q", ".", other);
    writeFiles(other, { "shop/prices.py": PRICES.replace("len(items)", "0") });
    gitIn(other)("commit", "-qam", "Theirs");
    await alice.edit("tax", taxOf(5));
    alice.git("pull", "-q", "--rebase", "--autostash", other, "main");
    expect(await alice.standing()).toEqual({ ...clean, pending: 1 });
    expect(await alice.intents()).toEqual(["Change tax", "Theirs", "Start"]);
  });

  test("during a rebase nothing is written, and afterwards the intents are still there", async () => {
    const alice = await checkout();
    alice.git("switch", "-qc", "fix");
    await alice.edit("tax", taxOf(5));
    alice.gitCommit();
    alice.git("switch", "-q", "main");
    alice.type("shop/prices.py", "// 10", "// 7");
    alice.gitCommit();
    await alice.standing();
    expect(() => alice.git("rebase", "main", "fix")).toThrow();
    const marked = alice.read("shop/prices.py");
    expect((await alice.run("status")).git?.under_way).toBe("rebase");
    await refusal(alice.edit("pay", PAY), "conflict");
    await refusal(alice.run("restore", { targets: ["."] }), "conflict");
    expect(alice.read("shop/prices.py")).toBe(marked);
    alice.git("checkout", "--theirs", ".");
    alice.git("add", "-A");
    alice.git("rebase", "--continue");
    expect(await alice.standing()).toEqual({ ...clean, branch: "fix" });
    expect(await alice.intents("tax")).toContain("Change tax");
  });

  test("on a branch far from the trunk the index moves along, and stays right", async () => {
    const alice = await checkout();
    alice.git("switch", "-qc", "far");
    alice.write(Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`m${at}.py`, `def f${at}():\n    pass\n`])));
    alice.gitCommit();
    const near = (await alice.universe.census()).symbols;
    await alice.standing();
    expect((await alice.universe.census()).symbols).toBe(near + 30);
    expect((await alice.run("fsck")).problems).toEqual([]);
    await refusal(alice.run("show", { symbol: "f1", rev: "main" }), "not_found");
    alice.git("switch", "-q", "main");
    await alice.standing();
    expect((await alice.universe.census()).symbols).toBe(near);
  });
});

test.skipIf(process.platform === "win32")("while git has not moved, it is not started", async () => {
  const alice = await checkout({ ...SHOP, ".gitattributes": "* text=auto\n*.png filter=lfs\n" });
  alice.git("pack-refs", "--all");
  const bin = scratch({ git: '#!/bin/sh\n: > "$0.ran"\nexit 1\n' });
  chmodSync(join(bin, "git"), 0o755);
  vi.stubEnv("PATH", bin);
  await alice.edit("tax", taxOf(5));
  alice.type("README.md", "Prices", "Costs");
  rmSync(join(alice.root, "shop/__init__.py"));
  expect((await alice.standing()).pending).toBe(1);
  await alice.commit();
  await alice.run("sync");
  expect(existsSync(join(bin, "git.ran"))).toBe(false);
});

test("a watching process notices a commit, which touches no working file", async () => {
  const alice = await checkout();
  const watching = await openUniverse(alice.root, { agent: "alice", watch: true });
  await watching.run("edit", { symbol: "tax", source: taxOf(5), intent: "Five" });
  alice.gitCommit();
  expect((await watching.run("status", {})).git?.pending).toBe(0);
  alice.git("checkout", "-q", "HEAD~1");
  expect((await watching.run("show", { symbol: "tax" })).source).toContain("// 10");
  expect((await watching.run("status", {})).changes).toEqual([]);
  await watching.close();
});
