import { expect, test } from "vitest";
import type { GateRun } from "../../model/gates.ts";
import { refusal, taxOf } from "../repository.ts";
import { acting, alice, bytesAt, editOf, PATH, recording, type Seed, taxEdit } from "./harness.ts";

const PASSED: GateRun = {
  state: "verified",
  gates: [{ name: "test", command: "pytest", folder: "", passed: true, outcome: "passed", seconds: 1, output: "" }],
  flags: [],
  definitions: "a".repeat(64),
  sandbox: "bubblewrap",
};

export function verifyingContract(seed: Seed) {
  test("lands a batch from the queue, on evidence and under the newest claim", async (context) => {
    const universe = await seed(context, recording());
    await universe.configure({ ...acting(), settings: { "trunk.verified": true } });
    for (const name of ["one", "two", "three"]) await universe.createBranch({ ...acting(), name, parent: "main" });
    await universe.write(taxEdit(2, { at: { branch: "one" } }));
    await universe.write(editOf("discount", "def discount(amount):\n    return 7\n", { at: { branch: "two" } }));
    await universe.write(taxEdit(3, { agent: "bob", at: { branch: "three" } }));
    for (const branch of ["one", "two", "three"]) await universe.enqueueLanding({ ...acting(), branch });
    expect((await universe.cancelLanding({ ...alice, ticket: 3 })).state).toBe("cancelled");

    const token = (await universe.claimQueue({ ...alice, ttlSeconds: 60 })) ?? 0;
    expect(await universe.claimQueue({ ...alice, ttlSeconds: 60 })).toBeUndefined();
    const { tickets = [], tree = "", at } = (await universe.queueCandidate({ token, size: 8 })) ?? {};
    const basis = await universe.verificationBasis({ ...alice, at });
    expect([tickets, basis.tree, basis.evidence]).toEqual([[1, 2], tree, undefined]);
    await refusal(universe.settleQueue({ token, tickets, tree }), "unverified");
    await universe.recordEvidence({ ...alice, tree, trunkTree: tree, run: PASSED });
    await refusal(universe.settleQueue({ token, tickets, tree }), "unverified");
    const { definitions } = PASSED;
    expect(await universe.reuseEvidence({ tree, trunkTree: basis.trunk.tree, definitions, flags: [] })).toBe(true);
    await refusal(universe.settleQueue({ token: token + 1, tickets, tree }), "stale");
    expect(await universe.settleQueue({ token, tickets, tree })).toBe(true);

    expect(String(await bytesAt(universe, PATH))).toContain(`${taxOf(2)}\n\ndef discount(amount):\n    return 7\n`);
    const { entries } = await universe.landingQueue({ ended: 5 });
    expect(entries.map(({ state }) => state)).toEqual(["landed", "landed", "cancelled"]);
    expect((await universe.log({ ...alice, limit: 2 })).map(({ state }) => state)).toEqual(["verified", "applied"]);
    const revision = await universe.revisionOf({ revision: "three" });
    await universe.approveGates({ agent: "carol", definitions: "b".repeat(64), replaces: definitions, revision });
    expect((await universe.verificationBasis(alice)).approvals).toMatchObject([{ agent_id: "carol" }]);
  });
}
