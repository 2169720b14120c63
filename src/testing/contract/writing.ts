import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openLocalUniverse } from "../../universe/local.ts";
import { PRICES, refusal, scratch } from "../repository.ts";
import {
  acting,
  addresses,
  alice,
  bob,
  bytesAt,
  editOf,
  PATH,
  recording,
  requestFor,
  type Seed,
  TAX,
  taxEdit,
} from "./harness.ts";

export function writingContract(seed: Seed) {
  test("applies a request once, and tells of it", async (context) => {
    const universe = await seed(context, recording());
    const from = await universe.revisionOf({ revision: "HEAD" });
    const { cursor } = await universe.events({});
    const waiting = universe.events({ after: cursor, waitMs: 60_000 });
    const request = taxEdit(5, { lineage: { model: "m", prompt: "Halve it", cost_usd: 0.25, tokens: 2 ** 40 } });
    expect(await universe.receipt(request)).toBeUndefined();
    const [receipt, again] = await Promise.all([universe.write(request), universe.write(request)]);
    expect([again, await universe.receipt(request)]).toEqual([receipt, receipt]);

    const { events } = await waiting;
    expect(events.map(({ signal }) => signal.payload.snapshot.event)).toEqual([
      "revision.recorded",
      "revision.landed",
      "operation.logged",
    ]);
    expect((await universe.operations({ limit: 9 })).map(({ operation }) => operation)).toEqual(["edit", "init"]);
    expect(await universe.changedFiles({ from, to: receipt.revision })).toMatchObject([{ path: PATH }]);
    expect(addresses((await universe.impactOfChanges({ ...alice, filter: { model: "m" } })).symbols)).toEqual([TAX]);
    expect(JSON.stringify(await universe.cost({}))).toContain(`"tokens":${2 ** 40}`);
    expect(await universe.erasePrompts({ ...alice, revisions: ["HEAD"] })).toEqual([receipt.revision]);
    expect(JSON.stringify(await universe.log(alice))).not.toContain("Halve it");
  });

  test("merges writers who come at once, and refuses one who has not seen a change", async (context) => {
    const names = Array.from({ length: 8 }, (_, at) => `f${at}`);
    const sourceOf = (name: string, value: number) => `def ${name}():\n    return ${value}\n`;
    const fileOf = (value: number) => names.map((name) => sourceOf(name, value)).join("\n\n");
    const universe = await seed(context, recording({ "all.py": fileOf(0) }));
    const at = { revision: await universe.revisionOf({ revision: "HEAD" }) };
    await Promise.all(names.map((name) => universe.write(editOf(name, sourceOf(name, 1), { agent: name, at }))));
    await refusal(universe.write(editOf("f0", sourceOf("f0", 2), { ...bob, at })), "stale");
    await refusal(universe.write(editOf("f0", "def f0(:\n")), "syntax");
    expect(String(await bytesAt(universe, "all.py"))).toBe(fileOf(1));
    expect(await universe.log(alice)).toHaveLength(9);
    expect((await universe.fsck({})).problems).toEqual([]);
  });

  test("renames, and undoes that", async (context) => {
    const universe = await seed(context, recording());
    const { symbol_id } = await universe.show({ ...alice, symbol: TAX });
    const { revision } = await universe.write(requestFor({ type: "rename", symbol: TAX, name: "duty" }));
    expect(String(await bytesAt(universe, PATH))).toBe(PRICES.replaceAll("tax", "duty"));
    expect(await universe.show({ ...alice, symbol: "duty" })).toMatchObject({ symbol_id });
    await universe.write(requestFor({ type: "undo", revision }));
    expect(String(await bytesAt(universe, PATH))).toBe(PRICES);
    expect((await universe.fsck({})).problems).toEqual([]);
  });

  test("takes a branch through a proposal to the trunk", async (context) => {
    const universe = await seed(context, recording());
    await universe.createBranch({ ...acting(), name: "lower", parent: "main" });
    await universe.createBranch({ ...acting(), name: "Upper", parent: "lower" });
    const { revision } = await universe.write(taxEdit(5, { at: { branch: "lower" } }));
    expect((await universe.branches()).map(({ branch, ahead }) => `${branch} ${ahead}`)).toEqual([
      "main 0",
      "lower 1",
      "Upper 0",
    ]);
    expect(await universe.unlandedBelow({ branch: "Upper" })).toEqual(["lower"]);

    const [{ number }, proposal] = [await universe.createProposal({ ...acting(), branch: "lower" }), { proposal: "1" }];
    await universe.amendProposal({ ...acting(), ...proposal, title: "Double the tax" });
    await universe.addProposalNote({ ...acting("bob"), ...proposal, kind: "approval", body: "Fine" });
    expect(JSON.stringify(await universe.proposal(proposal))).toContain("Fine");
    expect(JSON.stringify(await universe.proposalChanges(proposal))).toContain(TAX);
    expect(await universe.proposalChecks({ ...alice, ...proposal })).not.toEqual([]);
    await universe.write(requestFor({ type: "land" }, { at: { branch: "lower" }, proposal: { number, revision } }));
    expect(await universe.proposals({ states: ["landed"], limit: 9 })).toMatchObject([{ title: "Double the tax" }]);
    expect(String(await bytesAt(universe, PATH))).toContain("// 5");
    await universe.deleteBranch({ ...acting(), name: "Upper" });
    await refusal(universe.revisionOf({ revision: "Upper" }), "not_found");
  });

  test("keeps workspaces and settings", async (context) => {
    const universe = await seed(context, recording());
    for (const name of ["b", "a", "C"]) await universe.addWorkspace({ ...acting(), name, path: `/work/${name}` });
    await universe.noteWorkspace({ workspace: "a", branch: "a", path: "/moved", agent_id: "alice" });
    expect((await universe.workspaces()).map(({ path }) => path)).toEqual(["/work/C", "/moved", "/work/b"]);
    await universe.removeWorkspace({ ...acting(), name: "b" });
    await universe.forgetWorkspace({ name: "C" });
    expect(await universe.workspaces()).toMatchObject([{ workspace: "a" }]);
    await universe.configure({ ...acting(), settings: { "limits.lease_seconds": 7 } });
    await refusal(universe.acquireLeases({ ...alice, targets: [TAX], ttlSeconds: 8 }), "too_large");
    for (const method of ["link", "unlink"] as const)
      await expect(universe[method]({ universe: "none" })).rejects.toThrow();
  });

  test("forgets what gc deletes, rebuilds its index, and writes a backup that opens", async (context) => {
    const universe = await seed(context, recording());
    await universe.createBranch({ ...acting(), name: "dropped", parent: "main" });
    const { revision } = await universe.write(taxEdit(77, { at: { branch: "dropped" } }));
    const lost = (await universe.listFiles({ revision })).filter(({ path }) => path === PATH);
    await universe.deleteBranch({ ...acting(), name: "dropped", force: true });
    await universe.write(taxEdit(5, bob));
    await new Promise((resolve) => setTimeout(resolve, 5));
    expect(await universe.gc({ keepDays: 0, roots: [] })).toMatchObject({ revisions: 1, contents: 1 });
    const files = lost.map(({ path, kind, hash }) => ({ path, entry: { kind, hash } }));
    await expect(universe.show({ ...alice, symbol: TAX, at: { files } })).rejects.toThrow();
    await universe.scan({ ...alice, force: true });

    const file = join(scratch(), "backup.db");
    await universe.backup({ file });
    const restored = await openLocalUniverse(file);
    onTestFinished(() => restored.close());
    expect(await restored.log(alice)).toEqual(await universe.log(alice));
    for (const one of [universe, restored]) expect((await one.fsck({})).problems).toEqual([]);
  });
}
