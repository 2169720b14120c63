// Hooks whose host has left out an event or a field, or whose agent has done something else in between.
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { agentIn, hook, leasesIn, revisionsIn, surroundings } from "../../testing/hosts.ts";
import { PRICES, repository, scratch, taxOf } from "../../testing/repository.ts";
import { runHook } from "./run.ts";

const FILE = "shop/prices.py";

describe("with no hook before an edit", () => {
  test("it is leased and recorded once, without a person's work in the same file", async () => {
    const alice = await repository();
    const one = agentIn(alice);
    alice.type(FILE, "return 0", "return 9");
    const edit = (from: string, to: string) => {
      alice.type(FILE, from, to);
      return one.begin("Edit", one.editing(FILE, from, to));
    };
    const call = edit("tax(amount)", "tax(amount, rate=1)");
    expect(await call.after()).toContain(`uses it: ${FILE}#Cart.total`);
    expect(await call.after()).toBe("");
    await edit(" + tax(sum(items))", "").after();
    expect((await leasesIn(alice)).sort()).toEqual([`${FILE}#Cart.total`, `${FILE}#tax`]);
    expect(await revisionsIn(alice)).toHaveLength(2);
    expect(await alice.changes()).toEqual([`modified ${FILE}#discount`]);
    await edit("return 9", "return 8").after();
    expect(await alice.changes()).toEqual([]);
  });

  test("a patch that adds, deletes and moves is one revision", async () => {
    const alice = await repository();
    const command =
      "*** Add File: a.py\n+A = 1\n*** Delete File: README.md\n*** Update File: shop/checkout.py\n*** Move to: shop/pay.py";
    alice.write({ "a.py": "A = 1\n" });
    rmSync(join(alice.root, "README.md"));
    renameSync(join(alice.root, "shop/checkout.py"), join(alice.root, "shop/pay.py"));
    expect(await agentIn(alice).begin("apply_patch", { command }).after()).toBe("");
    expect([await alice.changes(), (await revisionsIn(alice)).length]).toEqual([[], 1]);
  });

  test("what undoes another's change, is held, or is not on disk is left, and the agent is told", async () => {
    const alice = await repository();
    const one = agentIn(alice);
    await alice.edit("tax", taxOf(5));
    alice.write({ [FILE]: PRICES });
    expect(await one.begin("Write", { file_path: FILE, content: PRICES }).after()).toContain("Left on disk");
    expect(await one.begin("Edit", one.editing(FILE, "len(items)", "17")).after()).toContain("cannot tell");
    expect(await one.begin("Write", { file_path: FILE, content: "" }).after()).toContain("cannot tell");
    await alice.run("lease.acquire", { symbols: ["discount"] });
    alice.type(FILE, "return 0", "return 1");
    expect(await one.begin("Edit", one.editing(FILE, "return 0", "return 1")).after()).toContain("locked by alice");
    expect(await revisionsIn(alice)).toHaveLength(1);
  });
});

test("a whole file's second hook, run twice, does not take a person's work for the agent's", async () => {
  const alice = await repository();
  alice.type(FILE, "return 0", "return 9");
  const content = alice.read(FILE).replace("// 10", "// 2");
  const call = agentIn(alice).begin("Write", { file_path: FILE, content });
  await call.before();
  alice.write({ [FILE]: content });
  await Promise.all([call.after(), call.after()]);
  expect(await alice.changes()).toEqual([`modified ${FILE}#discount`]);
});

test("an edit that failed unannounced is not given what another agent wrote meanwhile", async () => {
  const alice = await repository();
  const [one, two] = [agentIn(alice), agentIn(alice, "two")];
  const failing = one.begin("Edit", one.editing(FILE, "not there", "0"));
  await failing.before();
  await two.begin("Edit", two.editing(FILE, "def tax", "FEE = 1\n\n\ndef tax")).before();
  alice.type(FILE, "def tax", "FEE = 1\n\n\ndef tax");
  await failing.after();
  expect([await revisionsIn(alice), await leasesIn(alice)]).toEqual([[], []]);
});

test("a lease that the agent asks for again still lasts its turn, and one on something else keeps its term", async () => {
  const alice = await repository();
  const one = agentIn(alice);
  await one.edit(FILE, "// 10", "// 2");
  const [{ agent_id }] = (await alice.run("lease.list")).leases;
  await one.use("Bash", { command: "cosm lease acquire tax discount" }, () =>
    alice.as(agent_id).run("lease.acquire", { symbols: ["tax", "discount"], ttl: 60 }),
  );
  const { leases } = await alice.run("lease.list");
  const minutes = leases.map(({ address, expires_at }) => [
    address,
    Math.round((Date.parse(expires_at) - Date.now()) / 60_000),
  ]);
  expect(Object.fromEntries(minutes)).toEqual({ [`${FILE}#tax`]: 10, [`${FILE}#discount`]: 1 });
});

test("leases end though the agent stops in another project, and that one fails", async () => {
  const [alice, other] = [await repository(), await repository()];
  const one = agentIn(alice, "one", {}, surroundings({ CLAUDE_PROJECT_DIR: alice.root }));
  await one.edit(FILE, "// 10", "// 2");
  await other.close();
  rmSync(join(other.root, ".cosm/universe.db"));
  expect(await one.send("Stop", { cwd: other.root })).toContain("is missing");
  expect(await leasesIn(alice)).toEqual([]);
});

test("Cursor may name no tool and several roots, and a given name does for a session's id", async () => {
  const alice = await repository();
  const tool_input = { path: FILE, old_string: "// 10", new_string: "// 2" };
  const cursor = { conversation_id: "c", cwd: "", workspace_roots: [scratch(), alice.root] };
  await hook(alice.root, { ...cursor, hook_event_name: "preToolUse", tool_input }, "cursor");
  const input = Buffer.from(JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Edit", tool_input }));
  const { answer } = await runHook({ host: "claude", input, cwd: alice.root, named: "bob", here: surroundings() });
  expect(answer).toContain("tax locked by cursor-");
  await hook(alice.root, { ...cursor, hook_event_name: "stop" }, "cursor");
  expect(await leasesIn(alice)).toEqual([]);
});
