import { expect, test } from "vitest";
import { chainProblem } from "../../model/molecules/chain.ts";
import { fold } from "../../model/molecules/fold.ts";
import type { Move } from "../../model/molecules/shapes.ts";
import type { Universe } from "../../universe/universe.ts";
import { refusal } from "../repository.ts";
import { acting, alice, PATH, recording, type Seed, TAX, taxEdit } from "./harness.ts";
import { chainOf, ID, LANDED, nucleated, recorded, stepOf, TRACE, tackled, worked } from "./moves.ts";

const OTHER = "mol-0000000b";
const KEY = `ghp_${"wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"}`;

const appender =
  (universe: Universe, molecule = ID) =>
  (...moves: Move[]) =>
    universe.appendMoves({ ...alice, molecule, moves });

export function moleculeContract(seed: Seed) {
  test("chains a molecule's moves, all or none, and tells each on its trace", async (context) => {
    const universe = await seed(context, recording());
    const append = appender(universe);
    const { cursor } = await universe.events({});
    const variables = JSON.parse('{"__proto__": "a\\u0000b\\r\\n😀"}');
    const first = await append(nucleated({ variables }));
    await refusal(append(tackled(1), recorded(1, "two")), "invalid");
    await append(tackled(1), recorded(1, "one", { evidence: "def tax(net): pass" }));
    const late = { ...alice, molecule: ID, moves: [recorded(1, "two")] };
    await refusal(universe.appendMoves({ ...late, after: first.molecule.hash }), "stale");
    const once = await universe.appendMoves({ ...late, requestId: "once" });
    expect(await universe.appendMoves({ ...late, requestId: "once" })).toEqual(once);
    await refusal(universe.appendMoves(late), "exists");

    const { molecule, events } = await universe.molecule({ molecule: "0000" });
    expect([events.length, chainProblem(events), fold(events)]).toEqual([4, undefined, molecule]);
    expect(Object.entries(molecule.spec.variables)).toEqual(Object.entries(variables));
    expect((await universe.molecule({ molecule: ID, eventsAfter: 3 })).events).toEqual(once.events);
    const told = (await universe.events({ after: cursor })).events.map(({ signal }) => signal);
    expect(told.map(({ trace_id, payload }) => `${trace_id} ${payload.snapshot.event}`)).toEqual(
      events.map(({ event }) => `${TRACE} molecule.${event}`),
    );
    expect(JSON.stringify(told)).not.toContain("def tax");
  });

  test("gives a molecule to one of many claimers, and fences the one that it replaces", async (context) => {
    const universe = await seed(context, recording());
    const append = appender(universe);
    await append(nucleated(), { event: "queued" });
    const claims = await Promise.allSettled([..."abcdef"].map((name) => append(tackled(1, name))));
    const outcomes = claims.map((claim) => (claim.status === "fulfilled" ? "won" : claim.reason.code));
    expect(outcomes.sort()).toEqual([...Array(5).fill("stale"), "won"]);
    await universe.heartbeat({ molecule: ID, epoch: 1 });
    expect(await universe.molecules({ states: ["running"] })).toMatchObject([{ silent_ms: expect.any(Number) }]);
    await append({ event: "worker_lost", epoch: 1, reason: "Silent" }, tackled(2));
    await refusal(universe.heartbeat({ molecule: ID, epoch: 1 }), "stale");
    await refusal(append(recorded(1, "one")), "stale");
  });

  test("says what a molecule waits on, and has no universe to hand it to", async (context) => {
    const universe = await seed(context, recording());
    await appender(universe)(nucleated());
    await appender(universe, OTHER)(nucleated({ needs: [ID] }));
    const waits = async () => (await universe.molecule({ molecule: OTHER })).waiting_on;
    await appender(universe)(...worked());
    expect(await waits()).toEqual([{ need: ID, molecule: ID, state: "completed" }]);
    await appender(universe)(LANDED);
    expect(await waits()).toEqual([]);
    expect(await universe.molecules({ unfinished: true })).toMatchObject([{ molecule: OTHER, silent_ms: null }]);
    expect(await universe.molecules({ ids: [ID, "mol-ffffffff"] })).toMatchObject([{ molecule: ID }]);
    await refusal(universe.molecule({ molecule: "mol-0" }), "ambiguous");
    await refusal(universe.molecule({ molecule: "%" }), "not_found");
    await expect(universe.handMolecule({ ...alice, molecule: OTHER, universe: "far" })).rejects.toThrow(
      /topocosm|link/,
    );
    await expect(appender(universe, "mol-0000000c")(nucleated({ needs: [`far:${ID}`] }))).rejects.toThrow("far");
  });

  test("imports what a copy has more of, unless it is altered or has gone another way", async (context) => {
    const universe = await seed(context, recording());
    const events = chainOf([nucleated(), ...worked()]);
    const take = (some: typeof events) => universe.importMolecule({ ...alice, events: some });
    await refusal(take(events.with(1, { ...events[1], agent_id: "mallory" })), "damaged");
    await refusal(take(chainOf([nucleated(), LANDED])), "invalid");
    await refusal(take(chainOf([nucleated()], "alice", "../outside")), "invalid");
    await take(events.slice(0, 2));
    expect((await universe.molecule({ molecule: ID })).silent_ms).toBeGreaterThan(86_400_000);
    expect(await take(events)).toEqual({ molecule: fold(events), events: events.slice(2) });
    expect(await take(events.slice(0, 3))).toEqual({ molecule: fold(events), events: [] });
    await refusal(take(chainOf([nucleated(), { event: "queued" }])), "conflict");
  });

  test("refuses a secret in a spec, and withholds one that a step printed", async (context) => {
    const universe = await seed(context, recording());
    const append = appender(universe);
    const leaking = nucleated({ steps: [stepOf("one", { env: { TOKEN: KEY } })] });
    await refusal(append(leaking), "secret");
    await refusal(universe.importMolecule({ ...alice, events: chainOf([leaking]) }), "secret");
    await refusal(append(nucleated({ title: "long ".repeat(900_000) })), "too_large");
    const evidence = `begins\ntoken ${KEY}\n${"long ".repeat(9000)}ends`;
    const [step] = (await append(nucleated(), tackled(1), recorded(1, "one", { evidence }))).molecule.steps;
    expect(step.evidence).toMatch(/^begins\n\[withheld: GITHUB_TOKEN\]\nlong .*\n\[…\]\n.*ends$/);
    expect(step.evidence?.length).toBeLessThanOrEqual(32_000);
  });

  test("gc keeps an unfinished molecule's checkpoint, and what any claim cites", async (context) => {
    const universe = await seed(context, recording());
    const [base, revisions] = [await universe.revisionOf({ revision: "main" }), [] as string[]];
    for (const name of ["cited", "checkpoint"]) {
      await universe.createBranch({ ...acting(), name, parent: "main" });
      revisions.push((await universe.write(taxEdit(20 + name.length, { agent: name, at: { branch: name } }))).revision);
      await universe.deleteBranch({ ...acting(), name, force: true });
    }
    const [cited, revision] = revisions;
    const [after] = await universe.storeContents({ files: [{ path: PATH, bytes: Buffer.from("in no revision") }] });
    const citations = [{ kind: "symbol" as const, address: TAX, revision: cited, version: "" }];
    const checkpoint = { base, revision, files: [{ path: PATH, mode: "file", before: null, after }] };
    const step = recorded(1, "one", { checkpoint, claims: [{ id: "c", text: "Lower", citations }] });
    await appender(universe)(nucleated(), tackled(1), step, { event: "claim_refused", claim: "c", reason: "No" });
    expect(await universe.gc({ keepDays: 0, roots: [] })).toMatchObject({ revisions: 0, contents: 0 });
    await appender(universe)({ event: "collapsed", reason: "Enough" });
    expect(await universe.gc({ keepDays: 0, roots: [] })).toMatchObject({ revisions: 1, contents: 2 });
    expect(await universe.revisionOf({ revision: cited })).toBe(cited);
    expect((await universe.fsck({ skipIndex: true })).problems).toEqual([]);
  });
}
