// The steps of a molecule, as a graph.
import { CosmError } from "../errors.ts";
import type { Molecule, Step, StepState } from "./shapes.ts";

export const unbegun = (step: Step): StepState => ({ ...step, status: "waiting", failures: 0, claims: [] });

export function unmetNeeds({ steps }: Pick<Molecule, "steps">, step: Step): string[] {
  return step.needs.filter((need) => !steps.some(({ id, status }) => id === need && status === "recorded"));
}

/** The step that is running, or else the first that can. Undefined when all are recorded. */
export function nextStep(molecule: Pick<Molecule, "steps">): StepState | undefined {
  return (
    molecule.steps.find(({ status }) => status === "running") ??
    molecule.steps.find((step) => step.status === "waiting" && unmetNeeds(molecule, step).length === 0)
  );
}

/** `first`, and every step that needs it, however indirectly. */
export function withDependants(steps: readonly StepState[], first: StepState): Set<StepState> {
  const found = new Set([first]);
  for (const { id } of found) for (const step of steps) if (step.needs.includes(id)) found.add(step);
  return found;
}

const MOST_STEPS = 500;

/** A formula's reader says the same with a line number. This is for events that come from elsewhere. */
export function assertRunnable(steps: readonly Step[]): void {
  const refuse = (message: string): never => {
    throw new CosmError("invalid", message, "Give each step an id of its own, and only earlier steps to need.");
  };
  if (steps.length > MOST_STEPS)
    throw new CosmError("too_large", `A molecule has at most ${MOST_STEPS} steps`, "Split it into several.");
  if (new Set(steps.map(({ id }) => id)).size < steps.length) refuse("Two steps have the same id");
  const reached = new Set<string>();
  for (let left = steps; left.length > 0; left = left.filter(({ id }) => !reached.has(id))) {
    const before = reached.size;
    for (const { id, needs } of left) if (needs.every((need) => reached.has(need))) reached.add(id);
    if (reached.size === before) refuse(`Step ${left[0]?.id} needs a step that is missing, or that needs it in turn`);
  }
}
