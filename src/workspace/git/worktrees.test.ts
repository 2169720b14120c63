import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { initUniverse } from "../../index.ts";
import { checkout, clean, gitRepository, seatInCheckout, withoutGit, withPlainGit } from "../../testing/checkout.ts";
import { member, PRICES, refusal, scratch, taxOf, writeFiles } from "../../testing/repository.ts";

withPlainGit();

const PAY = "def pay(items):\n    return 0\n";
const withTax = (divisor: number) => PRICES.replace("// 10", `// ${divisor}`);

describe("a linked worktree", () => {
  test("shares leases, and is warned of work elsewhere: on disk, pending or committed", async () => {
    const alice = await checkout();
    const other = alice.worktree("fix");
    const overlaps = async () => (await alice.run("status")).overlaps.map(({ state, branch }) => `${state} ${branch}`);
    alice.type("shop/prices.py", "// 10", "// 3");
    writeFiles(other, { "shop/prices.py": withTax(5) });
    expect(await overlaps()).toEqual(["unrecorded fix"]);
    const bob = await seatInCheckout(other, "bob");
    await bob.commit();
    expect(await overlaps()).toEqual(["unlanded fix"]);
    bob.gitCommit();
    await bob.run("lease.acquire", { symbols: ["pay"] });
    expect(await overlaps()).toEqual(["unlanded fix"]);
    await refusal(alice.edit("pay", PAY), "leased");
  });

  test("that is moved is found again, and one that is removed leaves its revisions", async () => {
    const alice = await checkout();
    const [first, moved] = [alice.worktree("fix"), join(scratch(), "moved")];
    const bob = await seatInCheckout(first, "bob");
    await bob.edit("tax", taxOf(5));
    const paths = async () => (await alice.run("workspace.list")).workspaces.map(({ path }) => path);
    alice.git("worktree", "move", first, moved);
    expect(await paths()).toEqual([alice.root, moved]);
    rmSync(moved, { recursive: true });
    expect(await paths()).toEqual([alice.root]);
    alice.git("worktree", "prune");
    alice.git("branch", "-qD", "fix");
    await alice.run("gc", { keepDays: 0 });
    expect(await alice.standing()).toEqual({ ...clean, shelved: ["Change tax"] });
  });

  test.each([[["-B", "fix"]], [["--detach"]]])(
    "made again with %j does not get what was thrown away",
    async (flags) => {
      const alice = await checkout();
      const path = join(scratch(), "attempt");
      alice.git("worktree", "add", "-q", ...flags, path);
      await (await seatInCheckout(path, "bob")).edit("tax", taxOf(5));
      alice.git("worktree", "remove", "--force", path);
      alice.git("worktree", "add", "-q", ...flags, path);
      const carol = await seatInCheckout(path, "carol");
      await carol.edit("pay", PAY);
      expect(carol.git("diff", "--name-only")).toBe("shop/checkout.py");
      expect((await carol.standing()).shelved).toEqual(["Change tax"]);
    },
  );

  test("that has landed leaves nothing on the shelf when it is removed", async () => {
    const alice = await checkout();
    const bob = await seatInCheckout(alice.worktree("fix"), "bob");
    await bob.edit("tax", taxOf(5));
    await bob.run("land");
    alice.git("worktree", "remove", "--force", bob.root);
    await alice.run("sync");
    expect([alice.read("shop/prices.py"), await alice.run("git.shelf")]).toEqual([withTax(5), { shelved: [] }]);
  });

  test("lands on the trunk, whose checkout takes it in on sync and commits a merge", async () => {
    const alice = await checkout();
    const bob = await seatInCheckout(alice.worktree("fix"), "bob");
    await bob.edit("tax", taxOf(5));
    bob.gitCommit();
    alice.type("README.md", "Prices", "Costs");
    alice.gitCommit();
    const refs = alice.git("show-ref");
    await bob.run("land");
    expect(bob.read("README.md")).toContain("Costs");
    expect((await alice.run("status")).git).toMatchObject({ pending: 0, incoming: 1 });
    expect(alice.read("shop/prices.py")).toBe(PRICES);
    await alice.run("sync");
    expect([alice.read("shop/prices.py"), alice.git("show-ref")]).toEqual([withTax(5), refs]);
    await alice.run("git.commit");
    expect(alice.git("rev-parse", "HEAD^2")).toBe(bob.git("rev-parse", "HEAD"));
    expect(await alice.standing()).toEqual(clean);
  });

  test.each([true, false])(
    "lands again after plain git commits on both sides (committed first: %s)",
    async (isCommitted) => {
      const alice = await checkout();
      const bob = await seatInCheckout(alice.worktree("fix"), "bob");
      for (const divisor of [5, 6, 7]) {
        await bob.edit("tax", taxOf(divisor));
        if (isCommitted) bob.gitCommit();
        await bob.run("land");
        if (!isCommitted) bob.gitCommit();
        await alice.run("sync");
        alice.gitCommit("By git");
        expect(alice.read("shop/prices.py")).toBe(withTax(divisor));
      }
    },
  );

  test("is a parent of the commit that squashes its landing with another's", async () => {
    const alice = await checkout();
    for (const [symbol, source] of [
      ["tax", taxOf(5)],
      ["pay", PAY],
    ] as const) {
      const bob = await seatInCheckout(alice.worktree(symbol), "bob");
      await bob.edit(symbol, source);
      bob.gitCommit();
      await bob.run("land");
    }
    await alice.run("sync");
    await alice.run("git.commit", { per: "all" });
    expect(alice.git("branch", "--no-merged")).toBe("");
  });

  test("has landed for good, though the trunk's checkout takes the files to another branch", async () => {
    const alice = await checkout();
    const bob = await seatInCheckout(alice.worktree("fix"), "bob");
    await bob.edit("tax", taxOf(5));
    await bob.run("land");
    await alice.edit("pay", PAY);
    alice.git("switch", "-qc", "mine");
    expect(await alice.standing()).toEqual({ ...clean, branch: "mine", pending: 2 });
    alice.gitCommit();
    alice.git("switch", "-q", "main");
    await alice.run("sync");
    expect([alice.read("shop/prices.py"), alice.git("diff", "--name-only")]).toEqual([withTax(5), "shop/prices.py"]);
  });

  test("may hold the first cosm command of all, and the main checkout then joins", async () => {
    const { root, git } = gitRepository();
    const path = join(scratch(), "fix");
    git("worktree", "add", "-qb", "fix", path);
    await initUniverse(path);
    expect(await (await seatInCheckout(root)).standing()).toEqual(clean);
    expect(await (await seatInCheckout(path)).standing()).toEqual({ ...clean, branch: "fix" });
  });
});

describe("a private workspace", () => {
  test("lands only its own work, whether git has committed or reset what it forked from", async () => {
    for (const [command, readme] of [
      ["commit -qam Work", "Costs"],
      ["reset -q --hard", "Prices"],
    ] as const) {
      const alice = await checkout();
      alice.type("README.md", "Prices", "Costs");
      if (readme === "Costs") await alice.edit("tax", taxOf(5));
      await alice.commit();
      const bob = await member(alice, "bob");
      await bob.edit("tax", taxOf(4));
      alice.git(...command.split(" "));
      await bob.run("land");
      await alice.run("sync");
      expect([alice.read("shop/prices.py"), alice.read("README.md")]).toEqual([
        withTax(4),
        expect.stringContaining(readme),
      ]);
      alice.gitCommit();
      expect((await alice.run("log", { target: "tax" })).revisions.map(({ agent_id }) => agent_id)).toContain("bob");
    }
  });

  test("made on a branch of git's lands there, and waits while git commits other work", async () => {
    const alice = await checkout();
    alice.git("switch", "-qc", "fix");
    const bob = await member(alice, "bob");
    await bob.edit("tax", taxOf(5));
    await bob.run("land");
    await alice.run("status");
    alice.type("README.md", "Prices", "Costs");
    alice.gitCommit();
    expect(await alice.run("status")).toMatchObject({ changes: [], shelved: [], git: { incoming: 1 } });
    await alice.run("sync");
    expect(alice.git("diff", "--name-only")).toBe("shop/prices.py");
    expect(await alice.recorded("shop/prices.py", "main")).toBe(PRICES);
    await alice.run("workspace.remove", { name: "bob" });
  });

  test("a checkout can switch to a private branch and back, but not to another of git's", async () => {
    const alice = await checkout();
    alice.git("switch", "-qc", "fix");
    await alice.run("switch", { branch: "part", create: true });
    await alice.edit("tax", taxOf(5));
    await alice.run("land");
    await refusal(alice.run("switch", { branch: "main" }), "invalid");
    await alice.run("switch", { branch: "fix" });
    expect(await alice.standing()).toEqual({ ...clean, branch: "fix", pending: 1 });
  });
});

describe("a universe that began with a revision of its own", () => {
  async function older() {
    const { root, git } = gitRepository();
    git("branch", "-m", "master");
    await withoutGit(() => initUniverse(root, { name: "shop" }));
    const alice = await seatInCheckout(root);
    await withoutGit(() => alice.edit("tax", taxOf(5)));
    alice.gitCommit();
    await withoutGit(() => alice.edit("pay", PAY));
    const bob = await withoutGit(() => member(alice, "bob"));
    return { alice, bob, log: await withoutGit(() => alice.run("log")) };
  }

  test("opens as it was, and keeps its history once git moves", async () => {
    const { alice, bob, log } = await older();
    expect(await alice.run("log")).toEqual(log);
    expect(await alice.changes()).toEqual([]);
    await bob.edit("tax", taxOf(4));
    alice.git("commit", "-q", "--allow-empty", "-m", "Empty");
    expect(await alice.standing()).toEqual({ ...clean, branch: "master", pending: 1 });
    await bob.run("land");
    await alice.run("sync");
    await alice.run("gc", { keepDays: 0 });
    expect(alice.read("shop/prices.py")).toBe(withTax(4));
    expect(await alice.intents()).toEqual(expect.arrayContaining(log.revisions.map(({ intent }) => intent)));
    expect((await alice.run("fsck")).problems).toEqual([]);
  });

  test("commits only what git lacks", async () => {
    const { alice } = await older();
    await alice.run("git.commit");
    expect(alice.git("log", "--format=%s")).toBe("Change pay\nWork\nStart");
  });

  test("keeps its history on the trunk, behind the commits made since", async () => {
    const { alice } = await older();
    alice.git("switch", "-qc", "fix");
    alice.gitCommit("Later");
    expect(await alice.intents()).toEqual(["Later", "Change pay", "Work", "Change tax", "Record shop"]);
  });

  test("takes a worktree", async () => {
    const { alice } = await older();
    const carol = await seatInCheckout(alice.worktree("fix"), "carol");
    await carol.run("sync");
    expect(carol.git("diff", "--name-only")).toBe("shop/checkout.py");
  });
});
