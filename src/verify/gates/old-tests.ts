// Even a new test can hide the failure of an old one, by ending the process or patching what they share. So an agent's
// code must also pass with the tests as they were. The price is a second run of the gates.
import { TestConventions } from "../../graph/tests.ts";
import type { GateRun } from "../../model/gates.ts";
import { someOf } from "../../model/text.ts";
import { changesBetween, withPathsFrom } from "../file-tree.ts";
import type { GateRequest } from "./request.ts";
import { runGates } from "./run.ts";

/** `concern` is what to say if the run has failed. Undefined where no file of tests has changed. */
export async function runWithOldTests(
  request: GateRequest,
  onStart?: () => void,
): Promise<{ run: GateRun; concern: string } | undefined> {
  const { trunk, candidate } = request;
  const changes = changesBetween(trunk, candidate);
  const conventions = await TestConventions.of(changes);
  const paths = changes.map(({ path }) => path).filter((path) => conventions.isTestFile(path));
  if (paths.length === 0) return undefined;
  onStart?.();
  const run = await runGates({ ...request, candidate: withPathsFrom(candidate, trunk, new Set(paths)) });
  return { run, concern: `${someOf(paths)}: the gates pass only with the changes to these tests` };
}
