import { expect, test } from "vitest";
import { initUniverse } from "../index.ts";
import { expectSound, exported, gitAt, imported, importIn, intentsOf, newGit, rate } from "../testing/histories.ts";
import { COSM, KILL_AT_CHANGE, start } from "../testing/processes.ts";
import { member, refusal, type Seat, scratch, seatAt } from "../testing/repository.ts";

const NEWCOMER = "def tax():\n    raise NotImplementedError('see levy')\n";
const OF_LEVY = ["Charge 9", "Move to money", "Rename to levy", "Charge 7", "Start"];

/** `tax` is renamed on one branch while it changes on another, then moves; and a stranger takes its old place. */
function eventful() {
  const source = newGit();
  source.commit("Start", { "prices.py": rate("tax", 5), "notes.txt": "" });
  source.git("checkout", "-qb", "side");
  source.commit("Charge 7", { "prices.py": rate("tax", 7) });
  source.git("checkout", "-q", "main");
  source.commit("Rename to levy", { "prices.py": rate("levy", 5) });
  source.git("merge", "-q", "-s", "ours", "--no-commit", "side");
  source.commit("Merge", { "prices.py": rate("levy", 7) });
  source.commit("Move to money", { "prices.py": null, "money.py": rate("levy", 7) });
  source.commit("Add another tax", { "prices.py": NEWCOMER });
  source.commit("Charge 9", { "money.py": rate("levy", 9) });
  return source;
}

const ofLevy = async (seat: Seat) => (await intentsOf(seat, "levy")).filter((intent) => intent !== "Merge");
const idOf = async (seat: Seat, symbol: string) => (await seat.run("show", { symbol })).symbol_id;

test("log and blame follow a symbol through merges, renames and moves, and not its namesake", async () => {
  const alice = await imported(eventful());
  expect((await ofLevy(alice)).sort()).toEqual(OF_LEVY.toSorted());
  expect(await intentsOf(alice, "tax")).toEqual(["Add another tax"]);
  const { entries } = await alice.run("blame", { target: "levy" });
  expect(entries.map(({ revision }) => revision?.intent)).toEqual(["Rename to levy", "Start", "Start", "Charge 9"]);
});

test("a merge that only carries a change is not its author, nor is another history's beginning", async () => {
  const source = newGit();
  const both = (tax: number, fee: number) => ({ "prices.py": `${rate("tax", tax)}\n\n${rate("fee", fee)}` });
  source.commit("Start", both(1, 2));
  source.git("checkout", "-q", "--orphan", "docs");
  source.commit("Begin the docs", { "prices.py": null, "docs.txt": "docs\n" });
  source.git("checkout", "-qb", "side", "main");
  source.commit("Change fee", both(1, 3));
  source.git("checkout", "-q", "main");
  source.commit("Change tax", both(4, 2));
  for (const branch of ["side", "docs"])
    source.git("merge", "-q", "--allow-unrelated-histories", "-m", "Merge", branch);
  expect(await intentsOf(await imported(source), "fee")).toEqual(["Change fee", "Start"]);
});

test("older history joins under a shallow import, and ids, leases and revisions on top stay as they are", async () => {
  const source = eventful();
  const shallow = gitAt(scratch());
  shallow.git("clone", "-q", "--depth=1", `file://${source.folder}`, ".");
  const alice = await imported(shallow);
  await alice.edit("levy", rate("levy", 11), { intent: "Charge 11" });
  const bob = await member(alice, "bob");
  await bob.edit("levy", rate("levy", 12), { intent: "Charge 12" });
  await bob.run("lease.acquire", { symbols: ["levy"], ttl: 600 });
  const id = await idOf(alice, "levy");

  for (const depth of ["--depth=3", "--depth=5", "--unshallow"]) {
    shallow.git("fetch", "-q", depth);
    await importIn(alice.root, shallow.folder);
    await expectSound(alice);
  }
  expect(await idOf(alice, "levy")).toBe(id);
  await refusal(alice.edit("levy", rate("levy", 13)), "leased");
  await bob.run("land");
  expect((await ofLevy(alice)).sort()).toEqual(["Charge 12", "Charge 11", ...OF_LEVY].sort());
  expect(await intentsOf(alice, "tax")).toEqual(["Add another tax"]);
  expect((await alice.run("blame", { target: "levy" })).entries[1]?.revision?.intent).toBe("Start");
  (await exported(alice)).git("merge-base", "--is-ancestor", source.git("rev-parse", "main"), "main");
});

test("init, then importing the checkout's own history, keeps pending revisions, and ids through a later merge", async () => {
  const source = eventful();
  await initUniverse(source.folder, { agent: "owner" });
  const alice = await seatAt(source.folder);
  await alice.edit("levy", rate("levy", 11), { intent: "Charge 11" });
  const [id, refs] = [await idOf(alice, "levy"), source.refs()];
  expect((await importIn(source.folder, ".")).revisions).toBe(6);
  expect([await alice.changes(), source.refs()]).toEqual([[], refs]);
  expect((await ofLevy(alice)).sort()).toEqual(["Charge 11", ...OF_LEVY].sort());

  source.commit("Commit it");
  expect(await alice.changes()).toEqual([]);
  const head = source.git("rev-parse", "HEAD");
  source.git(
    "merge",
    "-q",
    "--ff-only",
    source.git("commit-tree", "-p", "HEAD~3", "-p", head, "-m", "Merge", "HEAD^{tree}"),
  );
  expect(await idOf(alice, "levy")).toBe(id);
  expect((await alice.run("blame", { target: "levy" })).entries[3]?.revision?.intent).toBe("Charge 11");
  await alice.run("gc", { keepDays: 0 });
  expect((await intentsOf(alice)).slice(0, 3)).toEqual(["Merge", "Commit it", "Charge 11"]);
  await expectSound(alice);
});

test("a lease follows its symbol through an import, and one undo takes all of the import back", async () => {
  const source = newGit();
  source.commit("Start", { "prices.py": rate("tax", 5) });
  const alice = await imported(source);
  await alice.run("lease.acquire", { symbols: ["tax"], ttl: 600 });
  source.commit("Rename", { "prices.py": rate("levy", 5) });
  source.commit("Note", { "notes.txt": "" });
  expect((await importIn(alice.root, source.folder)).warnings).toMatchObject([{ code: "leased" }]);
  expect((await alice.run("lease.list")).leases).toMatchObject([{ address: "prices.py#levy" }]);
  await alice.run("lease.release");
  await alice.as("owner").run("op.undo");
  expect(alice.read("prices.py")).toBe(rate("tax", 5));
});

test("an import that is killed at any point is finished by the next", async () => {
  const source = eventful();
  source.git("tag", "-a", "-m", "First", "v1");
  const whole = await ofLevy(await imported(source));
  for (let change = 1, wasKilled = true; wasKilled; change += 3) {
    const root = scratch();
    const command = [process.execPath, "--import", KILL_AT_CHANGE, COSM, "git", "import", source.folder];
    wasKilled = (await start(root, command, { KILL_AT: String(change) }).ended).status === null;
    expect(wasKilled || change > 10).toBe(true);
    await importIn(root, source.folder);
    const alice = await seatAt(root);
    expect([await ofLevy(alice), await alice.changes(), alice.read("money.py")]).toEqual([whole, [], rate("levy", 9)]);
    expect((await exported(alice)).refs()).toBe(source.refs());
    await expectSound(alice);
  }
});
