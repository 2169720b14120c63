import { expect, test } from "vitest";
import { member, PRICES, refusal, repository, taxOf } from "../../testing/repository.ts";

const discountOf = (amount: number) => `def discount(amount):\n    return ${amount}\n`;

/** A protected trunk, and bob's open proposal. */
async function proposed() {
  const trunk = await repository();
  await trunk.run("config", { key: "trunk.protected", value: "True" });
  const bob = await member(trunk, "bob");
  await bob.edit("tax", taxOf(2));
  await bob.run("proposal.create");
  const approve = (agent: string, proposal = "1") => trunk.as(agent).run("proposal.approve", { proposal });
  const review = async () => (await bob.run("proposal.checks")).checks.find(({ name }) => name === "review")?.state;
  return { trunk, bob, approve, review };
}

test("nothing but a landing moves it, and the work stays on disk", async () => {
  const trunk = await repository();
  await trunk.edit("discount", discountOf(1));
  await trunk.run("config", { key: "trunk.protected", value: "yes" });
  const before = await trunk.recorded("shop/prices.py");
  await refusal(trunk.edit("tax", taxOf(2), { force: true }), "protected");
  await refusal(trunk.edit("tax", taxOf(2), { dryRun: true }), "protected");
  await refusal(trunk.run("rename", { symbol: "tax", name: "levy" }), "protected");
  await refusal(trunk.run("undo"), "protected");
  await refusal(trunk.run("op.undo"), "protected");
  trunk.type("shop/prices.py", "// 10", "// 5");
  const { hint } = await refusal(trunk.commit(), "protected");
  expect(await trunk.recorded("shop/prices.py")).toBe(before);

  expect(hint).toContain("cosm switch -c NAME");
  await trunk.run("switch", { branch: "fifth", create: true });
  await trunk.commit();
  expect((await refusal(trunk.run("land"), "protected")).message).toContain("fifth is not proposed");
  const revision = await trunk.universe.revisionOf({ revision: "fifth" });
  for (const mode of ["proposal", "record"] as const) {
    const push = { agent: "alice", requestId: mode, operation: "git push", branch: "main", revision, mode };
    await refusal(trunk.universe.advanceBranch(push), "protected");
  }
});

test("a proposal lands once someone who had no part in it approves", async () => {
  const { trunk, bob, approve, review } = await proposed();
  await approve("bob/reviewer");
  await refusal(bob.run("land"), "protected");
  expect(await review()).toBe("failed");
  await approve("carol");
  await trunk.as("dan").run("proposal.request-changes", { proposal: "1", body: "Too low" });
  expect((await refusal(bob.run("proposal.land"), "protected")).message).toContain("dan asked for changes");
  await approve("dan");
  expect(await review()).toBe("passed");
  await bob.run("land");
  expect(await trunk.recorded("shop/prices.py")).toContain(taxOf(2));
});

test("a sync is a part in it, since it may settle a conflict in any way", async () => {
  const { trunk, bob, approve } = await proposed();
  const dan = await member(trunk, "dan");
  await dan.edit("discount", discountOf(1));
  await dan.run("proposal.create");
  await approve("carol", "2");
  await dan.run("land");
  await bob.as("carol").run("sync");
  await approve("carol");
  await refusal(bob.run("land"), "protected");
});

test("an approval does not cover later work", async () => {
  const { trunk, bob, approve } = await proposed();
  await approve("carol");
  await bob.edit("tax", taxOf(1));
  await refusal(bob.run("land"), "protected");
  expect(await trunk.recorded("shop/prices.py")).toBe(PRICES);
});

test("nor the same files on a newer base, which would take back what has landed", async () => {
  const { trunk, bob, approve } = await proposed();
  await approve("carol");
  const dan = await member(trunk, "dan");
  await dan.edit("discount", discountOf(1));
  await dan.run("proposal.create");
  await approve("carol", "2");
  await dan.run("land");
  await bob.run("sync");
  await bob.run("show", { symbol: "discount" });
  await bob.edit("discount", discountOf(0));
  await refusal(bob.run("land"), "protected");
});

test("nor work that another target hid from the reviewer", async () => {
  const { trunk, bob, approve } = await proposed();
  const dan = await member(trunk, "dan");
  await dan.edit("discount", discountOf(1));
  await bob.run("proposal.edit", { target: "dan" });
  await approve("carol");
  await bob.run("proposal.edit", { target: "main" });
  await refusal(bob.run("land"), "protected");
});
