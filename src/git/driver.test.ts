import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { cosm } from "../testing/cli.ts";
import { type Files, PRICES, scratch, writeFiles } from "../testing/repository.ts";
import { shellAt } from "../testing/shell.ts";

const FILE = "shop/prices.py";
const adding = (...names: string[]) =>
  PRICES + names.map((name) => `\n\ndef ${name}():\n    return "${name}"\n`).join("");
const dividing = (by: number, text = PRICES) => text.replace("// 10", `// ${by}`);

/** A repository with the driver, on the branch `ours`, beside a branch `theirs`. */
function diverged(base: Files, ours: Files, theirs: Files) {
  const root = scratch(base);
  const shell = shellAt(root);
  const commit = (files: Files, message = "Work") => {
    writeFiles(root, files);
    shell.ok(`git add -A && git commit -q --allow-empty -m '${message}'`);
  };
  shell.ok("git init -qb ours && cosm git install-driver");
  commit({});
  shell.ok("git switch -qc theirs");
  commit(theirs, "Their work");
  shell.ok("git switch -q ours");
  commit(ours);
  return { root, ...shell, commit, read: (path = FILE) => readFileSync(join(root, path), "utf8") };
}

const bothAdd = (path = FILE, more = {}) =>
  diverged({ [path]: PRICES, ...more }, { [path]: adding("one") }, { [path]: adding("two") });
const bothDivide = (more = {}) =>
  diverged({ [FILE]: PRICES, ...more }, { [FILE]: dividing(3, adding("one")) }, { [FILE]: dividing(2, adding("two")) });

describe("merging", () => {
  test.each(["merge -q --no-edit", "rebase -q", "cherry-pick"])("git %s merges by symbol", (verb) => {
    const { ok, read } = bothAdd();
    ok(`git ${verb} theirs`);
    expect([adding("one", "two"), adding("two", "one")]).toContain(read());
    expect(ok("git status --porcelain")).toBe("");
  });

  test.each(['a b/it\'s "$(touch run)" `x`.py', "--json.py"])("the path %s stays text", (path) => {
    const { root, ok, read } = bothAdd(path);
    ok("git merge -q --no-edit theirs");
    expect([read(path), existsSync(join(root, "run"))]).toEqual([adding("one", "two"), false]);
  });

  test("a conflict has git's markers and labels, and the rest is merged", () => {
    const { run, ok, read } = bothDivide({ ".gitattributes": "*.py conflict-marker-size=9\n" });
    expect(run("git merge theirs")).toMatchObject({ status: 1, stderr: expect.stringContaining(`${FILE}#tax`) });
    const marked = "<<<<<<<<< HEAD\n    return amount // 3\n=========\n    return amount // 2\n>>>>>>>>> theirs\n";
    expect(read()).toBe(adding("one", "two").replace("    return amount // 10\n", marked));
    expect(ok("git status --porcelain")).toBe(`UU ${FILE}\n`);
  });

  test.each(["diff3", "zdiff3"])("the style %s shows the base, and a rebase names the commit", (style) => {
    const { run, read } = bothDivide();
    run(`git -c merge.conflictStyle=${style} rebase ours theirs`);
    expect(read()).toMatch(
      /\n<{7} HEAD\n.*3\n\|{7} parent of \w+ \(Their work\)\n {4}return amount \/\/ 10\n={7}\n.*2\n>{7} \w+ \(Their work\)\n/,
    );
  });

  test("labels that git passes are used", () => {
    const folder = scratch({ base: PRICES, ours: dividing(3), theirs: dividing(2) });
    expect(
      cosm(folder, ["git", "merge-driver", "--", "base", "ours", "theirs", FILE, "old", "mine", "-yours"]).status,
    ).toBe(3);
    expect(readFileSync(join(folder, "ours"), "utf8")).toMatch(/^<{7} mine\n[\s\S]*^>{7} -yours\n/m);
  });

  test("a use of what the other side removed is a conflict, though the lines merge", () => {
    const { run } = diverged(
      { [FILE]: PRICES },
      { [FILE]: PRICES.replace("def discount(amount):\n    return 0\n\n\n", "") },
      { [FILE]: `${PRICES}\n\ndef sale():\n    return discount(1)\n` },
    );
    expect(run("git merge theirs")).toMatchObject({ status: 1, stderr: expect.stringContaining("discount") });
  });

  test("a file that both sides added merges where its symbols do", () => {
    const { ok, read } = diverged({}, { [FILE]: adding("one") }, { [FILE]: adding("two") });
    ok("git merge -q --no-edit theirs");
    expect(read()).toBe(adding("one", "two"));
  });

  test("the bases of a criss-cross merge are merged by symbol too", () => {
    const { ok, read, commit } = bothAdd();
    ok("git branch before && git merge -q --no-edit theirs");
    commit({ [FILE]: read().replace('"one"', '"uno"') });
    ok("git switch -q theirs && git merge -q --no-edit before");
    commit({ [FILE]: read().replace('"two"', '"dos"') });
    expect(ok("git merge-base --all ours theirs").trim().split("\n")).toHaveLength(2);
    ok("git merge -q --no-edit ours");
    expect(
      read()
        .match(/def (one|two)|"\w+"/g)
        ?.sort(),
    ).toEqual(['"dos"', '"uno"', "def one", "def two"]);
  });

  test.runIf(process.platform === "linux")(
    "-X theirs settles conflicts, and the same words in a message do not",
    () => {
      const { run, ok, read } = diverged(
        { [FILE]: PRICES, "a.txt": "0\n", "a.bin": "\u00000" },
        { [FILE]: dividing(3), "a.txt": "1\n", "a.bin": "\u00001" },
        { [FILE]: dividing(2), "a.txt": "2\n", "a.bin": "\u00002" },
      );
      expect(run("git merge -m 'Not -X theirs' theirs").status).toBe(1);
      ok("git merge --abort && git merge -q --no-edit -X theirs theirs");
      expect([read(), read("a.txt"), read("a.bin")]).toEqual([dividing(2), "2\n", "\u00002"]);
    },
  );
});

describe("what is left to git", () => {
  test("text, binary files, other encodings and syntax errors come out as they do without the driver", () => {
    const version = (mark: string, last = "end") => ({
      "conflict.txt": `top\n${mark}\nend`,
      "clean.md": `${last === "end" ? mark : "0"}\r\n\r\n\r\n\r\n${last}\r\n`,
      "image.png": `\0${mark}`,
      "latin.py": Buffer.from(`# \xe9\nx = ${mark}\n`, "latin1"),
      "broken.py": `${adding(`f${mark}`)}${mark === "1" ? "def (" : ""}`,
    });
    const { root, run } = diverged(version("0"), version("1"), version("2", "fin"));
    const outcome = (flags: string) => {
      run(`git ${flags} merge theirs`);
      const state = [
        run("git status --porcelain").stdout,
        ...Object.keys(version("")).map((path) => readFileSync(join(root, path), "latin1")),
      ];
      run("git merge --abort");
      return state;
    };
    expect(outcome("")).toEqual(outcome("-c merge.default=text"));
  });

  test("the user's own attributes win", () => {
    const { run, read } = bothAdd(FILE, { ".gitattributes": "shop/*.py binary\r\n" });
    expect([run("git merge theirs").status, read(), read(".gitattributes")]).toEqual([
      1,
      adding("one"),
      "shop/*.py binary\r\n",
    ]);
  });

  test.each(["exit 127", "exit 1", "kill -9 $$"])("when cosm ends with `%s`, git merges by lines", (ending) => {
    const bin = scratch({ cosm: `#!/bin/sh\n${ending}\n` });
    chmodSync(join(bin, "cosm"), 0o755);
    const { root, read } = diverged(
      { [FILE]: PRICES, "b.py": PRICES },
      { [FILE]: dividing(3), "b.py": dividing(3) },
      { [FILE]: adding("two"), "b.py": dividing(2) },
    );
    const { status } = shellAt(root).run(`PATH='${bin}${delimiter}'$PATH git merge theirs`);
    expect([status, read()]).toEqual([1, dividing(3, adding("two"))]);
    expect(read("b.py")).toContain("<<<<<<< HEAD\n    return amount // 3\n=======");
  });
});

describe("installing", () => {
  test("it is safe to repeat, works from a worktree's subfolder, and --remove leaves what was there", () => {
    const root = scratch({ [FILE]: PRICES });
    const { ok } = shellAt(root);
    ok("git init -q && git add -A && git commit -qm Start && git worktree add -q other");
    const config = () => readFileSync(join(root, ".git/config"), "utf8");
    const before = config();
    const install = (flag = "") => JSON.parse(ok(`cd other/shop && cosm git install-driver --json ${flag}`));
    expect([install(), install()]).toEqual([
      { changed: ["../../.git/config"], warnings: [] },
      { changed: [], warnings: [] },
    ]);
    expect(ok("git -C other status --porcelain")).toBe("");
    expect([install("--remove").changed, install("--remove").changed, config()]).toEqual([
      ["../../.git/config"],
      [],
      before,
    ]);
  });

  test("another default driver stays, and outside git it is refused", () => {
    const { ok, run } = shellAt(scratch());
    expect(run("cosm git install-driver").stderr).toContain("not in a git repository");
    ok("git init -q && git config merge.default union");
    expect(run("cosm git install-driver").stderr).toContain("merge=cosm");
    expect(ok("cosm git install-driver --remove >&2 && git config merge.default")).toBe("union\n");
  });
});
