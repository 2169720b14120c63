import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { COSM, cosm } from "../testing/cli.ts";
import { commandReference } from "../testing/reference.ts";
import { PRICES, repository, SHOP, scratch, taxOf, writeFiles } from "../testing/repository.ts";

const FILE = "shop/prices.py";
const editTax = ["edit", "tax", "--file", "-", "-m", "Raise it"];

describe("exit status and errors", () => {
  test("0 done, 1 failed, 2 wrong usage, 3 refused for coordination; JSON only on standard output", async () => {
    const { root } = await repository();
    expect(cosm(root, ["lease", "acquire", "tax", "--agent", "alice", "--ttl", "600"]).status).toBe(0);
    const calls = [
      ["show", "taks"],
      ["lease", "acquire", "tax", "--ttl", "soon"],
      ["lease", "acquire", "tax", "--ttl", "0"],
      ["lease", "acquire", "tax"],
    ];
    const results = calls.map((args) => cosm(root, ["--json", ...args], { env: { COSM_AGENT: "bob" } }));
    expect(results.map(({ status, json, stderr }) => [status, json().error.code, stderr])).toEqual([
      [1, "not_found", ""],
      [2, "usage", ""],
      [2, "usage", ""],
      [3, "leased", ""],
    ]);
  });

  test("a mistake gets a cause and a next step, and no stack trace", () => {
    const folder = scratch();
    expect(cosm(folder, ["status"]).stderr).toBe(
      `error: ${folder} is not in a cosm workspace\nhint: Record the project first: run cosm init in its top folder.\n`,
    );
    expect(cosm(folder, ["comit"]).stderr).toContain("Did you mean commit?");
    expect(cosm(folder, ["lease", "aquire", "x"]).stderr).toContain("Did you mean acquire?");
    expect(cosm(folder, ["impact", "x", "--dept", "3"]).stderr).toContain("Did you mean --depth?");
    expect(cosm(folder, ["edit", "x", "-m", "y", "--file", "nowhere"]).stderr).toContain(
      "Cannot read nowhere: no such file or directory",
    );
  });

  test("new text that is not UTF-8 is named as the cause", async () => {
    const { root } = await repository();
    expect(cosm(root, editTax, { input: Buffer.from(`\uFEFF${taxOf(5)}`, "utf16le") }).stderr).toContain("UTF-16");
  });
});

describe("arguments", () => {
  test("global flags work on either side, and a value may look like one", async () => {
    const { root } = await repository();
    cosm(scratch(), ["-C", root, "edit", "tax", "--file", "-", "-m", "--json", "--agent", "zoe"], { input: taxOf(5) });
    expect(cosm(scratch(), ["log", "--json", "-C", root]).json().revisions[0]).toMatchObject({
      agent_id: "zoe",
      intent: "--json",
    });
  });

  test("paths are taken from the current folder, or from the root", async () => {
    const { root } = await repository();
    for (const path of ["prices.py", "./prices.py", "../shop/prices.py", FILE, join(root, FILE)]) {
      expect(cosm(join(root, "shop"), ["outline", path, "--json"]).json().path).toBe(FILE);
    }
    expect(cosm(root, ["outline", "../elsewhere.py", "--json"]).json().error.code).toBe("unsafe_path");
  });

  test("lineage comes from flags or the environment", async () => {
    const { root } = await repository();
    cosm(root, [...editTax, "--model", "flag"], {
      input: taxOf(5),
      env: { COSM_MODEL: "env", COSM_COST: "0.25", COSM_RUN_ID: "r", COSM_TOKENS: "" },
    });
    expect(cosm(root, ["why", "tax", "--json"]).json().revisions[0]).toMatchObject({
      model: "flag",
      cost_usd: 0.25,
      run_id: "r",
    });
  });

  test("a batch may be saved with a BOM, CRLF and a trailing comma", async () => {
    const alice = await repository();
    const input = '\uFEFF[\r\n{"op": "edit", "symbol": "tax", "replace": "10", "with": "5"},\r\n]\r\n';
    expect(cosm(alice.root, ["apply", "--file", "-", "-m", "Batch"], { input }).status).toBe(0);
    expect(alice.read(FILE)).toBe(PRICES.replace("10", "5"));
    expect(cosm(alice.root, ["apply", "--file", "-", "-m", "Batch"], { input: "[\n{op}]" }).stderr).toContain("line 2");
  });
});

describe("output", () => {
  test("show prints exactly the source into a pipe", async () => {
    const { root } = await repository({ [FILE]: PRICES.replaceAll("\n", "\r\n") });
    expect(cosm(root, ["show", "tax"]).stdout).toBe(taxOf(10).replaceAll("\n", "\r\n"));
  });

  test("inspect prints its five lines", async () => {
    const { root } = await repository();
    const lines = cosm(root, ["universe", "inspect", "--symbol", "tax", "--blast-radius", "--depth", "2"]).stdout.split(
      "\n",
    );
    expect(lines.slice(0, 5).map((line) => line.replace(/rev: \w{8}/, "rev").replace(/-?[\d.]+%/, "N%"))).toEqual([
      "UNIVERSE: shop (rev)",
      "LOCK STATUS: AVAILABLE (0 active agent leases)",
      "SYMBOL: tax (kind: Function, lang: Python)",
      "DIRECT CALLERS (depth=1): [Cart.total]",
      "TRANSITIVE IMPACT (depth=2): 2 symbols across 2 modules · Token savings vs full-file read: N%",
    ]);
  });

  test("colour is off in a pipe and under NO_COLOR, and an intent cannot drive the terminal", async () => {
    const alice = await repository();
    await alice.edit("tax", taxOf(5), { intent: "\x1b[2Jgone" });
    const log = (env: Record<string, string>) => cosm(alice.root, ["log"], { env }).stdout;
    expect(log({ FORCE_COLOR: "1" })).toContain("\x1b[33m");
    for (const text of [log({}), log({ FORCE_COLOR: "1", NO_COLOR: "1" })]) expect(text).not.toContain("\x1b");
  });

  test("a closed pipe is no failure", async () => {
    const { root } = await repository({
      "a.py": Array.from({ length: 3000 }, (_, at) => `def f${at}(): pass\n`).join(""),
    });
    const child = spawn(process.execPath, [COSM, "graph", "export", "--json"], { cwd: root });
    child.stdout.destroy();
    const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
    expect([status, errors]).toEqual([0, []]);
  });

  test("merge-file prints the merge, or markers with status 3", () => {
    const folder = scratch({
      base: PRICES,
      ours: PRICES.replace("10", "5"),
      theirs: `${PRICES}\n\nX = 1\n`,
      other: PRICES.replace("10", "4"),
    });
    const merge = (theirs: string) => cosm(folder, ["merge-file", "base", "ours", theirs, "--path", "a.py"]);
    expect(merge("theirs")).toMatchObject({ status: 0, stdout: `${PRICES.replace("10", "5")}\n\nX = 1\n` });
    expect(merge("other")).toMatchObject({
      status: 3,
      stdout: expect.stringContaining("<<<<<<< ours"),
      stderr: expect.stringContaining("in tax"),
    });
  });
});

describe("in a git repository", () => {
  const git = (cwd: string, ...args: string[]) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], { cwd, encoding: "utf8" });

  test.each(["", "shop"])("init in %j leaves git clean, and survives git clean", (below) => {
    const root = scratch({ ...SHOP, ".gitignore": "*.log\n", "shop/kept.log": "tracked all the same\n" });
    git(root, "init", "-q");
    git(root, "add", "-f", ".");
    git(root, "commit", "-qm", "Start");
    writeFiles(root, { "shop/noise.log": "" });
    expect(cosm(join(root, below), ["init", "--json"]).json().files).toBe(below ? 4 : 6);
    expect(git(root, "status", "--porcelain")).toBe("");
    git(root, "clean", "-ffdxq");
    expect(cosm(join(root, "shop"), ["status", "--json"]).json().changes).toEqual([]);
    expect(cosm(join(root, "shop"), ["init", "--json"]).json().error.code).toBe("exists");
  });
});

test("the reference lists every command and flag as the help does", async () => {
  const page = readFileSync("docs/cli.md", "utf8");
  await expect(`${page.slice(0, page.indexOf("## Start"))}${commandReference()}`).toMatchFileSnapshot(
    "../../docs/cli.md",
  );
});
