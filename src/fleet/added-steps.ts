// The steps that the fleet adds to a molecule, when its work does not merge or does not pass.
import type { Molecule, Move, Step, StepState } from "../model/molecules/shapes.ts";
import { nextStep } from "../model/molecules/steps.ts";

/** After so many of one kind, a person should look. */
const MOST_ROUNDS = 3;
const ATTEMPTS = 3;

const REMEDIES = {
  resolve: {
    title: "Merge with the work that has landed meanwhile",
    prompt: `Others have changed the same code. Your workspace has their work and this task's, merged as far as it would go.
Settle each thing that is listed below, keeping what both sides meant. Between conflict markers, the first half is
theirs and the second is this task's. Leave no marker behind, and update any use of a symbol that has changed.`,
  },
  mend: {
    title: "Make the gates pass",
    prompt: `A gate fails on this task's work, as it is merged with what others have landed. Mend the code so that it
passes. Do not weaken or remove a test or a gate.`,
  },
} as const;

export type Remedy = keyof typeof REMEDIES;

/** No formula's step has a dot in its id. */
export const isRemedy = ({ id }: Step, remedy: Remedy): boolean => id.startsWith(`${remedy}.`);

export const openResolving = ({ steps }: Molecule): StepState | undefined =>
  steps.find((step) => isRemedy(step, "resolve") && step.status !== "recorded");

/** Nothing else can be done while the files have conflicts. */
export const stepToDo = (molecule: Molecule): StepState | undefined => openResolving(molecule) ?? nextStep(molecule);

/**
 * Gives the trouble back as a step, for the agent that did the work. The molecule is stuck too where that would be a
 * guess: it has only commands, it has been round too often, or markers cannot show the conflict.
 */
export function sendingBack(molecule: Molecule, remedy: Remedy, reason: string, needsPerson = false): Move[] {
  const { molecule: id, steps, spec } = molecule;
  const round = steps.filter((step) => isRemedy(step, remedy)).length + 1;
  const author = spec.steps.findLast(({ kind }) => kind === "agent");
  const { adapter, model, command, env, timeout_seconds } = author ?? {};
  const step: Step = {
    id: `${remedy}.${round}`,
    ...REMEDIES[remedy],
    ...{ needs: [], kind: "agent", adapter, model, command, env, timeout_seconds, gates: [], attempts: ATTEMPTS },
  };
  const added: Move = { event: "step_added", step, reason };
  if (author && round <= MOST_ROUNDS && !needsPerson) return [added];
  const way = `To go on: cosm fleet thaw ${id}, then cosm fleet tackle ${id} --by-hand (or without that, for an agent)`;
  return [added, { event: "stuck", reason: `${reason}\n${way}` }];
}
