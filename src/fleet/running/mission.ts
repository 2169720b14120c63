// Finding or making a mission's molecules. Their ids follow from its names, so nothing else need remember them.
import { dirname, resolve } from "node:path";
import { unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { shortHash } from "../../model/hash.ts";
import { emptyTip, hashOfEvent, seal } from "../../model/molecules/chain.ts";
import { fold } from "../../model/molecules/fold.ts";
import { splitNeed } from "../../model/molecules/names.ts";
import type { Molecule, Spec } from "../../model/molecules/shapes.ts";
import { isAway } from "../../model/molecules/states.ts";
import { vetMove } from "../../universe/molecules/vetting.ts";
import { append, hasCode, load, look, unlessMissing } from "../events.ts";
import type { Fleet } from "../fleet.ts";
import { findFormula } from "../formulas/find.ts";
import { formulaError } from "../formulas/lines.ts";
import { nucleateAs, specOf } from "../nucleate.ts";
import { type Entry, entriesInOrder, isOutside, type Mission } from "./mission-file.ts";

export interface Member {
  /** Its `id` in the mission. */
  name: string;
  /** If it is new, as it will be. */
  molecule: Molecule;
  isNew: boolean;
  /** The molecule of an earlier wording, which nobody had begun. */
  replaces?: Molecule;
}

/** Gives the mission's line to what is wrong with an entry. A fault inside a formula has the formula's. */
async function atLine<Result>(
  mission: Mission,
  entry: Entry,
  key: string,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!hasCode(error, "not_found", "usage", "invalid", "unsafe_path", "secret")) throw error;
    const path = ["molecules", mission.molecules.indexOf(entry), key];
    const hint = error.hint.replace(/--var (\w+)=VALUE/, 'variables.$1 = "…"');
    throw formulaError(mission, { path }, `molecule ${entry.id}: ${error.message}`, hint);
  }
}

async function specFor(fleet: Fleet, mission: Mission, entry: Entry, earlier: readonly Member[]): Promise<Spec> {
  const { root } = fleet.origin.location;
  const folder = dirname(resolve(fleet.cwd, mission.file));
  const formula = await atLine(mission, entry, "formula", async () => findFormula(entry.formula, folder, root));
  const needs = entry.needs.map((need) => earlier.find(({ name }) => name === need)?.molecule.molecule ?? need);
  for (const need of entry.needs.filter((one) => isOutside(one) && !splitNeed(one).universe))
    await atLine(mission, entry, "needs", () => look(fleet, need));
  const { adapter = mission.adapter, model = mission.model, egress = mission.egress } = entry;
  const options = { ...entry, formula, adapter, model, egress, target: mission.on, needs: [] };
  // From the root, so that the folder which the command is run in changes nothing.
  const spec = await atLine(mission, entry, "variables", () => specOf({ ...fleet, cwd: root }, options));
  return { ...spec, title: entry.title ?? (formula.title ? spec.title : entry.id), needs: unique(needs) };
}

/** A server rewrites a linked need, and the target is by default wherever the caller is. */
const gistOf = ({ trace_id: _trace, target: _target, needs, ...rest }: Spec): string =>
  hashOfEvent(JSON.parse(JSON.stringify({ ...rest, needs: needs.filter((need) => !splitNeed(need).universe) })));

/** An entry whose molecule was collapsed gets another once its wording has changed, and each has its own id. */
async function memberFor(fleet: Fleet, mission: Mission, name: string, spec: Spec): Promise<Member> {
  const idAt = (generation: number): string =>
    `mol-${shortHash(`${mission.name}\0${name}\0${generation}`).slice(0, 8)}`;
  let latest: Molecule | undefined;
  let generation = 0;
  for (; ; generation++) {
    const found = await look(fleet, idAt(generation)).catch(unlessMissing);
    if (!found) break;
    latest = found.molecule;
  }
  if (latest && gistOf(latest.spec) === gistOf(spec)) return { name, molecule: latest, isNew: false };
  if (latest && latest.state !== "collapsed" && (latest.epoch > 0 || latest.landed || isAway(latest))) {
    const way = latest.landed
      ? "To do it again, give it another id."
      : `To start afresh: cosm fleet collapse ${latest.molecule}`;
    fleet.notices.push(`${name} has changed since ${latest.molecule} was begun, which stays as it was. ${way}`);
    return { name, molecule: latest, isNew: false };
  }
  const made = seal(emptyTip(idAt(generation)), { event: "nucleated", spec }, fleet.agent, new Date().toISOString());
  return { name, molecule: fold([made]), isNew: true, replaces: latest?.state === "collapsed" ? undefined : latest };
}

/** What the universe would refuse. A server judges linked needs for itself. */
async function vet(fleet: Fleet, mission: Mission, entry: Entry, spec: Spec, allowSecrets: boolean): Promise<void> {
  const check = (needs: string[]): Promise<unknown> =>
    vetMove({ event: "nucleated", spec: { ...spec, needs } }, allowSecrets);
  await atLine(mission, entry, "variables", () => check([]));
  if (spec.needs.length > 0 && !fleet.origin.attachment) await atLine(mission, entry, "needs", () => check(spec.needs));
}

/** It makes nothing, so a mission with a fault in any line leaves no molecule behind. */
export async function membersOf(fleet: Fleet, mission: Mission, allowSecrets = false): Promise<Member[]> {
  if (mission.on !== undefined)
    await fleet.universe.revisionOf({ revision: "HEAD", branch: mission.on }).catch((error) => {
      throw hasCode(error, "not_found") ? formulaError(mission, { path: ["on"] }, error.message, error.hint) : error;
    });
  const members: Member[] = [];
  for (const entry of entriesInOrder(mission)) {
    const spec = await specFor(fleet, mission, entry, members);
    const member = await memberFor(fleet, mission, entry.id, spec);
    if (member.isNew) await vet(fleet, mission, entry, spec, allowSecrets);
    members.push(member);
  }
  return members;
}

/** For `.catch`: another run of the same mission has got there first. */
const unlessForestalled = (error: unknown): void => {
  if (!hasCode(error, "exists", "stale")) throw error;
};

async function retire(fleet: Fleet, { molecule: id, hash }: Molecule, successor: string): Promise<void> {
  const reason = `Its mission changed, and has ${successor} in its place`;
  await append(fleet, id, [{ event: "collapsed", reason }], hash).catch(unlessForestalled);
  if ((await load(fleet, id)).molecule.state !== "collapsed")
    throw new CosmError("in_use", `${id} moved on while its mission was read`, "Run this again.");
}

export async function makeMembers(
  fleet: Fleet,
  members: readonly Member[],
  options: { queue?: boolean; allowSecrets?: boolean } = {},
): Promise<void> {
  for (const { molecule, isNew, replaces } of members) {
    const id = molecule.molecule;
    if (replaces) await retire(fleet, replaces, id);
    if (isNew) await nucleateAs(fleet, id, molecule.spec, options).catch(unlessForestalled);
    const { state, hash } = (await load(fleet, id)).molecule;
    if (options.queue && state === "pending")
      await append(fleet, id, [{ event: "queued" }], hash).catch(unlessForestalled);
  }
}
