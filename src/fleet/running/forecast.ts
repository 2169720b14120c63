// The order that a run would take, were every molecule to take equally long. It changes nothing.
import type { Molecule } from "../../model/molecules/shapes.ts";
import type { Wait } from "../../universe/molecules/index.ts";
import { look } from "../events.ts";
import type { Known } from "../files/write-through.ts";
import type { Fleet } from "../fleet.ts";
import { Footprints } from "./footprints.ts";
import { Roll } from "./roll.ts";
import { DEFAULTS, type RunOptions } from "./run.ts";
import { byPrecedence, choose, holdText } from "./schedule.ts";
import { isUnderWay, standingOf } from "./standing.ts";

export interface Forecast {
  molecule: string;
  name: string;
  title: string;
  /** Those of one wave run together. It is 0 for one that has landed, and null for one that would not start. */
  wave: number | null;
  reasons: string[];
}

type Candidate = Pick<Known, "molecule" | "waiting_on">;

/** `drafts` are molecules that the universe does not have yet. */
async function candidatesOf(fleet: Fleet, roll: Roll, drafts: readonly Molecule[]): Promise<Candidate[]> {
  const all: Candidate[] = roll.taken.toSorted((left, right) => byPrecedence(left.molecule, right.molecule));
  for (const molecule of drafts) {
    const waiting_on: Wait[] = [];
    for (const need of molecule.needs) {
      const isKnown = !need.includes(":") && !drafts.some((draft) => draft.molecule === need);
      const needed = isKnown ? (await look(fleet, need)).molecule : undefined;
      if (!needed?.landed) waiting_on.push({ need, molecule: need, state: needed?.state ?? "pending" });
      if (needed && !needed.landed && !all.some((one) => one.molecule.molecule === need))
        all.push(await look(fleet, need));
    }
    all.push({ molecule, waiting_on });
  }
  return all;
}

export async function forecast(
  fleet: Fleet,
  options: RunOptions,
  drafts: readonly Molecule[] = [],
): Promise<Forecast[]> {
  const { parallel = DEFAULTS.parallel, depth = DEFAULTS.depth } = options;
  const nameOf = (id: string): string => options.names?.get(id) ?? id;
  const [roll, footprints] = [new Roll(fleet, options.scope), new Footprints(fleet, depth)];
  await roll.refresh();
  const candidates = await candidatesOf(fleet, roll, drafts);
  const waves = new Map(
    candidates.flatMap(({ molecule }) => (molecule.landed ? [[molecule.molecule, 0] as const] : [])),
  ) as Map<string, number>;
  const reasons = new Map(candidates.map(({ molecule }) => [molecule.molecule, new Set<string>()]));
  let others: Molecule[] = [];
  for (const other of roll.others) if (await isUnderWay(fleet, other)) others.push(other.molecule);
  for (let wave = 1; ; wave++, others = []) {
    const [ready, begun]: [Molecule[], Molecule[]] = [[], []];
    for (const { molecule, waiting_on } of candidates.filter((one) => !waves.has(one.molecule.molecule))) {
      const standing = standingOf({ molecule, waiting_on: waiting_on.filter(({ need }) => !waves.has(need)) }, nameOf);
      if (!standing) ready.push(molecule);
      else if (standing.outcome === "running" || standing.outcome === "unlanded") begun.push(molecule);
      if (standing && wave === 1) reasons.get(molecule.molecule)?.add(standing.why ?? `Is ${molecule.state}`);
    }
    const room = parallel - begun.filter(({ state }) => state === "running").length;
    const { starts, holds } = await choose(footprints, { ready, underWay: [...others, ...begun], room });
    for (const { molecule: id } of ready.filter((one) => !starts.includes(one))) {
      const hold = holds.get(id);
      reasons.get(id)?.add(hold ? holdText(hold, nameOf) : "Waits for a free worker");
    }
    for (const { molecule: id } of [...begun, ...starts]) waves.set(id, wave);
    if (begun.length + starts.length + others.length === 0) break;
  }
  return candidates
    .map(({ molecule: { molecule: id, title } }) => {
      return {
        molecule: id,
        name: nameOf(id),
        title,
        wave: waves.get(id) ?? null,
        reasons: [...(reasons.get(id) ?? [])],
      };
    })
    .sort((left, right) => (left.wave ?? Number.MAX_VALUE) - (right.wave ?? Number.MAX_VALUE));
}
