import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fleetAt, newFleet, pause, scriptedAgent, shell } from "../testing/fleet.ts";
import { filesUnder } from "../testing/folders.ts";
import { refusal, writeFiles } from "../testing/repository.ts";
import { parseClaim } from "./claims.ts";
import { complete, evolve } from "./evolve.ts";
import { collapse, freeze, refuse, thaw } from "./steer.ts";
import { tackle } from "./tackle.ts";
import { verifyMolecule } from "./verify.ts";
import { wait } from "./wait.ts";

const RAISE_TAX = "sed -i.old 's#// 10#// 5#' shop/prices.py; rm shop/prices.py.old";

test("does the steps in order, cites what each did, and lands with its lineage", async () => {
  const { fleet, seat, completed, read, done, textOf } = await newFleet();
  const id = await completed(
    [
      shell("raise", RAISE_TAX, { gates: [["grep", "-q", "// 5", "shop/prices.py"]] }),
      scriptedAgent("tell", "echo 'CLAIM: Carts pay tax [Cart.total, README.md]'; echo 'CLAIM: So [nothing]'"),
      { id: "note", command: ["printf", "%s", "{{text}}"], output: "notes/text.txt" },
    ],
    { variables: { text: "$(touch x); 'a b'" }, gates: [["test", "-e", "notes/text.txt"]] },
  );
  expect((await verifyMolecule(fleet, id)).claims.map((one) => `${one.id} ${one.verdict} ${one.text}`)).toEqual([
    "raise:1 holds Modified shop/prices.py#tax",
    "raise:2 holds Its gates pass",
    "tell:1 holds Carts pay tax",
    "tell:2 no_source So (it cites nothing, which could not be found)",
    "note:1 holds Added notes/text.txt",
    "whole holds The gates for the whole pass",
  ]);
  expect(textOf(id, "result.md")).toMatch(/So \(it cites.*\n +- No source/);
  expect(await seat.changes()).toEqual([]);
  const path = (await read(id)).worker?.path ?? "";

  const { molecule } = await done(id);
  expect(molecule.landed).toMatchObject({ verified: false });
  expect(fleet.notices.join()).toContain("has no gates");
  expect(seat.read("notes/text.txt")).toBe("$(touch x); 'a b'");
  expect((await seat.run("log", { target: "tax" })).revisions[0]).toMatchObject({ agent_id: `${id}/1`, run_id: id });
  expect((await fleet.universe.branches()).map(({ branch }) => branch)).toEqual(["main"]);
  expect(existsSync(path)).toBe(false);
  expect((await done(id)).molecule.seq).toBe(molecule.seq);
});

test("a failed command starts again from the recorded files, and is stuck after its attempts", async () => {
  const { fleet, make, run, noted } = await newFleet();
  const id = await make([
    shell("try", 'echo x >> made; cat made >> "$NOTES/seen"; echo Oops; exit 3', { attempts: 2 }),
  ]);
  expect(await run(id)).toMatchObject({ state: "frozen", is_stuck: true, reason: expect.stringContaining("Oops") });
  expect(noted("seen")).toBe("x\nx\n");
  expect((await wait(fleet, { molecule: id })).outcome).toBe("frozen");
  await refusal(run(id), "invalid");
});

test("an agent is told which gate failed, and goes on from its attempt", async () => {
  const { completed, noted } = await newFleet();
  const script = 'cat > "$NOTES/told"; [ -e first ] && touch second; touch first';
  await completed([scriptedAgent("build", script, { gates: [["test", "-e", "second"]] })]);
  expect(noted("told")).toContain("The gate test -e second exited with status 1");
});

test("a worker that was replaced writes nothing, and what it had not recorded is kept", async () => {
  const { fleet, notes, make, start, run, reached, noted, read, textOf, pathOf } = await newFleet();
  const second = `if mkdir "$NOTES/once"; then echo draft > draft.txt; ${pause("two")}; echo Late; fi`;
  const id = await make([shell("one", 'echo one >> "$NOTES/ran"; echo kept > kept.txt'), shell("two", second)]);
  const late = await start(id);
  await reached("two");
  await refusal(run(id), "in_use");
  await refusal(wait(fleet, { molecule: id, timeoutSeconds: 0 }), "timeout");
  await refusal(evolve(fleet, { molecule: id }), "in_use");
  const { seq, checkpoint } = await run(id, { force: true });
  const files = filesUnder(pathOf(id));
  writeFileSync(join(notes, "go-two"), "");
  await late.ended();
  expect(filesUnder(pathOf(id))).toEqual(files);
  expect(await read(id)).toMatchObject({ seq, state: "completed" });
  expect(checkpoint?.files.map(({ path }) => path)).toEqual(["kept.txt"]);
  expect(textOf(id, "unrecorded/epoch-1/draft.txt")).toBe("draft\n");
  expect(noted("ran")).toBe("one\n");
});

test("waits for its needs to land, and then starts from their work", async () => {
  const { make, run, completed, done } = await newFleet();
  const first = await completed([shell("make", "echo 1 > first.txt")]);
  const second = await make([shell("use", "cat first.txt")], {}, { needs: [first.slice(4, 10)] });
  await refusal(run(second), "unlanded");
  await done(first);
  expect((await run(second)).state).toBe("completed");
  expect((await done(second)).molecule.landed).toEqual({ revision: null, verified: false });
});

test("by hand: evolve checks order, gates and sources, and works from the workspace or from outside", async () => {
  const { fleet, seat, make, done } = await newFleet();
  const molecule = await make([shell("one", "false", { gates: [["test", "-e", "one.txt"]] }), shell("two", "false")]);
  await refusal(evolve(fleet, { molecule }), "invalid");
  const path = (await tackle(fleet, { molecule, byHand: true })).worker?.path ?? "";
  const { fleet: inside } = await fleetAt(join(path, "shop"));
  expect(inside.folder).toBe(fleet.folder);
  await refusal(evolve(inside, { step: "two" }), "invalid");
  await refusal(evolve(inside, {}), "unverified");
  writeFiles(path, { "one.txt": "1\n" });
  await refusal(evolve(inside, { claims: [parseClaim("It is so [missing.txt]")] }), "not_found");
  await evolve(inside, { evidence: "Made it", claims: [parseClaim("It is so [one.txt]")] });
  await refusal(complete(inside, {}), "invalid");
  await evolve(fleet, { molecule });
  writeFiles(path, { "afterthought.txt": "2\n" });
  expect((await complete(fleet, { molecule })).state).toBe("completed");
  await refusal(evolve(inside, {}), "stale");
  await done(molecule);
  expect(seat.read("one.txt") + seat.read("afterthought.txt")).toBe("1\n2\n");
});

test("a step that is recorded from inside is not recorded twice, and loses nothing that follows", async () => {
  const { notes, make, start, reached, read } = await newFleet();
  const id = await make([scriptedAgent("one", `touch before; ${pause("one")}; touch after`)]);
  const worker = await start(id);
  await reached("one");
  await evolve((await fleetAt((await read(id)).worker?.path ?? "")).fleet, { evidence: "Half-way" });
  writeFileSync(join(notes, "go-one"), "");
  const { state, steps, checkpoint } = await worker.ended();
  expect([state, steps[0].evidence]).toEqual(["completed", "Half-way"]);
  expect(checkpoint?.files.map(({ path }) => path)).toEqual(["after", "before"]);
});

test("a refused claim reopens its step and those that need it, with the reason in the briefing", async () => {
  const { fleet, completed, run, noted, textOf } = await newFleet();
  const step = (id: string, needs: string[]) =>
    scriptedAgent(id, `echo ${id} >> "$NOTES/ran"; cat > "$NOTES/${id}"`, { needs });
  const molecule = await completed([step("a", []), step("b", ["a"]), step("c", ["b"]), step("d", ["a"])]);
  await refusal(refuse(fleet, { molecule, claim: "b:9", reason: "No" }), "not_found");
  await refuse(fleet, { molecule, claim: "b:1", reason: "Sunday counts too" });
  expect(textOf(molecule, "briefing.md")).toContain("Sunday counts too");
  expect((await run(molecule)).state).toBe("completed");
  expect(noted("ran")).toBe("a\nb\nc\nd\nb\nc\n");
  expect(noted("b")).toContain("Sunday counts too");
});

test("freezing fences the worker; collapsing keeps the work, recorded or not", async () => {
  const { fleet, seat, make, start, reached, textOf } = await newFleet();
  const molecule = await make([shell("one", "echo 1 > one.txt"), shell("two", `echo 2 > two.txt; ${pause("two")}`)]);
  const worker = await start(molecule);
  await reached("two");
  await freeze(fleet, { molecule });
  expect((await worker.ended()).state).toBe("frozen");
  expect((await thaw(fleet, { molecule })).state).toBe("queued");
  expect((await wait(fleet, { molecule })).outcome).toBe("no_worker");
  const { branch } = await collapse(fleet, { molecule });
  expect(await seat.recorded("one.txt", branch)).toBe("1\n");
  expect(textOf(molecule, "unrecorded/epoch-1/two.txt")).toBe("2\n");
  await refusal(thaw(fleet, { molecule }), "invalid");
  await refusal(collapse(fleet, { molecule }), "invalid");
});
