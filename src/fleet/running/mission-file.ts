// Reading a mission: a graph of molecules, written down.
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { closest } from "fastest-levenshtein";
import * as z from "zod";
import { CosmError } from "../../model/errors.ts";
import { MOLECULE_ID, splitNeed } from "../../model/molecules/names.ts";
import { type FormulaText, formulaError } from "../formulas/lines.ts";
import { inOrderOfNeeds } from "../formulas/order.ts";
import { nameSchema, names, scalar } from "../formulas/schema.ts";
import { type Layout, readToml } from "../formulas/toml.ts";

const workers = {
  adapter: z.string().optional(),
  model: z.string().optional(),
  egress: z.enum(["allow", "deny"]).optional(),
};

const entrySchema = z.strictObject({
  id: nameSchema,
  formula: z.string(),
  title: z.string().optional(),
  variables: z.record(z.string(), scalar).default({}),
  needs: names,
  symbols: names,
  ...workers,
});
export type Entry = z.infer<typeof entrySchema>;

const missionSchema = z.strictObject({
  name: nameSchema,
  on: z.string().optional(),
  parallel: z.number().int().positive().optional(),
  max_tokens: z.number().positive().optional(),
  max_cost: z.number().positive().optional(),
  max_minutes: z.number().positive().optional(),
  molecules: z.array(entrySchema).min(1, "must have a molecule"),
  ...workers,
});
export type Mission = z.infer<typeof missionSchema> & FormulaText;

const LAYOUT: Layout<z.infer<typeof missionSchema>> = {
  schema: missionSchema,
  keysAt: ([table]) => Object.keys((table ? entrySchema : missionSchema).shape),
  page: "docs/fleet-missions.md",
};

/** A need on a molecule that is not the mission's: by its whole id, or in a linked universe. */
export const isOutside = (need: string): boolean => MOLECULE_ID.test(need) || splitNeed(need).universe !== undefined;

/** Each after those that it needs. */
export function entriesInOrder(mission: Mission): Entry[] {
  const ids = mission.molecules.map(({ id }) => id);
  const entriesOf = (id: string): Entry[] => mission.molecules.filter((entry) => entry.id === id);
  const order = inOrderOfNeeds(
    ids,
    (id) => entriesOf(id).flatMap(({ needs }) => needs),
    (cycle) => {
      const path = ["molecules", ids.indexOf(cycle[0] ?? ""), "needs"];
      throw formulaError(mission, { path }, `a cycle: ${cycle.join(" needs ")}`, "Take one of these needs out.");
    },
  );
  return order.flatMap(entriesOf);
}

function checkEntry(mission: Mission, { id, needs }: Entry, at: number): void {
  const ids = mission.molecules.map((entry) => entry.id);
  if (ids.indexOf(id) < at) {
    const hint = "Give each molecule an id of its own.";
    throw formulaError(mission, { path: ["molecules", at, "id"] }, `molecule ${id} is there twice`, hint);
  }
  const needle = needs.find((need) => !ids.includes(need) && !isOutside(need));
  if (needle === undefined) return;
  const message = `molecule ${id} needs ${needle}, which is an unknown molecule`;
  const hint = `Did you mean ${closest(needle, ids)}? One outside the mission goes by its whole id.`;
  throw formulaError(mission, { path: ["molecules", at, "needs"], needle }, message, hint);
}

export function readMission(file: string, cwd: string): Mission {
  const path = resolve(cwd, file);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new CosmError("not_found", `No mission file at ${file}`, "docs/fleet-missions.md shows how to write one.");
  const mission = readToml(file, readFileSync(path), LAYOUT);
  for (const [at, entry] of mission.molecules.entries()) checkEntry(mission, entry, at);
  return mission;
}
