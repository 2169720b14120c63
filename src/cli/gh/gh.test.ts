import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { programsOnPath } from "../../model/search-path.ts";
import { filesUnder } from "../../testing/folders.ts";
import { member, repository, SHOP, scratch, taxOf } from "../../testing/repository.ts";
import { shellAt } from "../../testing/shell.ts";

const URL = "cosm://shop/pull/1";
const AS_BOB = "COSM_AGENT=bob cosm gh";

async function proposed() {
  const trunk = await repository();
  const alice = await member(trunk, "alice");
  await alice.edit("tax", taxOf(5), { intent: "Double the tax\n\nThe law changed." });
  const shell = shellAt(alice.root);
  expect(shell.ok("cosm gh pr create --fill --draft=false")).toBe(`${URL}\n`);
  return { trunk, alice, ...shell };
}

describe("pr", () => {
  test("from review to merge, in gh's shapes", async () => {
    const { trunk, ok, run } = await proposed();
    expect(ok("cosm gh auth status")).toContain("as alice in the cosm universe shop");
    expect(ok("cosm gh pr list --author @me")).toMatch(/^1\tDouble the tax\talice\tOPEN\t[\d-]+T[\d:]+Z\n$/);
    expect(ok(`echo 'Why --json?' | ${AS_BOB} pr comment 1 -F -`)).toBe(`${URL}#note-1\n`);
    expect(run("cosm gh pr review --approve")).toMatchObject({ status: 1, stdout: "" });
    ok(`${AS_BOB} pr review ${URL} -r -b --json`);
    expect(run("cosm gh pr checks")).toMatchObject({ status: 1, stdout: expect.stringContaining("review\tfail\t") });
    ok(`${AS_BOB} pr review alice -a`);
    expect(
      ok("cosm gh pr checks --watch")
        .match(/^\w+\t\w+/gm)
        ?.join(" ")
        .replaceAll("\t", "="),
    ).toBe("merge=pass contracts=pass leases=pass review=pass tests=skipping");
    expect(ok("cosm gh pr view")).toMatch(
      /^title:\tDouble the tax\nstate:\tOPEN\n.*reviewers:\tbob \(Approved\)\n.*additions:\t1\n.*--\nThe law changed.\n$/s,
    );
    expect(ok("cosm gh pr view --comments")).toContain("status:\tchanges requested\n--\n--json\n--\n");
    expect(JSON.parse(ok("cosm gh pr view --json reviewDecision,files,mergeable,mergedAt,headRefName"))).toEqual({
      files: [{ path: "shop/prices.py", additions: 1, deletions: 1 }],
      headRefName: "alice",
      mergeable: "MERGEABLE",
      mergedAt: null,
      reviewDecision: "APPROVED",
    });
    expect(run("cosm gh pr merge --match-head-commit 00000000").status).toBe(1);
    expect(run("cosm gh pr merge --squash -d")).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("does not squash"),
    });
    expect((await trunk.run("branch")).branches.map(({ branch }) => branch)).toEqual(["main"]);
    expect(await trunk.recorded("shop/prices.py")).toContain("// 5");
    expect(ok("cosm gh pr list --state closed --json state,number")).toBe('[{"number":1,"state":"MERGED"}]\n');
  });

  test("every field that it lists has a value", async () => {
    const { ok, run } = await proposed();
    const fields = run("cosm gh pr view --json").stderr.match(/(?<=^ {2})\w+$/gm) ?? [];
    expect(fields).toContain("statusCheckRollup");
    expect(Object.keys(JSON.parse(ok(`cosm gh pr view --json ${fields}`)))).toEqual(fields);
  });

  test("checkout, close and reopen", async () => {
    const { trunk } = await proposed();
    const { ok, run } = shellAt(trunk.root);
    ok("cosm gh pr checkout 1");
    expect(trunk.read("shop/prices.py")).toContain("// 5");
    expect(ok("cosm gh pr close 1 -c 'Not now' && cosm gh pr close 1 && cosm gh pr list")).toBe("");
    expect(run("cosm gh pr merge 1").stderr).toContain("is closed");
    expect(ok("cosm gh pr reopen 1 && cosm gh pr ready --undo && cosm gh pr list --draft")).toContain("DRAFT");
  });

  test("git can apply the diff", async () => {
    const long = (mark: string) => Array.from({ length: 3000 }, (_, at) => `${mark}${at}`).join("\n");
    const before = { ...SHOP, "crlf.txt": "a\r\nb\r\nc", "gone.txt": "x\n", "long.txt": long("a"), "run.sh": "" };
    const trunk = await repository(before);
    const alice = await member(trunk, "alice");
    alice.write({
      "crlf.txt": "a\r\nB\r\nc",
      "long.txt": long("b"),
      'é "a" b.txt': Buffer.from([0xe9, 10]),
      "a b.txt": "-- a\n",
      empty: "",
    });
    rmSync(join(alice.root, "gone.txt"));
    chmodSync(join(alice.root, "run.sh"), 0o755);
    await alice.commit();
    await alice.run("proposal.create");
    const copy = scratch(before);
    shellAt(copy).ok(`cosm gh -R '${trunk.root}' pr diff 1 | git apply --whitespace=nowarn`);
    expect(filesUnder(copy)).toEqual(filesUnder(alice.root));
  });

  test("--jq goes through jq", async ({ skip }) => {
    skip(programsOnPath("jq").length === 0 && !process.env.CI, "jq is not installed");
    const { ok, run } = await proposed();
    expect(ok("cosm gh pr view --json title,mergedAt,author -q '.title, .mergedAt, {by: .author.login}'")).toBe(
      'Double the tax\n\n{"by":"alice"}\n',
    );
    expect(run("cosm gh pr view --json title -q '.['").status).toBe(1);
  });

  test.each([
    ["issue list", "gh issue"],
    ["pr lock 1", "gh pr lock"],
    ["pr create --label=bug", "--label in gh pr create"],
    ["pr list --json number,constructor", '"constructor"'],
    ["pr list --search is:draft", "is:draft"],
    ["pr list -R acme/shop", "does not reach GitHub"],
  ])("gh %s is refused by name", async (words, name) => {
    const { root } = await repository();
    expect(shellAt(root).run(`cosm gh ${words}`)).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining(name),
    });
  });
});

describe("the script", () => {
  test("it runs cosm gh, and can be taken out", async () => {
    const [{ root }, bin] = [await repository(), scratch()];
    const { ok } = shellAt(root);
    const install = (flags: string) => JSON.parse(ok(`cosm install-gh '${bin}' --json ${flags}`)).changed;
    expect([install("--shadow"), install("")]).toEqual([[join(bin, "gh")], []]);
    expect(ok(`'${bin}/gh' repo view`)).toMatch(/^name:\tshop\ndescription:\t\n--\n# Shop\n/);
    expect([install("--remove"), existsSync(join(bin, "gh"))]).toEqual([[join(bin, "gh")], false]);
  });

  test("it hides a real gh only when told to, says so each time, and leaves a way through", async () => {
    const root = (await repository()).root;
    const [real, bin] = [scratch({ gh: '#!/bin/sh\necho "real $*"\n' }), scratch()];
    chmodSync(join(real, "gh"), 0o755);
    const run = (line: string) => shellAt(root).run(`PATH='${bin}:${real}':$PATH; ${line}`);
    expect(run(`cosm install-gh '${real}' --shadow`).stderr).toContain("is another program");
    expect(run(`cosm install-gh '${bin}'`)).toMatchObject({ status: 1, stderr: expect.stringContaining("--shadow") });
    expect(run(`cosm install-gh '${bin}' --shadow`).stderr).toContain(`It hides ${real}/gh`);
    expect(run("gh pr list")).toEqual({ status: 0, stdout: "", stderr: expect.stringContaining("cosm's stand-in") });
    expect(run("COSM_GH=real gh pr list").stdout).toBe("real pr list\n");
  });
});
