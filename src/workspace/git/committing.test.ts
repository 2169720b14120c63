import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initUniverse } from "../../index.ts";
import { checkout, clean, gitIn, seatInCheckout, withPlainGit } from "../../testing/checkout.ts";
import { refusal, SHOP, scratch, taxOf, writeFiles } from "../../testing/repository.ts";

withPlainGit();

async function withThreeRevisions() {
  const alice = await checkout();
  await alice.edit("tax", taxOf(5), { intent: "Five", lineage: { run_id: "one", prompt: "Secret words" } });
  await alice.edit("tax", taxOf(4), { intent: "Four", lineage: { run_id: "one" } });
  await alice.as("bob").edit("pay", "def pay(items):\n    return 0\n", { intent: "Free", lineage: { run_id: "two" } });
  return alice;
}

function program(text: string) {
  const file = join(scratch({ program: `#!/bin/sh\n${text}\n` }), "program");
  chmodSync(file, 0o755);
  return file;
}

test.each([
  ["revision", ["Free", "Four", "Five"]],
  ["run", ["Free", "Five, and 1 more change"]],
  ["all", ["Five, and 2 more changes"]],
] as const)("makes commits per %s", async (per, subjects) => {
  const alice = await withThreeRevisions();
  expect((await alice.run("git.commit", { per, dryRun: true })).commits).toHaveLength(subjects.length);
  await alice.run("git.commit", { per });
  expect(alice.git("log", "--format=%an %s").split("\n")).toEqual([...subjects, "Start"].map((one) => `Dana ${one}`));
  expect(alice.git("log")).toContain("Cosm-Agent: bob");
  expect(alice.git("log")).not.toContain("Secret words");
  expect(alice.git("status", "--porcelain")).toBe("");
  expect(await alice.standing()).toEqual(clean);
  expect((await alice.run("git.commit")).commits).toEqual([]);
});

test("leaves staged work staged and unstaged work unstaged, even in the revisions' files", async () => {
  const alice = await checkout();
  alice.type("shop/prices.py", "return 0", "return 1");
  alice.write({ "new.txt": "staged\n" });
  alice.git("add", "-A");
  alice.type("shop/prices.py", "len(items)", "2");
  await alice.edit("tax", taxOf(5));
  const onDisk = alice.read("shop/prices.py");
  await alice.run("git.commit");
  const added = (...words: string[]) => alice.git(...words).match(/^\+[^+].*/gm);
  expect(added("show")).toEqual(["+    return amount // 5"]);
  expect(added("diff", "--cached")).toEqual(["+staged", "+    return 1"]);
  expect(added("diff")).toEqual(["+        return 2"]);
  expect(alice.read("shop/prices.py")).toBe(onDisk);
  expect(await alice.standing()).toMatchObject({ pending: 0, shelved: [] });
});

test("takes in its stride an earlier revision that is staged, and refuses other staged text in the way", async () => {
  const alice = await checkout();
  await alice.edit("tax", taxOf(5));
  alice.git("add", "-A");
  await alice.edit("tax", taxOf(4));
  await alice.run("git.commit", { per: "all" });
  expect(alice.git("status", "--porcelain")).toBe("");
  alice.type("shop/prices.py", "// 4", "// 3");
  alice.git("add", "-A");
  alice.type("shop/prices.py", "// 3", "// 2");
  await alice.commit();
  const before = [alice.git("rev-parse", "HEAD"), alice.git("ls-files", "--stage")];
  await refusal(alice.run("git.commit"), "conflict");
  expect([alice.git("rev-parse", "HEAD"), alice.git("ls-files", "--stage")]).toEqual(before);
});

test("makes a repository's first commit", async () => {
  const root = scratch(SHOP);
  gitIn(root)("init", "-qb", "main");
  await initUniverse(root, { name: "shop" });
  const alice = await seatInCheckout(root);
  await alice.edit("tax", taxOf(5));
  await alice.run("git.commit");
  expect([alice.git("log", "--format=%s"), alice.git("status", "--porcelain")]).toEqual([
    "Change tax\nRecord shop",
    "",
  ]);
  expect(await alice.standing()).toEqual(clean);
});

test("commits to a branch that is not checked out", async () => {
  const alice = await checkout();
  alice.git("switch", "-qc", "fix");
  await alice.edit("tax", taxOf(5));
  await alice.run("land");
  await alice.run("git.commit", { branch: "main", message: "Five" });
  expect(alice.git("log", "--format=%s", "main")).toBe("Five\nStart");
  expect(alice.git("status", "--porcelain")).toBe(" M shop/prices.py");
});

test.skipIf(process.platform === "win32")("signs as git is set to, and a git that commits meanwhile wins", async () => {
  const alice = await withThreeRevisions();
  const signature = "echo '[GNUPG:] SIG_CREATED ' >&2; echo '-----BEGIN PGP SIGNATURE-----'";
  const signer = (first: string) => program(`cat >/dev/null; ${first}; echo >&2; ${signature}`);
  alice.git("config", "commit.gpgSign", "true");
  alice.git("config", "gpg.program", signer("git commit -q --no-gpg-sign --allow-empty -m Racing"));
  await refusal(alice.run("git.commit", { per: "all" }), "conflict");
  expect(alice.git("diff", "--cached")).toBe("");
  alice.git("config", "gpg.program", signer(":"));
  await alice.run("git.commit", { message: "Signed" });
  expect(alice.git("log", "--format=%s")).toBe("Signed\nRacing\nStart");
  expect(alice.git("cat-file", "commit", "HEAD")).toContain("gpgsig");
});

test("a locked index or ref changes nothing", async () => {
  for (const lock of ["index.lock", "refs/heads/main.lock"]) {
    const alice = await withThreeRevisions();
    writeFileSync(join(alice.root, ".git", lock), "");
    await refusal(alice.run("git.commit"), "conflict");
    expect([alice.git("log", "--format=%s"), alice.git("diff", "--cached")]).toEqual(["Start", ""]);
  }
});

test.each(["--skip-worktree", "--assume-unchanged"])("never commits a file that is marked %s", async (mark) => {
  const alice = await checkout();
  alice.git("update-index", mark, "README.md");
  alice.type("README.md", "Prices", "Private");
  await alice.commit();
  await refusal(alice.run("git.commit"), "invalid");
  expect(alice.git("log", "--format=%s")).toBe("Start");
});

test("a commit that came from elsewhere keeps its hash", async () => {
  const alice = await checkout();
  const other = scratch();
  alice.git("clone", "-q", ".", other);
  writeFiles(other, { "new.txt": "" });
  gitIn(other)("add", "-A");
  gitIn(other)("commit", "-qm", "Theirs", "--author", "Eli <eli@example.com>");
  await alice.run("git.import", { repo: other });
  await alice.edit("tax", taxOf(5));
  await alice.run("git.commit");
  expect(alice.git("rev-parse", "HEAD^")).toBe(gitIn(other)("rev-parse", "HEAD"));
  expect([alice.git("status", "--porcelain"), await alice.standing()]).toEqual(["", clean]);
});
