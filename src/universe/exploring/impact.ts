import { reach } from "../../graph/blast-radius.ts";
import { depthAcrossLayers } from "../../graph/layers/depth.ts";
import { unresolvedUsesOf } from "../../graph/unresolved.ts";
import { cut, type Paging } from "../../model/paging.ts";
import type { Position } from "../position.ts";
import { allowedDepth, describeRadius } from "../queries.ts";
import type { ReachAnswer } from "./answers.ts";
import { blindSpotsOf } from "./blind-spots.ts";
import { listSubjects, namedAmong, type SubjectRequest, subjectsOf } from "./subjects.ts";

export async function impactOf(
  position: Position,
  input: SubjectRequest & Paging & { depth?: number },
  now: number,
): Promise<ReachAnswer> {
  const { disk } = position;
  const subjects = await subjectsOf(position, input);
  const radius = await reach(
    subjects.origins,
    subjects.step,
    allowedDepth(disk, input.depth ?? depthAcrossLayers(subjects.origins)),
  );
  const described = await describeRadius(position, subjects.origins, radius, now);
  const listed = await listSubjects(disk, subjects);
  const sought = namedAmong(subjects);
  const unresolved = await unresolvedUsesOf(await disk.view(), sought);
  const isOneSymbol = input.targets?.length === 1 && subjects.origins.length === 1 && listed.symbols.length === 1;
  return {
    ...(isOneSymbol && { symbol: listed.symbols[0] }),
    ...described,
    impact: cut(described.impact, input),
    ...listed,
    ...(await blindSpotsOf(disk, { sought, unresolved, files: subjects.files }, input, radius.length)),
  };
}
