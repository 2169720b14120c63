// The cases in the fixture, and their answers, are model-labelled.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { addressOf } from "../../model/code.ts";
import { viewOf } from "../../testing/project.ts";
import { type View, withTexts } from "../view.ts";

const cases = readFileSync(new URL("fixtures/callers.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** Those who use the symbol, and those whose use of what it overrides may reach it. */
async function callersOf(view: View, symbol: string): Promise<string[]> {
  const edges = (await view.allEdges()).filter(({ kind }) => kind !== "imports");
  const overridden = new Set([symbol]);
  for (const address of overridden) {
    for (const { from, to, kind } of edges) {
      if (addressOf(from) === address && (kind === "extends" || kind === "implements")) overridden.add(addressOf(to));
    }
  }
  const uses = edges.filter(
    ({ to, dispatches }) => addressOf(to) === symbol || (dispatches && overridden.has(addressOf(to))),
  );
  return uses.map(({ from }) => addressOf(from));
}

test.each(cases)("$id", async ({ files, symbol, callers, not_callers }) => {
  const [path] = symbol.split("#");
  const late = await withTexts(await viewOf({ ...files, [path]: "" }), [[path, files[path]]]);
  for (const view of [await viewOf(files), late]) {
    const found = await callersOf(view, symbol);
    expect(found).toEqual(expect.arrayContaining(callers));
    expect(found.filter((address) => not_callers.includes(address))).toEqual([]);
  }
});
