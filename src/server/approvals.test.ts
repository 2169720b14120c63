import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout, gitIn, seatInCheckout, withPlainGit } from "../testing/checkout.ts";
import { serving, useToken } from "../testing/remote.ts";
import { refusal, scratch, taxOf } from "../testing/repository.ts";
import { grant, testServer } from "../testing/server.ts";

withPlainGit();

const PROTECT = { key: "trunk.protected", value: "true" };

test("a token cannot approve its own work under a second name, unless reviews only advise", async () => {
  const server = await testServer();
  const { universe } = await server.seed();
  const acting = () => ({ agent: "build-1", requestId: randomUUID() });
  await universe.createBranch({ ...acting(), name: "work", parent: "main" });
  const action = { type: "edit" as const, edits: [{ op: "edit" as const, symbol: "tax", source: taxOf(2) }] };
  await universe.write({ ...acting(), at: { branch: "work" }, operation: "edit", intent: "Halve", action });
  const ci = await server.token({ name: "ci", agents: ["build-*"], grants: grant("write") });
  const carol = await server.token({ name: "carol", grants: grant("write") });
  await ci.run("shop", "proposal.create", { branch: "work" }, { agent: "build-1" });
  await server.admin.run("shop", "config", PROTECT);
  await refusal(ci.run("shop", "proposal.approve", { proposal: 1 }, { agent: "build-2" }), "forbidden");
  await refusal(carol.run("shop", "proposal.approve", { proposal: 1, revision: "0000" }), "stale");
  await carol.run("shop", "proposal.approve", { proposal: 1 });
  await server.admin.run("shop", "config", { ...PROTECT, value: "false" });
  await ci.run("shop", "proposal.approve", { proposal: 1 }, { agent: "build-2" });

  const land = (key: string) => ci.run("shop", "proposal.land", { proposal: 1 }, { key });
  const landed = await land("k1");
  expect(await land("k1")).toEqual(landed);
  expect((await refusal(land("k2"), "invalid")).message).toBe("Proposal #1 has landed");
});

test("nor the commits that its git has put on a branch that another proposed", async () => {
  const [{ server, url, tokenOf, cloneInto }, alice] = [await serving(), await checkout()];
  await alice.run("push", { url });
  await server.admin.run("acme/shop", "config", PROTECT);
  const root = join(scratch(), "bobs");
  gitIn("/")("clone", "-q", alice.root, root);
  useToken(await tokenOf("bob"));
  const { branch } = await cloneInto(root, "bob");
  const bob = await seatInCheckout(root, "bob");
  bob.type("shop/prices.py", "// 10", "// 2");
  bob.gitCommit();
  await bob.run("status");
  await server.admin.run("acme/shop", "proposal.create", { branch }, { agent: "carol" });
  await refusal(bob.run("proposal.approve", { proposal: 1 }), "forbidden");
  await server.admin.run("acme/shop", "proposal.approve", { proposal: 1 }, { agent: "bob" });
  await refusal(bob.run("proposal.land", { proposal: 1 }), "protected");
  await server.admin.run("acme/shop", "proposal.approve", { proposal: 1 }, { agent: "dan" });
  expect((await bob.run("proposal.land", { proposal: 1 })).changed).toBe(true);
});
