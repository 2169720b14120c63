// The database is the truth: with every file deleted, it gives back the same bytes, modes and links.
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { initUniverse } from "../index.ts";
import { deleteWorkingFiles, filesUnder } from "../testing/folders.ts";
import { type Files, repository, type Seat, scratch, seatAt, writeFiles } from "../testing/repository.ts";

const SOURCES = {
  go: 'package p\n\n// Café is é.\nfunc A() string {\n\treturn "é"\n}\n\nfunc B() int { return 2 }\n',
  py: '# café\ndef a():\n    return "é"\n\n\nclass B:\n    def c(self):\n        return 2\n',
  ts: '/** café */\nexport function a() {\n  return "é";\n}\n\nexport const b = 2;\n',
  txt: "café\n\nwords\n",
};

const SAVED_AS: Record<string, (text: string) => string | Uint8Array> = {
  crlf: (text) => text.replaceAll("\n", "\r\n"),
  mixed: (text) => text.replaceAll("\n\n", "\r\n\n"),
  cr: (text) => text.replaceAll("\n", "\r"),
  bom: (text) => `\uFEFF${text}`,
  astral: (text) => text.replaceAll("é", "😀"),
  latin1: (text) => Buffer.from(text, "latin1"),
  utf16le: (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  utf16be: (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  unterminated: (text) => text.trimEnd(),
  empty: () => "",
  binary: (text) => Buffer.concat([Buffer.from(text), Uint8Array.from({ length: 256 }, (_, at) => at)]),
  broken: (text) => text.replace("(", "(("),
};

const write = (files: Files) => (root: string) => writeFiles(root, files);
const named = (...names: string[]) => write(Object.fromEntries(names.map((name, at) => [name, `x = ${at}\n`])));

/** What is tried, the platforms that cannot hold it, and how it is made. */
const KINDS: [string, NodeJS.Platform[], (root: string) => void][] = [
  [
    "line ends, encodings and syntax errors",
    [],
    (root) => {
      for (const [extension, text] of Object.entries(SOURCES))
        for (const [name, save] of Object.entries(SAVED_AS))
          writeFiles(root, { [`${name}/a.${extension}`]: save(text) });
    },
  ],
  ["minified code", [], write({ "a.min.js": Array.from({ length: 500 }, (_, at) => `function f${at}(){}`).join("") })],
  [
    "odd names",
    [],
    named("__proto__", "constructor/toString.py", "-rf", "a b.py", "a#b.py", "é😀.py", "[x]~2", "\uef80"),
  ],
  ["names that only Unix has", ["win32"], named("a\nb.py", "back\\slash", 'quo"te', "dot.", " ", "a:b", "*", "...")],
  ["names that differ in case or Unicode form", ["win32", "darwin"], named("a.py", "A.py", "\u00e9", "e\u0301")],
  [
    "names that are not UTF-8",
    ["win32", "darwin"],
    (root) => {
      named("\ufffd.py", "\uefe9.py")(root);
      for (const name of ["/\xe9.py", "/\xe8.py"])
        writeFileSync(Buffer.concat([Buffer.from(root), Buffer.from(name, "latin1")]), name);
    },
  ],
  [
    "links and run bits",
    ["win32"],
    (root) => {
      named("bin/run.py", "plain.py")(root);
      chmodSync(join(root, "bin/run.py"), 0o755);
      const links = { "link.py": "plain.py", folder: "bin", dangling: "../nowhere", loop: "loop" };
      for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
    },
  ],
];

async function expectRoundTrip(alice: Seat, expected = filesUnder(alice.root)) {
  expect(await alice.changes()).toEqual([]);
  deleteWorkingFiles(alice.root);
  const dir = scratch();
  await alice.run("materialize", { dir });
  expect(filesUnder(dir)).toEqual(expected);
  await alice.run("restore", { targets: ["."] });
  expect(filesUnder(alice.root)).toEqual(expected);
  expect((await alice.run("fsck")).problems).toEqual([]);
}

describe.each(KINDS)("%s come back", (_kind, unable, make) => {
  const where = test.skipIf(unable.includes(process.platform));

  where("after init", async () => {
    const root = scratch();
    make(root);
    const expected = filesUnder(root);
    await initUniverse(root);
    await expectRoundTrip(await seatAt(root), expected);
  });

  where("after a commit", async () => {
    const alice = await repository({});
    make(alice.root);
    const expected = filesUnder(alice.root);
    await alice.commit({ allowSyntaxErrors: true });
    await expectRoundTrip(alice, expected);
  });
});

describe.skipIf(spawnSync("git", ["--version"]).error)("beside git", () => {
  const git = (cwd: string, ...words: string[]) =>
    execFileSync("git", ["-c", "core.ignorecase=false", ...words], { cwd, encoding: "utf8" });

  async function recordedPaths(root: string) {
    const { revision } = await initUniverse(root);
    return (await (await seatAt(root)).universe.listFiles({ revision })).map(({ path }) => path).sort();
  }

  test("nested ignore files leave out what git leaves out", async () => {
    const folders = [
      "",
      "a/",
      "a/build/",
      "a/build/deep/",
      "a/b/",
      "build/",
      "c/",
      "c/only/",
      "d/x/y/",
      "e [1]/build/",
    ];
    const names = ["x.log", "keep.log", "X.LOG", "top.txt", "code.py", "#hash", "!bang", "gen.tmp"];
    const root = scratch({
      ...Object.fromEntries(folders.flatMap((folder) => names.map((name) => [folder + name, ""]))),
      ".gitignore": "# comment\n*.log\n!keep.log\nbuild/\n!build/code.py\n/top.txt\n\\#hash\nd/**/gen.tmp  \n",
      "a/.gitignore": "\uFEFF!build/\r\n!x.log\r\nb/code.py\r\n",
      "a/b/.gitignore": "*.log\n\\!bang",
      "c/.gitignore": "/*\n!/only/\n",
      "e [1]/.gitignore": "!build\n",
    });
    git(root, "init", "--quiet");
    const listed = git(root, "ls-files", "-z", "--others", "--exclude-standard").split("\0").filter(Boolean).sort();
    expect(listed).toContain("a/build/deep/x.log");
    expect(await recordedPaths(root)).toEqual(listed);
  });

  test("a file that git tracks is recorded though ignored, and the universe outlives git clean", async () => {
    const root = scratch({ ".gitignore": "*.log\n", "tracked.log": "kept\n", "code.py": SOURCES.py });
    git(root, "init", "--quiet");
    git(root, "add", "--force", "tracked.log");
    const [status, files] = [git(root, "status", "--porcelain", "--ignored"), filesUnder(root)];
    await initUniverse(root);
    expect(git(root, "status", "--porcelain", "--ignored")).toBe(status);
    git(root, "clean", "-ffdxq");
    const alice = await seatAt(root);
    await alice.run("restore", { targets: ["."] });
    expect(filesUnder(root)).toEqual(files);
  });

  test("nested repositories and worktrees are left out", async () => {
    const root = scratch({ "own.py": "", "inner/a.py": "", "tree/a.py": "", "tree/.git": "gitdir: ../none\n" });
    git(join(root, "inner"), "init", "--quiet");
    expect(await recordedPaths(root)).toEqual(["own.py"]);
  });
});
