import { join } from "node:path";
import { expect, test } from "vitest";
import { PRICES, repository, SHOP, scratch, writeFiles } from "../../testing/repository.ts";
import { shellAt } from "../../testing/shell.ts";

const FILE = "shop/prices.py";
const AS_BOB = "COSM_AGENT=bob cosm gh";
const dividing = (by: number) => ({ [FILE]: PRICES.replace("// 10", `// ${by}`) });

/** Alice has committed on `fix` with git, and proposed it. */
function proposed() {
  const root = scratch(SHOP);
  const shell = shellAt(root);
  shell.ok("git init -qb main && git add -A && git commit -qm Start && cosm init && git checkout -qb fix");
  writeFiles(root, dividing(5));
  shell.ok("git commit -qam 'Double the tax' && cosm gh pr create --title Tax --body Law");
  const view = (fields: string) => JSON.parse(shell.ok(`cosm gh pr view 1 --json ${fields}`));
  return { root, view, ...shell };
}

test("a branch made with git is proposed, approved and merged into git's main", () => {
  const { root, ok, view } = proposed();
  const head = ok("git rev-parse HEAD").trim();
  expect(view("headRefOid,baseRefName,additions")).toEqual({ headRefOid: head, baseRefName: "main", additions: 1 });
  ok("git switch -q main");
  writeFiles(root, { "README.md": "# Store\n" });
  ok(`git commit -qam Rename && git switch -q fix && ${AS_BOB} pr review --approve`);
  ok(`cosm gh pr merge --delete-branch --match-head-commit ${head}`);
  expect(ok("git branch && git status --porcelain && git log -1 --format=%s && git rev-parse HEAD^2")).toBe(
    `* main\nTax (#1)\n${head}\n`,
  );
  expect(ok(`cat ${FILE} README.md`)).toBe(`${dividing(5)[FILE]}# Store\n`);
  expect(view("state,reviewDecision,changedFiles")).toEqual({
    state: "MERGED",
    reviewDecision: "APPROVED",
    changedFiles: 1,
  });
});

test("a landing alone moves no ref, and says how git gets it", () => {
  const { ok, run } = proposed();
  const refs = ok("git show-ref");
  expect(run("cosm gh pr merge")).toMatchObject({ status: 0, stderr: expect.stringContaining("cosm git commit") });
  expect(ok("git show-ref")).toBe(refs);
  ok("git switch -q main && cosm sync && cosm git commit && git branch -d fix");
  expect(ok(`git show main:${FILE}`)).toContain("// 5");
});

test("a commit in another worktree makes an approval stale, and a merge with git ends the proposal", () => {
  const { ok, view } = proposed();
  const other = join(scratch(), "other");
  ok(
    `${AS_BOB} pr review -a && git switch -q main && cosm status && git worktree add -q '${other}' fix && cosm -C '${other}' status`,
  );
  writeFiles(other, dividing(4));
  ok(`git -C '${other}' commit -qam More`);
  expect(view("reviewDecision,commits")).toMatchObject({ reviewDecision: "", commits: { length: 2 } });
  expect(ok(`cosm gh pr checkout 1 --detach && cat ${FILE}`)).toContain("// 4");
  ok("git switch -q main && git merge -q fix");
  expect(view("state,changedFiles")).toEqual({ state: "MERGED", changedFiles: 1 });
});

test.each([
  ["git commit -qam More && git switch -q main && git merge -q fix", "MERGED"],
  ["git commit -qam More && git switch -q main && git merge -q --no-ff -m Merge fix && git branch -qd fix", "MERGED"],
  ["git reset -q --hard main", "OPEN"],
])("with a pending revision, `%s` leaves it %s", (line, state) => {
  const { root, ok, view } = proposed();
  writeFiles(root, { "README.md": "# Store\n" });
  ok(`cosm commit -m Rename && ${line}`);
  expect(view("state,changedFiles")).toEqual({ state, changedFiles: state === "MERGED" ? 2 : 0 });
});

test("a branch that cosm has not seen can be proposed, and checked out", () => {
  const { root, ok } = proposed();
  ok("git switch -qc other main");
  writeFiles(root, dividing(2));
  ok("git commit -qam Other && git switch -q main && cosm gh pr create --fill --head other --base main");
  expect(ok("cosm gh pr checkout 2 && git branch --show-current")).toBe("other\n");
});

test("in a clone of a universe, what is pushed can be proposed and merged", async () => {
  const trunk = await repository();
  const folder = scratch();
  shellAt(folder).ok(`cosm gh repo clone '${trunk.root}' -- --quiet`);
  const { ok } = shellAt(join(folder, "shop"));
  writeFiles(join(folder, "shop"), dividing(5));
  ok("git checkout -qb fix && git commit -qam Tax && git push -qu origin fix && cosm gh pr create --fill");
  expect(ok("cosm gh repo view --json name,defaultBranchRef")).toBe(
    '{"defaultBranchRef":{"name":"main"},"name":"shop"}\n',
  );
  expect(ok(`cosm gh pr merge -d && git branch && cat ${FILE}`)).toBe(`* main\n${dividing(5)[FILE]}`);
  expect((await trunk.run("branch")).branches.map(({ branch }) => branch)).toEqual(["main"]);
});
