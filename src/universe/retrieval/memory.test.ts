import { expect, test, vi } from "vitest";
import { universeFile, withDatabase } from "../../testing/database.ts";
import { member, refusal, repository, type Seat, taxOf } from "../../testing/repository.ts";

const recalled = async (seat: Seat, input: object) =>
  (await seat.run("memory.recall", input)).memories.map(({ match, text }) => `${match} ${text}`);

test("a note follows its symbol through a rename and a move, and says what became of it", async () => {
  const alice = await repository();
  await alice.run("memory.note", { text: "Always zero", symbols: ["discount"], kind: "failure", runId: "r1" });
  const now = async (input: object) => (await alice.run("memory.recall", input)).memories[0];
  expect(await now({})).toMatchObject({ kind: "failure", run_id: "r1", symbols: [{ state: "unchanged" }] });
  await alice.run("rename", { symbol: "discount", name: "rebate" });
  await alice.run("move", { symbol: "rebate", path: "shop/checkout.py" });
  expect((await now({ symbols: ["rebate"] })).symbols).toMatchObject([
    { address: "shop/checkout.py#rebate", state: "changed" },
  ]);
  await alice.run("remove", { symbol: "rebate", intent: "Drop it" });
  expect((await now({ query: "zero" })).symbols).toMatchObject([{ state: "gone" }]);
});

test("recall gives notes on the symbol, then on its neighbours, then by words", async () => {
  const alice = await repository();
  for (const [text, ...symbols] of [
    ["Own", "Cart.total"],
    ["Callee rounds", "tax"],
    ["Caller", "pay"],
    ["Far", "discount"],
    ["Rounding is half even"],
  ])
    await alice.run("memory.note", { text, symbols });
  const bob = await member(alice, "bob");
  expect(await recalled(bob, { symbols: ["Cart.total"], query: "fix the rounding" })).toEqual([
    "symbol Own",
    "neighbour Callee rounds",
    "neighbour Caller",
    "words Rounding is half even",
  ]);
  expect(await recalled(bob, { symbols: ["shop/checkout.py"] })).toEqual(["symbol Caller", "neighbour Own"]);
  expect(await recalled(bob, { query: "discount" })).toEqual(["words Far"]);
  expect(await recalled(bob, { query: "1 2 3" })).toEqual([]);
  expect(await recalled(bob, { kind: "failure" })).toEqual([]);
});

test("an edit on disk counts as a change, and noting again renews the note", async () => {
  const alice = await repository();
  const note = () => alice.run("memory.note", { text: "Rounds down", symbols: ["tax"] });
  const states = async () => (await alice.run("memory.recall")).memories.map(({ symbols }) => symbols[0].state);
  const { id } = await note();
  alice.type("shop/prices.py", taxOf(10), taxOf(20));
  expect(await states()).toEqual(["changed"]);
  expect((await note()).id).toBe(id);
  expect(await states()).toEqual(["unchanged"]);
  await alice.run("memory.forget", { id });
  expect(await states()).toEqual([]);
});

test("secrets, long notes and unknown symbols are refused, and keys are redacted", async () => {
  const alice = await repository();
  const token = ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_");
  expect((await refusal(alice.run("memory.note", { text: `Use ${token}` }), "secret")).message).not.toContain(token);
  await refusal(alice.run("memory.note", { text: "x".repeat(2001) }), "too_large");
  await refusal(alice.run("memory.note", { text: "Hm", symbols: ["nothing"] }), "not_found");
  vi.stubEnv("MISTRAL_API_KEY", "abcdefghijklmnop");
  await alice.run("memory.note", { text: "Got abcdefghijklmnop" }).finally(vi.unstubAllEnvs);
  expect(await recalled(alice, {})).toEqual(["recent Got [redacted]"]);
});

test("the oldest failure makes way for a new one, but no fact does", async () => {
  const alice = await repository();
  withDatabase(universeFile(alice.root), (database) =>
    database.exec(`with recursive n(i) as (select 1000 union all select i + 1 from n where i < 1999)
      insert into memories (id, kind, text, subjects, agent_id, time)
      select kind || i, kind, 'Old', '[]', 'bob', i from n, (select 'fact' as kind union select 'failure')`),
  );
  await refusal(alice.run("memory.note", { text: "New" }), "too_large");
  await alice.run("memory.note", { text: "New", kind: "failure" });
  expect(await alice.run("memory.recall", { limit: 1 })).toMatchObject({ total: 2000, memories: [{ text: "New" }] });
  await refusal(alice.run("memory.forget", { id: "failure1000" }), "not_found");
});
