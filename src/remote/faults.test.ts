import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../model/hash.ts";
import { filesUnder } from "../testing/folders.ts";
import { type Fault, loseAnswer } from "../testing/relay.ts";
import { pushed } from "../testing/remote.ts";
import { PRICES, refusal, type Seat, SHOP, scratch, taxOf } from "../testing/repository.ts";
import { decode, encode } from "./codec.ts";

const intents = async (seat: Seat) => (await seat.run("log")).revisions.map(({ intent }) => intent);
const answering =
  (status: number, headers = {}): Fault =>
  async () => ({ status, headers });

function rewriting<Output>(change: (output: Output) => unknown): Fault {
  return async (deliver) => {
    const answer = await deliver();
    return { ...answer, body: encode({ output: change((decode(answer.body) as { output: Output }).output) }) };
  };
}

test("changes whose answers are lost are applied once, and answered as if they had not been", async () => {
  const { alice, relay } = await pushed();
  for (const method of ["write", "acquireLeases", "releaseLeases", "createBranch", "createProposal", "addProposalNote"])
    for (const fault of [loseAnswer, answering(503), answering(429)]) relay.fail(method, fault);
  await alice.run("switch", { branch: "fifth", create: true });
  await alice.run("lease.acquire", { symbols: ["tax"] });
  expect((await alice.edit("tax", taxOf(5))).changed).toBe(true);
  expect((await alice.run("lease.release")).leases).toMatchObject([{ address: "shop/prices.py#tax" }]);
  await alice.run("proposal.create");
  await alice.run("proposal.comment", { body: "Once" });
  expect(await intents(alice)).toEqual(["Change tax", "Record shop"]);
  expect((await alice.universe.proposal({ proposal: "1" })).notes).toHaveLength(1);
});

test("a write that arrives after its command has given up does nothing", async () => {
  const { alice, relay } = await pushed();
  let late = async (): Promise<unknown> => undefined;
  relay.fail("write", async (deliver) => {
    late = deliver;
    return { status: 500 };
  });
  alice.type("shop/prices.py", "// 10", "// 7");
  await alice.run("show", { symbol: "tax" });
  const error = await refusal(alice.edit("tax", taxOf(5)), "unreachable");
  expect(error.hint).toContain("may or may not have been applied");
  expect(await alice.changes()).toEqual(["modified shop/prices.py#tax"]);
  await late();
  expect(await intents(alice)).toEqual(["Record shop"]);
  expect(alice.read("shop/prices.py")).toContain(taxOf(7));
});

test("one that was applied is finished by the next command", async () => {
  const { alice, relay } = await pushed();
  relay.fail("write", (deliver) => deliver().then(() => ({ status: 500 })));
  alice.type("shop/prices.py", "// 10", "// 7");
  await alice.run("show", { symbol: "tax" });
  await refusal(alice.edit("tax", taxOf(5)), "unreachable");
  expect(await alice.changes()).toEqual([]);
  expect(alice.read("shop/prices.py")).toContain(taxOf(5));
});

test("one whose files cannot be fetched afterwards says that it is recorded", async () => {
  const { alice, relay } = await pushed();
  relay.fail("readContents", answering(500));
  const { message, details } = await refusal(alice.edit("tax", taxOf(5)), "unreachable");
  expect([message, details.may_be_applied]).toEqual([expect.stringContaining("is recorded"), true]);
  expect(await alice.changes()).toEqual([]);
  expect(alice.read("shop/prices.py")).toContain(taxOf(5));
});

test("a write whose repeat is refused stays refused when its first try arrives", async () => {
  const { alice, relay } = await pushed();
  let late = async (): Promise<unknown> => undefined;
  relay.fail("write", async (deliver) => {
    late = deliver;
    return undefined;
  });
  await alice.as("bob").run("lease.acquire", { symbols: ["tax"] });
  await refusal(alice.edit("tax", taxOf(5)), "leased");
  await alice.as("bob").run("lease.release");
  await late();
  expect(await intents(alice)).toEqual(["Record shop"]);
});

test("a server that is down leaves the files alone", async () => {
  const { alice, relay } = await pushed();
  alice.type("shop/prices.py", "// 10", "// 7");
  const before = filesUnder(alice.root);
  relay.stop();
  const { message, details } = await refusal(alice.commit(), "unreachable");
  expect(message).toContain("nothing is listening");
  expect(details.may_be_applied).toBe(false);
  expect(filesUnder(alice.root)).toEqual(before);
});

test("what is not a topocosm is named as such, and a redirect is not followed", async () => {
  const { relay, open, server } = await pushed();
  const universe = await open();
  relay.fail("info", answering(200, { "content-type": "text/html" }));
  expect((await refusal(universe.info(), "unreachable")).message).toContain("not as a topocosm does");
  relay.fail("info", answering(307, { location: `${server.url}/elsewhere` }));
  expect((await refusal(universe.info(), "unreachable")).message).toContain("redirects to");
  const newer = await server.admin.fetch("/api/protocol", { headers: { "cosm-protocol": "99" } });
  expect(await newer.json()).toMatchObject({ error: { hint: expect.stringContaining("upgrade topocosm") } });
});

test("content that does not match its hash is not written", async () => {
  const { alice, clone, relay } = await pushed();
  const bob = await clone("bob");
  await alice.edit("tax", taxOf(5));
  relay.fail(
    "readContents",
    rewriting(() => [Buffer.from("other")]),
  );
  await refusal(bob.run("status"), "damaged");
  expect(bob.read("shop/prices.py")).toBe(PRICES);
});

test("no path from a server is written or read outside the workspace", async () => {
  const { alice, clone, relay } = await pushed();
  const bob = await clone("bob");
  const outside = scratch({ secret: "mine" });
  mkdirSync(join(bob.root, "sub"));
  symlinkSync(outside, join(bob.root, "sub/link"));
  await alice.edit("tax", taxOf(5));
  const after = { kind: "file", hash: sha256(PRICES) };
  const paths = ["../escaped", ".git/config", "sub/link/secret"];
  relay.fail(
    "changedFiles",
    rewriting(() => paths.map((path) => ({ path, after }))),
  );
  expect((await bob.run("status")).held_back.map(({ path }) => path)).toEqual(paths);
  expect(existsSync(join(bob.root, "../escaped"))).toBe(false);
  expect(await bob.changes()).toEqual(["added sub/link"]);
  expect(filesUnder(outside)).toEqual({ secret: "mine" });
});

test("content goes each way only once, and a command makes few requests", async () => {
  const big = () => `# ${randomBytes(40_000).toString("base64")}\n`;
  const { alice, clone, relay } = await pushed({ ...SHOP, "one.py": big(), "two.py": big() });
  const bob = await clone("bob");
  alice.write({ "three.py": big(), "copy.py": alice.read("one.py") });
  const first = await relay.traffic(() => alice.run("show", { symbol: "tax" }));
  expect(first.sent).toBeGreaterThan(40_000);
  expect(first.sent).toBeLessThan(60_000);
  const commit = await relay.traffic(() => alice.commit());
  expect(commit.sent + commit.received).toBeLessThan(5000);
  const other = await relay.traffic(() => alice.run("workspace.create", { name: "w", dir: join(scratch(), "w") }));
  expect(other.received).toBeLessThan(10_000);
  const following = await relay.traffic(() => bob.run("show", { symbol: "tax" }));
  expect(following.requests).toEqual(["revisionOf", "changedFiles", "readContents", "show"]);
});

test("a request too large for one body goes in parts", async () => {
  const { open, relay } = await pushed();
  const universe = await open({ partBytes: 20_000 });
  const bytes = randomBytes(70_000);
  relay.fail("1", loseAnswer);
  const { requests } = await relay.traffic(() => universe.storeContents({ files: [{ path: "a.bin", bytes }] }));
  expect(requests.slice(0, -1)).toEqual(["storeContents", "uploads", "0", "1", "1", "2", "3", "storeContents"]);
  expect(await universe.readContents({ hashes: [sha256(bytes)] })).toEqual([bytes]);
});
