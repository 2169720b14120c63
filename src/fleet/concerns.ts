// Changes that could make the gates pass for the wrong reason. As with cosm's own agent, they are a person's to judge.
import { signsOfTampering } from "../agent/tampering.ts";
import { changesBetween, type FileTree } from "../verify/file-tree.ts";
import { runWithOldTests } from "../verify/gates/old-tests.ts";
import { describeGates } from "../verify/gates/run.ts";
import { filesOfRevision } from "../verify/standpoint-files.ts";
import type { Fleet } from "./fleet.ts";
import type { Restored } from "./restore.ts";

type Trees = { trunk: FileTree; candidate: FileTree };

export async function treesOf({ universe }: Fleet, { base, head }: Restored): Promise<Trees> {
  return { trunk: await filesOfRevision(universe, base), candidate: await filesOfRevision(universe, head) };
}

/** What can be seen without running anything. A change to the gates has an approval of its own. */
export async function plainConcerns({ trunk, candidate }: Trees): Promise<string[]> {
  const { flags } = await describeGates({ candidate, trunk });
  return [
    ...flags.filter(({ code }) => code !== "gates_changed").map(({ message }) => message),
    ...(await signsOfTampering(changesBetween(trunk, candidate), trunk, candidate)),
  ];
}

export async function withOldTests(
  fleet: Fleet,
  trees: Trees,
  signal?: AbortSignal,
): ReturnType<typeof runWithOldTests> {
  const old = await runWithOldTests({ ...trees, dependenciesFrom: fleet.origin.location.root, signal });
  signal?.throwIfAborted();
  return old;
}
