// The journal stops taking writes at some point, as it does when the process dies. bench/honesty.mjs kills for real.
import { expect, onTestFinished, test, vi } from "vitest";
import { withModel } from "../testing/agent.ts";
import { call, patch, sumOf } from "../testing/scripted-models.ts";
import { listRuns, type Run } from "./index.ts";
import { type Entry, Journal } from "./journal.ts";

// Each of these would be applied again without complaint.
const edits = [{ op: "edit", symbol: "sum", replace: "a ", with: "a + 2 * b " }];
const steps = [call("apply", { intent: "Add twice", edits }), patch("README.md", "\n", "!\n")];

const POINTS: Record<string, (run: Run, entries: readonly Entry[]) => boolean> = {
  "an edit": (_run, [entry]) => entry?.event?.type === "call",
  "a patch": (_run, [entry]) => entry?.event?.type === "call" && entry.event.tool === "patch",
  "the landing": ({ landed }) => landed !== undefined,
};

test.for(Object.entries(POINTS))("%s whose checkpoint was lost is made once", async ([, isAt], context) => {
  const { alice, options, start, resume } = await withModel(context, steps);
  const save = Journal.prototype.save;
  let isDead = false;
  const dying = vi.spyOn(Journal.prototype, "save").mockImplementation(function (this: Journal, ...given) {
    isDead ||= isAt(given[0].run, given[2] ?? []);
    if (isDead) throw new Error("Killed");
    save.apply(this, given);
  });
  onTestFinished(() => dying.mockRestore());
  await expect(start()).rejects.toThrow("Killed");
  dying.mockRestore();
  expect((await listRuns(options))[0]?.status).toBe("interrupted");
  const run = await resume();
  expect(run).toMatchObject({ status: "landed", state: "verified", usage: { tokens: 330 } });
  expect([alice.read("sum.js"), alice.read("README.md")]).toEqual([sumOf("a + 2 * b - b"), "# Sums!\n"]);
  const { revisions } = await alice.run("log", { run: run.run_id });
  expect(revisions.map(({ tokens }) => tokens)).toEqual([110, 110, 110]);
});
