import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { sha256 } from "../model/hash.ts";
import { init } from "../operations/care.ts";
import { runOperation } from "../operations/operation.ts";
import { universeFile, withDatabase } from "../testing/database.ts";
import {
  expectSound,
  exported,
  type Git,
  gitAt,
  imported,
  importIn,
  intentsOf,
  newGit,
  rate,
} from "../testing/histories.ts";
import { member, refusal, repository, scratch, seatAt, taxOf, writeFiles } from "../testing/repository.ts";

const WHO = "Grace <grace@example.com> 1700000000 -0330";
const SIGNATURE = "-----BEGIN PGP SIGNATURE-----\n\nAAAA\n-----END PGP SIGNATURE-----";

/** Entries are a mode, a name in Latin-1 and a hash, and are written in the order given. */
const treeOf = (source: Git, entries: string[][]) =>
  source.object(
    "tree",
    Buffer.concat(
      entries.flatMap(([mode, name, hash = ""]) => [
        Buffer.from(`${mode} ${name}\0`, "latin1"),
        Buffer.from(hash, "hex"),
      ]),
    ),
  );

function commitTree(source: Git, tree: string, rest = "\nA message\n") {
  const text = `tree ${tree}\nparent ${source.git("rev-parse", "HEAD")}\nauthor ${WHO}\ncommitter ${WHO}\n${rest}`;
  source.git("update-ref", "HEAD", source.object("commit", Buffer.from(text, "latin1")));
}

function small() {
  const source = newGit();
  source.commit("Start", { "prices.py": taxOf(10), "notes.txt": "one\n" });
  return source;
}

test.each(["sha1", "sha256"])("an awkward %s history comes back with every hash, also after gc", async (format) => {
  const source = newGit(`--object-format=${format}`);
  const start = source.commit("Start", {
    "prices.py": taxOf(10),
    "run.sh": "true\n",
    store: "a file\n",
    "a.b": "",
    "a/b": "[]",
  });
  for (const side of ["left", "right"]) {
    source.git("checkout", "-qb", side, "main");
    source.commit(`Add ${side}`, { [`${side} ü.py`]: `def ${side}():\r\n    pass\r\n` });
  }
  source.git("checkout", "-q", "main");
  chmodSync(join(source.folder, "run.sh"), 0o755);
  symlinkSync("prices.py", join(source.folder, "link"));
  source.commit("Add a mode and a link");
  source.git("merge", "-q", "-m", "Octopus", "left", "right");
  source.commit("A file becomes a folder", { store: null, "store/inside.txt": "inside\n" });
  source.git("tag", "light");
  source.git("tag", "-a", "-m", "First", "v1", start);
  source.git("tag", "-a", "-m", "Of a tag", "nested", "v1");
  source.git(
    "tag",
    "signed",
    source.object("tag", `object ${start}\ntype commit\ntag signed\ntagger ${WHO}\n\nSigned\n${SIGNATURE}\n`),
  );
  const blob = source.object("blob", "text\n");
  const padded = treeOf(source, [
    ["100664", "z", blob],
    ["100644", "a", source.object("blob", "out of order\n")],
    ["100644", "a", source.object("blob", "repeated\n")],
  ]);
  commitTree(
    source,
    treeOf(source, [
      ["40000", "empty", treeOf(source, [])],
      ["040000", "odd", padded],
    ]),
  );
  commitTree(source, treeOf(source, []));
  const signed = `encoding ISO-8859-1\ngpgsig ${SIGNATURE.replaceAll("\n", "\n ")}\n\nGröße\n`;
  commitTree(
    source,
    treeOf(source, [
      ["100644", "caf\xe9.txt", blob],
      ["160000", "module", start],
      ["40000", "odd", padded],
    ]),
    signed,
  );

  const alice = await imported(source);
  expect((await alice.run("log", { limit: 1 })).revisions).toMatchObject([
    { intent: "Größe", agent_id: "Grace", time: "2023-11-14T22:13:20.000Z" },
  ]);
  expect(await alice.changes()).toEqual([]);
  await alice.universe.gc({ keepDays: 0, roots: [] });
  await expectSound(alice);
  expect(await alice.recorded("store", "v1")).toBe("a file\n");
  expect(await alice.recorded("store", start.slice(0, 12))).toBe("a file\n");
  const target = await exported(alice, `--object-format=${format}`);
  expect(target.refs()).toBe(source.refs());
  const objects = ({ git }: Git) => git("rev-list", "--objects", "--all").split("\n").sort();
  expect(objects(target)).toEqual(objects(source));
  expect(await importIn(alice.root, target.folder)).toMatchObject({ revisions: 0, branches: [], tags: 0 });

  const other = newGit("--bare", `--object-format=${format === "sha1" ? "sha256" : "sha1"}`);
  expect((await refusal(alice.run("git.export", { repo: other.folder }), "invalid")).hint).toContain(format);
});

test("a path that is unsafe stays in the history, and never reaches the disk", async () => {
  const source = small();
  const blob = source.object("blob", "planted\n");
  const inner = treeOf(source, [["100644", "planted", blob]]);
  commitTree(
    source,
    treeOf(source, [
      ["40000", "..", inner],
      ["100644", "../planted", blob],
      ["40000", ".GIT", inner],
      ["100644", "fine", blob],
    ]),
  );
  const top = scratch({ "work/.cosm/.gitignore": "*\n" });
  await importIn(join(top, "work"), source.folder);
  expect(
    readdirSync(top, { recursive: true, encoding: "utf8" })
      .filter((path) => !path.includes(".cosm"))
      .sort(),
  ).toEqual(["work", join("work", "fine")]);
  expect((await exported(await seatAt(join(top, "work")))).refs()).toBe(source.refs());
});

describe("new revisions", () => {
  const lineage = { model: "m-1", run_id: "run 7", tokens: 120, cost_usd: 0.25, prompt: "Halve it,\nplease" };

  test("become the same commits everywhere, with lineage that an import reads back", async () => {
    const source = small();
    const alice = await imported(source);
    await alice.edit("tax", taxOf(5), { intent: "Raise the tax\n\nIt was too low.", lineage });
    const [one, two] = [await exported(alice), await exported(alice)];
    expect(one.refs()).toBe(two.refs());
    expect(one.git("log", "-1", "--format=%an %P %(trailers:key=Cosm-Model)")).toBe(
      `alice ${source.git("rev-parse", "HEAD")} Cosm-Model: m-1`,
    );
    expect(one.git("log", "-1")).not.toContain("Halve");
    one.git("fsck", "--strict");
    const [read] = (await (await imported(one)).run("log")).revisions;
    expect(read).toMatchObject({
      ...lineage,
      prompt: undefined,
      agent_id: "alice",
      intent: "Raise the tax\n\nIt was too low.",
    });
    expect((await importIn(alice.root, one.folder)).revisions).toBe(0);
    expect(await alice.run("git.export", { repo: one.folder })).toMatchObject({ revisions: 0, refs: [] });
  });

  test("carry prompts on request, and a later export builds on those commits", async () => {
    const alice = await repository();
    await alice.edit("tax", taxOf(5), { lineage });
    const target = newGit("--bare");
    await alice.run("git.export", { repo: target.folder, prompts: true });
    expect((await (await imported(target)).run("log")).revisions[0]?.prompt).toBe(lineage.prompt);
    await alice.edit("tax", taxOf(4));
    expect((await alice.run("git.export", { repo: target.folder })).revisions).toBe(1);
  });

  test("take git's commits on top of them, but not an amendment as if it were theirs", async () => {
    const alice = await repository();
    await (await member(alice, "bob")).edit("tax", taxOf(5));
    await alice.run("land", { branch: "bob" });
    await alice.edit("discount", "def discount(amount):\n    return 1\n");
    const clone = newGit();
    await alice.run("git.export", { repo: clone.folder });
    clone.commit("Add notes", { "notes.txt": "notes\n" });
    expect((await importIn(alice.root, clone.folder)).revisions).toBe(1);
    expect(alice.read("notes.txt")).toBe("notes\n");
    await alice.universe.gc({ keepDays: 0, roots: [] });
    expect((await exported(alice)).refs()).toBe(clone.refs());

    await alice.edit("tax", taxOf(4));
    await alice.run("git.export", { repo: clone.folder });
    writeFiles(clone.folder, { "notes.txt": "amended\n" });
    clone.git("commit", "-qa", "--amend", "--no-edit");
    await refusal(alice.run("git.export", { repo: clone.folder }), "conflict");
    await expectSound(alice);
  });
});

describe("when both sides have moved", () => {
  test("an export is refused, and an import merges", async () => {
    const source = small();
    const alice = await imported(source);
    await alice.edit("tax", taxOf(5));
    const head = source.commit("Note more", { "notes.txt": "two\n" });
    expect((await refusal(alice.run("git.export", { repo: source.folder }), "conflict")).hint).toContain(
      "cosm git import",
    );
    expect(source.git("rev-parse", "main")).toBe(head);
    await importIn(alice.root, source.folder);
    expect([alice.read("prices.py"), alice.read("notes.txt")]).toEqual([taxOf(5), "two\n"]);
    expect((await alice.run("git.export", { repo: source.folder })).refs).toEqual(["refs/heads/main"]);
    expect([source.git("status", "--short"), source.git("rev-parse", "main^2")]).toEqual(["", head]);
  });

  test("a conflict leaves the trunk alone, and its hint leads through", async () => {
    const source = small();
    const alice = await imported(source);
    await alice.edit("tax", taxOf(5));
    source.commit("Lower the tax", { "prices.py": taxOf(20) });
    expect((await refusal(importIn(alice.root, source.folder), "conflict")).hint).toContain("cosm switch git/main");
    expect(alice.read("prices.py")).toBe(taxOf(5));
    await alice.run("switch", { branch: "git/main" });
    await refusal(alice.run("sync"), "conflict");
    await alice.run("resolve", { target: "prices.py", side: "ours" });
    await alice.run("land");
    expect(await alice.recorded("prices.py", "main")).toBe(taxOf(20));
    expect(await importIn(alice.root, source.folder)).toMatchObject({ revisions: 0, branches: [] });
  });

  test("commits that git has dropped are kept", async () => {
    const source = small();
    source.commit("Dropped", { "dropped.txt": "kept\n" });
    const alice = await imported(source);
    source.git("reset", "-q", "--hard", "HEAD~1");
    expect((await importIn(alice.root, source.folder)).warnings).toMatchObject([{ code: "kept" }]);
    expect(await intentsOf(alice)).toEqual(["Dropped", "Start"]);
  });
});

test.each([
  ["an uncommitted change", { "notes.txt": "mine\n" }],
  ["an ignored file in the way", { "new.txt": "mine\n", ".git/info/exclude": "new.txt\n" }],
])("a branch that is checked out with %s does not move", async (_, files) => {
  const source = small();
  const alice = await imported(source);
  alice.write({ "new.txt": "ours\n" });
  await alice.commit();
  writeFiles(source.folder, files);
  const before = source.refs();
  await refusal(alice.run("git.export", { repo: source.folder }), "in_use");
  expect(source.refs()).toBe(before);
  for (const [path, text] of Object.entries(files)) expect(readFileSync(join(source.folder, path), "utf8")).toBe(text);
  expect((await alice.run("git.export", { repo: source.folder, as: "agents" })).refs).toEqual(["refs/heads/agents"]);
});

describe("what is imported", () => {
  test("a ref alone, a detached HEAD, and a trunk under git's name", async () => {
    const source = small();
    source.git("tag", "v1");
    source.commit("Later", { "prices.py": rate("tax", 3) });
    expect(await intentsOf(await imported(source, "v1"))).toEqual(["Start"]);
    source.git("checkout", "-q", "v1");
    source.commit("Detached");
    const alice = await imported(source);
    expect(await intentsOf(alice)).toEqual(["Detached", "Start"]);
    expect(await importIn(alice.root, source.folder)).toMatchObject({ revisions: 0, branches: [] });
    expect((await exported(alice)).git("rev-parse", "main", "git/main")).toBe(source.git("rev-parse", "HEAD", "main"));
    source.git("checkout", "-q", "main");
    source.git("branch", "-m", "master");
    const bob = await imported(source);
    expect((await bob.run("status")).branch).toBe("master");
    expect((await exported(bob)).git("rev-parse", "main")).toBe(source.git("rev-parse", "master"));
  });

  test("takes the place of an empty folder's first revision", async () => {
    const [source, alice] = [small(), await repository({})];
    await importIn(alice.root, source.folder);
    expect((await exported(alice)).refs()).toBe(source.refs());
  });

  test("is the repository that was named, whatever GIT_DIR says", async () => {
    const [source, other] = [small(), newGit()];
    vi.stubEnv("GIT_DIR", join(other.folder, ".git"));
    expect(await imported(source).then(intentsOf).finally(vi.unstubAllEnvs)).toEqual(["Start"]);
  });

  test("nothing, where the input is bad", async () => {
    const [source, root] = [small(), scratch()];
    writeFiles(source.folder, { "inner/file": "" });
    await refusal(importIn(root, join(root, "absent")), "not_found");
    await refusal(importIn(root, join(source.folder, "inner")), "invalid");
    await refusal(importIn(root, newGit().folder), "not_found");
    await refusal(importIn(root, source.folder, "absent"), "not_found");
    await refusal(importIn(root, source.folder, "--all"), "usage");
    expect(existsSync(join(root, ".cosm"))).toBe(false);
    await refusal(importIn(scratch({ "mine.txt": "" }), source.folder), "exists");
  });
});

test("a shallow clone goes in and out, and makes no whole repository shallow", async () => {
  const source = small();
  source.commit("Second", { "prices.py": taxOf(5) });
  const shallow = gitAt(scratch());
  shallow.git("clone", "-q", "--depth=1", `file://${source.folder}`, ".");
  const alice = await imported(shallow);
  await refusal(alice.run("undo", { revision: "HEAD" }), "invalid");
  const target = await exported(alice);
  expect(target.refs()).toBe(source.refs());
  target.git("fsck");
  const unrelated = newGit();
  unrelated.commit("Unrelated");
  await refusal(alice.run("git.export", { repo: unrelated.folder, as: "other" }), "invalid");
  expect(existsSync(join(unrelated.folder, ".git", "shallow"))).toBe(false);
});

test.each([
  ["update revisions set git_commit = x'00'", "does not match its git commit"],
  ["update revisions set parents = '[]'", "does not match its git commit"],
  ["update revisions set sequence = -sequence", "is numbered below its parent"],
  ["update git_objects set bytes = x'00'", "does not match its hash"],
  ["delete from git_objects", "is missing"],
])("fsck finds what this does: %s", async (damage, found) => {
  const source = small();
  source.commit("Second");
  source.git("tag", "-a", "-m", "First", "v1");
  const alice = await imported(source);
  withDatabase(universeFile(alice.root), (database) => database.exec(damage));
  expect((await alice.universe.fsck({})).problems[0]?.message).toContain(found);
});

test("what gc has collected is imported again, and a backup holds all that an export needs", async () => {
  const source = small();
  source.git("checkout", "-qb", "side");
  source.commit("Aside", { "side/notes.txt": "aside\n" });
  source.git("checkout", "-q", "main");
  const alice = await imported(source);
  await alice.run("branch", { name: "side", delete: true, force: true });
  expect((await alice.universe.gc({ keepDays: 0, roots: [] })).revisions).toBe(1);
  expect((await importIn(alice.root, source.folder)).revisions).toBe(1);
  const [file, restored] = [join(scratch(), "shop.cosm"), scratch()];
  await alice.run("backup", { file });
  await runOperation(init, { from: file }, { agent: "owner", cwd: restored });
  expect((await exported(await seatAt(restored))).refs()).toBe(source.refs());
});

test("a history of several batches comes back, and a long text's versions share their pieces", async () => {
  const source = newGit("--bare");
  const lines = Array.from({ length: 400 }, (_, at) => `${sha256(String(at))}\n`);
  const commits = Array.from({ length: 650 }, (_, at) => {
    const text = lines.toSpliced(at % 400, 0, `${at}\n`).join("");
    return `commit refs/heads/main\ncommitter ${WHO}\ndata 0\nM 644 inline docs/long.txt\ndata ${text.length}\n${text}\n`;
  });
  source.feed(commits.join(""), "fast-import", "--quiet");
  const alice = await imported(source);
  expect((await exported(alice)).refs()).toBe(source.refs());
  const stored = withDatabase(universeFile(alice.root), (database) =>
    database.prepare("select sum(length(bytes)) from pieces").pluck().get(),
  );
  expect(stored).toBeLessThan(commits.join("").length / 10);
});

test("a checkout on a detached HEAD exports its branches, and not cosm's own", async () => {
  const source = small();
  await importIn(source.folder, ".");
  source.git("checkout", "-q", "--detach");
  const alice = await seatAt(source.folder);
  await alice.edit("tax", taxOf(5));
  expect((await exported(alice)).refs()).toBe(source.refs());
});

test("a branch keeps any name that git allows", async () => {
  const source = small();
  for (const name of ["fix#123", "a,b=c", "(ü)"]) source.git("branch", name);
  expect((await exported(await imported(source))).refs()).toBe(source.refs());
});
