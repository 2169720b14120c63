// What becomes of the caller's unrecorded work.
import { expect, type TestContext, test } from "vitest";
import { QUICK_SUM, withModel } from "../testing/agent.ts";
import { refusal, repository } from "../testing/repository.ts";
import { editSum, patch, sumOf } from "../testing/scripted-models.ts";
import { rollbackRun, startRepair } from "./index.ts";

async function brokenOnDisk(context: TestContext) {
  const alice = await repository({ ...QUICK_SUM, "sum.js": sumOf("a + b") });
  alice.write({ "sum.js": sumOf("a * b") });
  return withModel(context, [editSum("b + a")], alice);
}

test("credentials are not recorded, and a provider's key stops the run", async (context) => {
  const { alice, model, options } = await brokenOnDisk(context);
  alice.write({ ".env": `KEY=${model.key}\n`, "notes.txt": `${model.key}\n` });
  expect((await refusal(startRepair(options), "secret")).message).toMatch(/key in notes\.txt$/);
  alice.write({ "notes.txt": "Mine\n" });
  const { changes } = await startRepair(options);
  expect(changes.map(({ path }) => path)).toEqual(["notes.txt", "sum.js"]);
  expect((await alice.run("status")).changes).toMatchObject([{ op: "added", path: ".env" }]);
});

test("a file that is edited after the repair is unrecorded work again after its rollback", async (context) => {
  const { alice, options } = await brokenOnDisk(context);
  alice.write({ "notes.txt": "Mine\n" });
  await startRepair(options);
  alice.write({ "notes.txt": "Mine\nMore\n" });
  expect((await rollbackRun(options)).warnings).toEqual([]);
  expect([alice.read("notes.txt"), alice.read("sum.js")]).toEqual(["Mine\nMore\n", sumOf("a * b")]);
  expect((await alice.run("status")).changes).toContainEqual(
    expect.objectContaining({ op: "added", path: "notes.txt" }),
  );
});

test("a repair that a person lands reaches the disk by continue, and is rolled back whole", async (context) => {
  const { alice, model, options, events, resume } = await brokenOnDisk(context);
  const bob = alice.as("bob");
  model.steps.push(patch("README.md", "Sums", "Mended"), async () => {
    alice.write({ "other.txt": "Newer\n" });
    await alice.run("commit", { targets: ["other.txt"], intent: "Move the trunk" });
    await alice.run("config", { key: "trunk.protected", value: "true" });
    return "Done";
  });
  expect((await startRepair(options)).reason?.message).toBe("main is protected, so the change needs a review");
  expect(events).toContainEqual({ type: "notice", text: expect.stringContaining("cosm continue") });
  await bob.run("proposal.approve", { proposal: 1 });
  await bob.run("proposal.land", { proposal: 1 });
  await resume();
  expect(alice.read("sum.js")).toBe(sumOf("b + a"));
  await alice.run("config", { key: "trunk.protected", value: "false" });
  await rollbackRun(options);
  expect([alice.read("sum.js"), alice.read("README.md")]).toEqual([sumOf("a * b"), QUICK_SUM["README.md"]]);
});
