// The work that a change calls for, in an order in which nothing comes before what it depends on.

import { isDependency, reach } from "../../graph/blast-radius.ts";
import { depthAcrossLayers } from "../../graph/layers/depth.ts";
import { stagesOf } from "../../graph/ordering.ts";
import { TestConventions, testsAmong } from "../../graph/tests.ts";
import { addressOf } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import { cut, type Paging, pageOf } from "../../model/paging.ts";
import type { Impacted } from "../../model/shapes.ts";
import type { Code, Position } from "../position.ts";
import { allowedDepth, describeRadius } from "../queries.ts";
import type { PlanAnswer } from "./answers.ts";
import { listSubjects, type SubjectRequest, subjectsOf } from "./subjects.ts";

const CANDIDATES = 20;
const MOST_STARTS = 3;
/** A match much worse than the best would only bring its whole blast radius into the plan. */
const LEAST_SHARE_OF_BEST = 0.6;

async function startsFor(code: Code, task: string): Promise<string[]> {
  const { searchSymbols } = await import("../search/search.ts");
  const matches = await searchSymbols(code, task, { limit: CANDIDATES });
  const conventions = await TestConventions.of(matches.map(({ symbol }) => symbol));
  const inCode = matches.filter(({ symbol }) => !conventions.isTestFile(symbol.path) && symbol.kind !== "Test");
  const ranked = inCode.length > 0 ? inCode : matches;
  const [best] = ranked;
  if (!best)
    throw new CosmError("not_found", `No code matches "${task}"`, "Try other words, or name symbols: cosm plan SYMBOL");
  return ranked
    .filter(({ score }) => score >= best.score * LEAST_SHARE_OF_BEST)
    .slice(0, MOST_STARTS)
    .map(({ symbol }) => addressOf(symbol));
}

export async function plan(
  position: Position,
  input: SubjectRequest & Paging & { task?: string; depth?: number },
  now: number,
): Promise<PlanAnswer> {
  const { disk } = position;
  const view = await disk.view();
  const found = input.task === undefined ? [] : await startsFor(disk, input.task);
  const subjects = await subjectsOf(position, { ...input, targets: [...(input.targets ?? []), ...found] });
  const radius = await reach(
    subjects.origins,
    subjects.step,
    allowedDepth(disk, input.depth ?? depthAcrossLayers(subjects.origins)),
  );
  const { impact, leases } = await describeRadius(position, subjects.origins, radius, now);
  const listed = await listSubjects(disk, subjects);
  const changed = listed.symbols.map((symbol): Impacted => ({ ...symbol, depth: 0, confidence: "exact" }));
  const work = new Map([...changed, ...impact].map((symbol) => [symbol.address, symbol]));

  const places = [...subjects.symbols, ...radius];
  const dependencies = new Map<string, string[]>([...work.keys()].map((address) => [address, []]));
  const edges = (await view.edgesFrom(places)).filter((edge) => isDependency(edge) && edge.kind !== "tests");
  // A caller through an interface has no edge to the implementation that brought it here.
  for (const { from, to } of [...edges, ...radius.map((dependant) => ({ from: dependant, to: dependant.via }))])
    if (work.has(addressOf(to))) dependencies.get(addressOf(from))?.push(addressOf(to));

  const stages = stagesOf(dependencies);
  const tests = new Set((await testsAmong(view, places)).map(addressOf));
  const steps = cut(stages, input).map(({ nodes, wave, needs }, at) => ({
    step: (input.offset ?? 0) + at + 1,
    wave,
    cycle: nodes.length > 1,
    after: needs.map((earlier) => earlier + 1),
    symbols: nodes
      .flatMap((address) => work.get(address) ?? [])
      .map((one) => ({ ...one, test: tests.has(one.address) })),
  }));
  const cycles = stages.filter(({ nodes }) => nodes.length > 1).length;
  return { ...listed, task: input.task, steps, cycles, leases, page: pageOf(input, stages.length) };
}
