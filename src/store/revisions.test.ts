import { expect, onTestFinished, test, vi } from "vitest";
import { initUniverse } from "../index.ts";
import { PRICES, repository, scratch, seatAt, taxOf } from "../testing/repository.ts";
import { revisionHash } from "./revisions.ts";

function stopTheClock() {
  vi.setSystemTime("2030-01-01T00:00:00Z");
  onTestFinished(() => void vi.useRealTimers());
}

test("a revision has the same name whether or not its files were parsed", async () => {
  stopTheClock();
  const record = async (set: string[]) => {
    const root = scratch({ "prices.py": PRICES });
    const { revision, symbols } = await initUniverse(root, { name: "shop", agent: "owner", set });
    const alice = await seatAt(root);
    alice.type("prices.py", "// 10", "// 5");
    return { symbols, names: [revision, (await alice.commit()).revision] };
  };
  const [parsed, whole] = [await record([]), await record(["limits.parse_bytes=1"])];
  expect([parsed.symbols, whole.symbols]).toEqual([5, 0]);
  expect(whole.names).toEqual(parsed.names);
});

test("a revision has the same name whatever its prompt", async () => {
  stopTheClock();
  const nameWith = async (prompt?: string) =>
    (await (await repository()).edit("tax", taxOf(5), { lineage: { prompt, model: "small" } })).revision;
  expect(await nameWith("Halve the tax")).toBe(await nameWith());
});

test("each part of a revision's body changes its name", () => {
  const body = { tree: "t", parents: ["p", "q"], agent: "a", intent: "i", time: "now", lineage: {} };
  const lineages = [{ model: "x" }, { run_id: "x" }, { trace_id: "x" }, { tokens: 1 }, { cost_usd: 1 }];
  const changes = [
    ...[{}, { tree: "x" }, { parents: ["q", "p"] }, { agent: "x" }, { intent: "x" }, { time: "x" }],
    ...lineages.map((lineage) => ({ lineage })),
  ];
  expect(new Set(changes.map((change) => revisionHash({ ...body, ...change }))).size).toBe(changes.length);
});
