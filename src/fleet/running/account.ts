// What a run tells: each thing as it happens, and at its end what became of every molecule.
import type { Molecule, MoleculeEvent, Usage } from "../../model/molecules/shapes.ts";
import { addUsage, NO_USAGE } from "../../model/molecules/usage.ts";
import { brief } from "../../model/text.ts";
import type { Outcome, Standing } from "./standing.ts";

export type Accounted = Pick<
  Molecule,
  "molecule" | "title" | "state" | "steps_recorded" | "steps_total" | "landed" | "usage"
> & {
  name: string;
  outcome: Outcome;
  why: string | null;
};

export interface Account {
  /** Whether every molecule has landed. */
  ok: boolean;
  /** `finished` when nothing more could be done, whether or not all is well. */
  ended: "finished" | "budget" | "time" | "interrupted";
  molecules: Accounted[];
  /** The sum of what is known, earlier runs included. */
  usage: Usage;
  is_usage_whole: boolean;
}

export function accountOf(
  ended: Account["ended"],
  rows: readonly { molecule: Molecule; name: string; standing: Standing }[],
): Account {
  const molecules = rows.map(({ molecule: one, name, standing: { outcome, why = null } }): Accounted => {
    const { molecule, title, state, steps_recorded, steps_total, landed, usage } = one;
    return { molecule, name, title, state, outcome, why, steps_recorded, steps_total, landed, usage };
  });
  const ok = molecules.every(({ landed }) => landed);
  return {
    ok,
    ended: ok ? "finished" : ended,
    molecules,
    usage: molecules.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
    is_usage_whole: rows.every(({ molecule }) => molecule.is_usage_whole),
  };
}

export function landingText({ revision, verified }: NonNullable<Molecule["landed"]>): string {
  return revision === null ? "with no change here" : `as ${brief(revision)}, ${verified ? "verified" : "unverified"}`;
}

export function newsOf(event: MoleculeEvent): string | undefined {
  switch (event.event) {
    case "tackled":
      return `Worker ${event.epoch} started${event.worker.pid ? `, pid ${event.worker.pid}` : ""} on ${event.worker.machine}`;
    case "step_recorded":
      return `Recorded ${event.step}`;
    case "step_failed":
      return `Step ${event.step} failed: ${event.reason.trimEnd().split("\n").at(-1)}`;
    case "step_added":
      return `Has a further step, ${event.step.id}: ${event.reason.split("\n", 2).join(" ")}`;
    case "worker_lost":
      return event.reason.split("\n", 1)[0];
    case "completed":
      return "Completed";
    case "landed":
      return `Landed ${landingText(event)}`;
    default:
      return undefined;
  }
}
