// Recording a step, and completing a molecule, from inside a step or by hand.
import { CosmError } from "../model/errors.ts";
import { workerName } from "../model/molecules/names.ts";
import { assertWorker, illegalMove } from "../model/molecules/refusals.ts";
import type { Molecule, Usage } from "../model/molecules/shapes.ts";
import { NO_USAGE } from "../model/molecules/usage.ts";
import { Workspace } from "../workspace/workspace.ts";
import { openResolving, stepToDo } from "./added-steps.ts";
import type { Stated } from "./claims.ts";
import { assertLegal, load } from "./events.ts";
import { type Fleet, workspacePath } from "./fleet.ts";
import { postAt } from "./folder.ts";
import { type Bench, completeAt, recordRest, recordStep } from "./recording.ts";

export interface HandOptions {
  /** It may be left out inside the molecule's workspace. */
  molecule?: string;
  signal?: AbortSignal;
  /** Takes what the gates print. */
  onOutput?(text: string): void;
}

export interface EvolveOptions extends HandOptions {
  /** By default the one that is running, or next. */
  step?: string;
  evidence?: string;
  claims?: Stated[];
  usage?: Usage;
}

/** Inside a workspace the caller is that epoch's worker, even if it is over. Outside, only work by hand can be moved. */
async function atBench(
  fleet: Fleet,
  { molecule: name, signal = new AbortController().signal, onOutput = () => {} }: HandOptions,
  what: string,
  work: (bench: Bench, molecule: Molecule) => Promise<Molecule>,
): Promise<Molecule> {
  const { molecule } = await load(fleet, name);
  const { molecule: id, epoch } = molecule;
  const inside = fleet.post?.molecule === id ? fleet.post : undefined;
  if (inside) assertWorker(molecule, inside.epoch);
  if (molecule.state !== "running") throw illegalMove(molecule, what);
  const path = inside ? fleet.cwd : workspacePath(fleet, id, epoch);
  const post = inside ?? (molecule.worker?.by_hand ? postAt(path) : undefined);
  if (!post) {
    const hint = `Run this in its workspace, or take it over: cosm fleet tackle ${id} --by-hand --force`;
    throw new CosmError("in_use", `${id} is with the worker ${molecule.worker?.name}`, hint);
  }
  const workspace = await Workspace.open(path);
  const bench = { fleet: { ...fleet, agent: workerName(id, epoch) }, post, workspace, signal, onOutput };
  return work(bench, molecule).finally(() => workspace.close());
}

export function evolve(fleet: Fleet, options: EvolveOptions): Promise<Molecule> {
  const { evidence = "", claims = [], usage = NO_USAGE } = options;
  return atBench(fleet, options, "record a step", async (bench, molecule) => {
    const id = options.step || stepToDo(molecule)?.id;
    const resolving = openResolving(molecule)?.id ?? id;
    if (id === undefined)
      throw new CosmError("invalid", "Every step is recorded", `Complete it: cosm fleet complete ${molecule.molecule}`);
    if (id !== resolving)
      throw new CosmError("conflict", `Step ${resolving} comes first`, "Settle the conflicts, and record that step.");
    assertLegal(molecule, { event: "step_started", epoch: molecule.epoch, step: id });
    const [step] = molecule.steps.filter((one) => one.id === id);
    return step ? recordStep(bench, step, { evidence, claims, usage, isStrict: true }) : molecule;
  });
}

export function complete(fleet: Fleet, options: HandOptions): Promise<Molecule> {
  return atBench(fleet, options, "be completed", async (bench, molecule) => {
    assertLegal(molecule, { event: "completed", epoch: molecule.epoch });
    await recordRest(bench);
    return completeAt(bench);
  });
}
