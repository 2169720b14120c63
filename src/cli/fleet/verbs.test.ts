// Real workers, which are really killed.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { livenessOf, startOf, thisMachine } from "../../fleet/processes.ts";
import { COSM, cosm } from "../../testing/cli.ts";
import { formulaFile, newFleet, pause, shell } from "../../testing/fleet.ts";
import { requireProgram } from "../../testing/programs.ts";
import { PATIENT } from "../../testing/server.ts";

async function realFleet(env: Record<string, string> = {}) {
  const made = await newFleet();
  const fleet = (...words: string[]) => cosm(made.seat.root, ["fleet", ...words, "--json"], { env });
  const create = (steps: object[], more?: object, ...flags: string[]): string => {
    const { molecule } = fleet("new", formulaFile(steps, more), ...flags).json();
    onTestFinished(async () => {
      const { state, worker } = await made.read(molecule);
      if (state === "running") fleet("cancel", molecule);
      // A worker writes its molecule's pages after its last event, into a folder that is about to be removed.
      if (worker) await vi.waitUntil(() => livenessOf(worker) === "dead", PATIENT);
    });
    return molecule;
  };
  return { ...made, fleet, create };
}

function ending(pid: number) {
  const process = { machine: thisMachine(), pid, started: startOf(pid) };
  return () => expect.poll(() => livenessOf(process), PATIENT).toBe("dead");
}

const STEPS = [
  shell("one", 'echo "one $SECRET" >> "$NOTES/ran"; echo kept > kept.txt'),
  shell("two", `trap '' HUP; if mkdir "$NOTES/once"; then echo $$ > "$NOTES/pid"; ${pause("two")}; fi`),
  shell("three", 'cat kept.txt >> "$NOTES/ran"'),
];

test("a killed worker is noticed, its children are ended, and a fresh one goes on", async () => {
  const { fleet, create, seat, reached, noted } = await realFleet({ SECRET: "s", COSM_FLEET_TMUX: "0" });
  const id = create(STEPS);
  const { pid, worker } = fleet("start", id).json();
  expect(worker.terminal).toBeUndefined();
  await reached("two");
  const orphanEnds = ending(Number(noted("pid")));
  process.kill(pid, "SIGKILL");
  const lost = fleet("wait", id);
  expect([lost.status, lost.json()]).toMatchObject([1, { molecule: id, state: "queued", outcome: "worker_lost" }]);
  await orphanEnds();
  fleet("tackle", id);
  expect(fleet("wait", id).json().state).toBe("completed");
  expect(fleet("done", id).json()).toMatchObject({ molecule: id, state: "completed", verified: false });
  expect([noted("ran"), seat.read("kept.txt")]).toEqual(["one s\nkept\n", "kept\n"]);
  appendFileSync(join(seat.root, ".fleet", id, "result.md"), "It was all fine.\n");
  expect(fleet("verify", id).status).toBe(1);
});

test("in tmux a worker has its caller's environment, and is replaced only by force", async (context) => {
  requireProgram(context, "tmux");
  const { fleet, create, reached, noted } = await realFleet({ SECRET: "it's; #{secret}" });
  const id = create(STEPS);
  const { pid, worker } = fleet("tackle", id).json();
  await reached("two");
  expect(existsSync(worker.terminal)).toBe(true);
  expect(fleet("tackle", id).json().error.code).toBe("in_use");
  const workerEnds = ending(pid);
  expect(fleet("tackle", id, "--force").json().epoch).toBe(2);
  await workerEnds();
  expect(fleet("wait", id).json().state).toBe("completed");
  expect(noted("ran")).toBe("one it's; #{secret}\nkept\n");
  expect(existsSync(worker.terminal)).toBe(false);
  fleet("cancel", id);
});

test("a suspended worker is replaced, and never comes back", async () => {
  const { fleet, create, reached, read } = await realFleet();
  const id = create(STEPS);
  const { pid } = fleet("tackle", id, "--no-tmux").json();
  await reached("two");
  const workerEnds = ending(pid);
  process.kill(pid, "SIGSTOP");
  expect(fleet("tackle", id, "--no-tmux").json().epoch).toBe(2);
  await workerEnds();
  await expect.poll(async () => (await read(id)).state, PATIENT).toBe("completed");
});

test("inside a step, evolve records that step alone, and stuck stops the molecule", async () => {
  const { fleet, create, noted, read, pathOf } = await realFleet({ COSM_FLEET_TMUX: "0" });
  const verb = `"${process.execPath}" "${COSM}" fleet`;
  const first = `cd shop; ${verb} evolve -m Read --claim "It pays [pay]"; ${verb} evolve 2> "$NOTES/again"; true`;
  const id = create(
    [shell("one", first), shell("two", `${verb} stuck -m "$COSM_VAR_WHY"`)],
    { variables: { why: "" } },
    "--var",
    "why=a=b c",
  );
  fleet("tackle", id);
  expect(fleet("wait", id).json()).toMatchObject({
    state: "frozen",
    is_stuck: true,
    reason: "a=b c",
    steps_recorded: 1,
  });
  expect(noted("again")).toContain("Step one is recorded already");
  expect((await read(id)).steps[0].claims[0].citations).toMatchObject([{ address: "shop/checkout.py#pay" }]);
  expect(readFileSync(pathOf(id, "result.md"), "utf8")).toContain("It pays");
  fleet("cancel", id);
});
