// Safety never rests on a clock. A write is prepared outside the lock, so here another agent acts just before it is taken.
import { expect, onTestFinished, test, vi } from "vitest";
import { openSqliteStore } from "../../store/sqlite.ts";
import { universeFile } from "../../testing/database.ts";
import { PRICES, refusal, repository, type Seat, taxOf } from "../../testing/repository.ts";
import { universeOver } from "../local.ts";

const FILE = "shop/prices.py";

async function editTaxDespite({ root }: Seat, meanwhile: () => Promise<unknown>) {
  const store = await openSqliteStore(universeFile(root));
  onTestFinished(() => store.close());
  const universe = await universeOver({ ...store, write: (work) => meanwhile().then(() => store.write(work)) });
  return universe.write({
    agent: "alice",
    requestId: "racing",
    operation: "edit",
    intent: "Double the tax",
    at: { revision: await universe.revisionOf({ revision: "HEAD" }) },
    action: { type: "edit", edits: [{ op: "edit", symbol: "tax", source: taxOf(5) }] },
  });
}

test("a change to the same symbol makes the write stale, though its lease held when it was prepared", async () => {
  const alice = await repository();
  await alice.run("lease.acquire", { symbols: ["tax"] });
  onTestFinished(() => void vi.useRealTimers());
  const afterExpiry = () => {
    vi.setSystemTime(Date.now() + 60_000);
    return alice.as("bob").edit("tax", taxOf(3));
  };
  await refusal(editTaxDespite(alice, afterExpiry), "stale");
  expect(await alice.recorded(FILE)).toBe(PRICES.replace("// 10", "// 3"));
});

test("a lease that another has just taken refuses the write", async () => {
  const alice = await repository();
  await refusal(
    editTaxDespite(alice, () => alice.as("bob").run("lease.acquire", { symbols: ["tax"], ttl: 3600 })),
    "leased",
  );
  expect(await alice.recorded(FILE)).toBe(PRICES);
});

test("a change to another symbol of the file is merged, and indexed with it", async () => {
  const alice = await repository();
  await editTaxDespite(alice, () => alice.as("bob").edit("discount", "return tax(amount)", { body: true }));
  expect(await alice.recorded(FILE)).toBe(PRICES.replace("// 10", "// 5").replace("return 0", "return tax(amount)"));
  expect((await alice.run("fsck")).problems).toEqual([]);
});
