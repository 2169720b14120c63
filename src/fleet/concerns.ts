// Changes that could make the gates pass for the wrong reason. As with cosm's own agent, they are a person's to judge.
import { signsOfTampering } from "../agent/tampering.ts";
import { TestConventions } from "../graph/tests.ts";
import type { GateRun } from "../model/gates.ts";
import { someOf } from "../model/text.ts";
import { changesBetween, type FileTree, withPathsFrom } from "../verify/file-tree.ts";
import { describeGates, runGates } from "../verify/gates/run.ts";
import { filesOfRevision } from "../verify/standpoint-files.ts";
import type { Fleet } from "./fleet.ts";
import type { Restored } from "./restore.ts";

async function treesOf({ universe }: Fleet, { base, head }: Restored): Promise<[FileTree, FileTree]> {
  return [await filesOfRevision(universe, base), await filesOfRevision(universe, head)];
}

/** What can be seen without running anything. A change to the gates has an approval of its own. */
export async function plainConcerns(fleet: Fleet, work: Restored): Promise<string[]> {
  const [trunk, candidate] = await treesOf(fleet, work);
  const { flags } = await describeGates({ candidate, trunk });
  return [
    ...flags.filter(({ code }) => code !== "gates_changed").map(({ message }) => message),
    ...(await signsOfTampering(changesBetween(trunk, candidate), trunk, candidate)),
  ];
}

/** Even a new test can hide an old one's failure. Undefined where no file of tests has changed. */
export async function withOldTests(
  fleet: Fleet,
  work: Restored,
  signal?: AbortSignal,
): Promise<{ run: GateRun; concern: string } | undefined> {
  const [trunk, candidate] = await treesOf(fleet, work);
  const changes = changesBetween(trunk, candidate);
  const conventions = await TestConventions.of(changes);
  const paths = changes.map(({ path }) => path).filter((path) => conventions.isTestFile(path));
  if (paths.length === 0) return undefined;
  const dependenciesFrom = fleet.origin.location.root;
  const run = await runGates({
    candidate: withPathsFrom(candidate, trunk, new Set(paths)),
    trunk,
    dependenciesFrom,
    signal,
  });
  signal?.throwIfAborted();
  return { run, concern: `${someOf(paths)}: the gates pass only with the changes to these tests` };
}
