import { expect } from "vitest";
import { addressOf, type EdgeKind } from "../model/code.ts";
import { viewOf } from "./project.ts";

/** A project's edges of some kinds, sorted, each as `from kind to`, with `?` after one that is only likely. */
export async function edgesIn(files: string | Record<string, string>, kinds: readonly EdgeKind[]): Promise<string[]> {
  const edges = await (await viewOf(files)).allEdges();
  return edges
    .filter(({ kind }) => kinds.includes(kind))
    .map(({ from, kind, to, confidence }) => {
      const target = to.path === from.path ? to.name : addressOf(to);
      return `${from.name || from.path} ${kind} ${target}${confidence === "likely" ? "?" : ""}`;
    })
    .sort();
}

/** Expects exactly these edges, among those of the kinds that they mention. */
export async function checkEdges(fixture: string, expected: readonly string[]): Promise<void> {
  const kinds = expected.map((edge) => edge.split(" ").at(-2) as EdgeKind);
  expect(await edgesIn(fixture, kinds)).toEqual(expected.toSorted());
}
