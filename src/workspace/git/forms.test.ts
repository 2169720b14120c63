import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { initUniverse } from "../../index.ts";
import { checkout, clean, gitRepository, seatInCheckout, withoutGit, withPlainGit } from "../../testing/checkout.ts";
import { deleteWorkingFiles } from "../../testing/folders.ts";
import { member, PRICES, SHOP, taxOf } from "../../testing/repository.ts";

withPlainGit();

const crlf = (text: string) => text.replaceAll("\n", "\r\n");
const FIVE = PRICES.replace("// 10", "// 5");
const PATH = "shop/prices.py";
const attributed = (rule: string, prices: string | Buffer = PRICES) => ({
  ...SHOP,
  [PATH]: prices,
  ".gitattributes": `prices.py ${rule}\n`,
});

test.each([
  ["core.autocrlf", SHOP, { "core.autocrlf": "true" }],
  ["eol", attributed("text eol=crlf"), {}],
  ["ident", attributed("ident", `# $Id$\n\n${PRICES}`), {}],
  ["an encoding", attributed("working-tree-encoding=UTF-16LE", Buffer.from(PRICES, "utf16le")), {}],
  ["a filter", attributed("filter=x"), { "filter.x.clean": "tr @ z", "filter.x.smudge": "tr z @" }],
])("%s makes no false change, and cosm writes what git would", async (_, files, settings) => {
  const { root, git } = gitRepository(files, settings);
  deleteWorkingFiles(root);
  git("checkout", "-q", ".");
  await initUniverse(root);
  const alice = await seatInCheckout(root);
  expect(await alice.standing()).toEqual(clean);
  await alice.edit("tax", taxOf(5));
  expect(await alice.standing()).toEqual({ ...clean, pending: 1 });
  expect(git("diff", "--numstat")).toBe(`1\t1\t${PATH}`);
  const written = readFileSync(join(root, PATH));
  git("stash", "-q");
  expect(await alice.standing()).toEqual({ ...clean, shelved: ["Change tax"] });
  git("stash", "pop", "-q");
  alice.gitCommit();
  expect(await alice.standing()).toEqual(clean);
  rmSync(join(root, PATH));
  git("checkout", "-q", ".");
  expect(readFileSync(join(root, PATH))).toEqual(written);
});

test("a hand edit is recorded in git's clean form, and the file is left as it was saved", async () => {
  const alice = await checkout(SHOP, { "core.autocrlf": "true", "core.safecrlf": "false" });
  alice.write({ [PATH]: crlf(FIVE) });
  expect(await alice.changes()).toEqual([`modified ${PATH}#tax`]);
  await alice.commit();
  expect([await alice.recorded(PATH), alice.read(PATH)]).toEqual([FIVE, crlf(FIVE)]);
});

test("a file that was committed with CRLF keeps it under text=auto, as in git", async () => {
  const alice = await checkout({ ...SHOP, [PATH]: crlf(PRICES) });
  alice.write({ ".gitattributes": "* text=auto\n", [PATH]: crlf(FIVE) });
  await alice.commit();
  expect(await alice.recorded(PATH)).toBe(crlf(FIVE));
});

test("a file that an older cosm stored with CRLF is no change once git has committed it", async () => {
  const { root } = gitRepository({ ...SHOP, [PATH]: crlf(PRICES) }, { "core.autocrlf": "true" });
  await withoutGit(() => initUniverse(root));
  const alice = await seatInCheckout(root);
  await alice.edit("tax", taxOf(5));
  await alice.run("git.commit");
  expect(await alice.standing()).toEqual(clean);
  expect([alice.git("show", `HEAD:${PATH}`), alice.read(PATH)]).toEqual([FIVE.trimEnd(), crlf(FIVE)]);
});

describe("bytes that a conversion hides", () => {
  const stripping = { "filter.x.clean": "sed /local/d" };

  test("stay in the file through an edit", async () => {
    const alice = await checkout(attributed("filter=x", `# local note\n\n${PRICES}`), stripping);
    await alice.edit("discount", "def discount(amount):\n    return 1\n");
    expect(alice.read(PATH)).toBe(`# local note\n\n${PRICES.replace("return 0", "return 1")}`);
    expect(await alice.changes()).toEqual([]);
  });

  test("are kept in a copy where they cannot stay", async () => {
    const text = PRICES.replace("    return 0", "    # local note\n    return 0");
    const alice = await checkout(attributed("filter=x", text), stripping);
    const { warnings } = await alice.run("remove", { symbol: "discount", intent: "Remove" });
    expect(warnings).toMatchObject([{ code: "kept" }]);
    const kept = join(alice.root, ".git/cosm/kept");
    expect(readdirSync(kept).map((name) => readFileSync(join(kept, name, "prices.py"), "utf8"))).toEqual([text]);
  });
});

test("a pointer is what is stored of a large file, and it is not cleaned again while it stays", async () => {
  const files = { ...SHOP, "a.bin": "large", ".gitattributes": "*.bin filter=lfs -text\n" };
  const alice = await checkout(files, { "filter.lfs.clean": "echo pointer; git hash-object --stdin" });
  alice.write({ "a.bin": "larger" });
  expect(await alice.changes()).toEqual(["modified a.bin"]);
  alice.git("update-index", "--add", "a.bin");
  await alice.commit();
  expect((await alice.recorded("a.bin")).trim()).toBe(alice.git("show", ":a.bin"));
  expect(alice.read("a.bin")).toBe("larger");
});

test("core.fileMode=false hides run bits", async () => {
  const alice = await checkout(SHOP, { "core.fileMode": "false" });
  chmodSync(join(alice.root, PATH), 0o755);
  expect(await alice.changes()).toEqual([]);
});

test("a submodule is no change, here or in a private workspace, and stays in cosm's commits", async () => {
  const alice = await checkout();
  alice.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", gitRepository({ "a.py": "" }).root, "lib");
  alice.gitCommit();
  expect(await alice.standing()).toEqual(clean);
  expect(await (await member(alice, "bob")).run("status")).toMatchObject({ changes: [], held_back: [] });
  await alice.edit("tax", taxOf(5));
  await alice.run("git.commit");
  expect(alice.git("show", "--format=", "--name-only")).toBe(PATH);
  alice.git("submodule", "deinit", "-q", "lib");
  expect(await alice.standing()).toEqual(clean);
});

test("what a sparse checkout leaves out is not deleted, and can be edited", async () => {
  const alice = await checkout({ ...SHOP, "docs/a.md": "A\n" });
  alice.git("sparse-checkout", "set", "docs");
  expect(existsSync(join(alice.root, PATH))).toBe(false);
  expect(await alice.standing()).toEqual(clean);
  await alice.edit("tax", taxOf(5));
  expect(alice.read(PATH)).toBe(FIVE);
  await alice.run("git.commit");
  expect(alice.git("show", "--format=", "--name-only")).toBe(PATH);
  rmSync(join(alice.root, "docs/a.md"));
  expect(await alice.changes()).toEqual(["removed docs/a.md"]);
});
