// Making a molecule from a formula.
import { unique } from "../model/collections.ts";
import { newMoleculeId, splitNeed } from "../model/molecules/names.ts";
import type { Molecule, Move, Spec } from "../model/molecules/shapes.ts";
import { newTraceId } from "../signals/envelope.ts";
import { load } from "./events.ts";
import { writeThrough } from "./files/write-through.ts";
import type { Fleet } from "./fleet.ts";
import { type Choices, fillFormula } from "./formulas/fill.ts";
import { findFormula } from "./formulas/find.ts";
import type { Formula } from "./formulas/read.ts";

export interface NucleateOptions extends Choices {
  /** A formula's name, the path of its file, or one that has been read. */
  formula: string | Formula;
  title?: string;
  /** Molecules whose work must land first. */
  needs?: string[];
  /** Added to the formula's. */
  symbols?: string[];
  /** By default the workspace's branch. */
  target?: string;
  egress?: Spec["egress"];
  traceId?: string;
  /** Leave it queued, for whichever worker claims it, rather than pending. */
  queue?: boolean;
  allowSecrets?: boolean;
}

async function wholeNeed(fleet: Fleet, need: string): Promise<string> {
  return splitNeed(need).universe === undefined ? (await load(fleet, need)).molecule.molecule : need;
}

export async function specOf(fleet: Fleet, options: NucleateOptions): Promise<Spec> {
  const { origin, universe, cwd, post } = fleet;
  const { formula, symbols = [] } = options;
  const filled = fillFormula(
    typeof formula === "string" ? findFormula(formula, cwd, origin.location.root) : formula,
    options,
  );
  const needs: string[] = [];
  for (const need of options.needs ?? []) needs.push(await wholeNeed(fleet, need));
  const target = options.target ?? post?.target ?? (await origin.branch());
  await universe.revisionOf({ revision: "HEAD", branch: target });
  return {
    ...filled,
    title: options.title ?? filled.title,
    egress: options.egress ?? filled.egress,
    symbols: unique([...filled.symbols, ...symbols.map((symbol) => (post ? symbol : origin.fromRoot(symbol, cwd)))]),
    needs: unique(needs),
    target,
    trace_id: options.traceId ?? newTraceId(),
  };
}

/** It is refused as `exists` if the id is taken. */
export async function nucleateAs(
  fleet: Fleet,
  id: string,
  spec: Spec,
  { queue, allowSecrets }: Pick<NucleateOptions, "queue" | "allowSecrets">,
): Promise<Molecule> {
  const moves: Move[] = [{ event: "nucleated", spec }];
  if (queue) moves.push({ event: "queued" });
  await fleet.universe.appendMoves({ agent: fleet.agent, molecule: id, moves, allowSecrets });
  return (await writeThrough(fleet, id)).molecule;
}

export async function nucleate(fleet: Fleet, options: NucleateOptions): Promise<Molecule> {
  return nucleateAs(fleet, newMoleculeId(), await specOf(fleet, options), options);
}
