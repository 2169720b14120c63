import { mapOf } from "../../graph/map.ts";
import { useOptimiser } from "../../model/optimiser.ts";
import type { Code } from "../position.ts";
import type { MapAnswer } from "./requests.ts";
import { scopeOf } from "./scope.ts";

export async function repositoryMap(code: Code, paths: readonly string[], budget: number): Promise<MapAnswer> {
  useOptimiser();
  const files = (await code.snapshot.trees.list(code.tree)).map(({ path }) => path).filter(await scopeOf(code, paths));
  const { leftOut, ...map } = await mapOf(await code.view(), files, budget);
  return { ...map, left_out: leftOut };
}
