// The whole fleet at a glance. On one machine it reads only state.json files and pids, so it opens no database.
import type { MoleculeSummary, Usage } from "../../model/molecules/shapes.ts";
import { isFinished, MOLECULE_STATES, type MoleculeState, SILENCE_MS } from "../../model/molecules/states.ts";
import { addUsage, NO_USAGE } from "../../model/molecules/usage.ts";
import { isAttached } from "../../workspace/home.ts";
import { locationAt } from "../../workspace/location.ts";
import { findFleet, moleculeIdsIn, readSummary } from "../folder.ts";
import { livenessOf } from "../processes.ts";

/** `dead` is a worker that should be there, and `no` one whose molecule is not running. */
export type Live = "yes" | "no" | "dead" | "suspended" | "by_hand";

export type Member = MoleculeSummary & { live: Live };

export interface Ensemble {
  /** Those that are running, then the other unfinished ones, oldest first; then the finished, newest first. */
  molecules: Member[];
  states: Record<MoleculeState, number>;
  usage: Usage;
  is_usage_whole: boolean;
  /** Folders whose events cannot be read, with why. */
  problems: string[];
}

type Listed = { summary: MoleculeSummary; silentMs: number | null };

function memberOf({ summary, silentMs }: Listed): Member {
  const { state, worker } = summary;
  const liveness = state === "running" && worker ? livenessOf(worker) : "ended";
  const elsewhere = silentMs !== null && silentMs < SILENCE_MS ? "yes" : "dead";
  const words = {
    alive: "yes",
    stopped: "suspended",
    dead: "dead",
    by_hand: "by_hand",
    ended: "no",
    elsewhere,
  } as const;
  return Object.assign(summary, { live: words[liveness] });
}

const isFigure = (value: unknown): boolean => value === null || typeof value === "number";

/** The file may have been edited, or be a stranger's. */
function isSummary(summary: MoleculeSummary | undefined, id: string): summary is MoleculeSummary {
  if (summary?.molecule !== id || !MOLECULE_STATES.includes(summary.state) || !summary.usage) return false;
  const { title, role, created_at, updated_at, worker, usage } = summary;
  const isText = (value: unknown): boolean => typeof value === "string";
  const hasWords = [title, role, created_at, updated_at, worker?.name ?? ""].every(isText);
  return hasWords && [usage.input_tokens, usage.output_tokens, usage.cost_usd].every(isFigure);
}

/** What the universe has takes the place of the files, and a state.json that cannot be read is written again. */
async function askUniverse(
  root: string,
  agent: string,
  listed: Map<string, Listed>,
  unread: string[],
): Promise<string[]> {
  const [{ withFleet }, { look }, { summaryOf }] = await Promise.all([
    import("../fleet.ts"),
    import("../events.ts"),
    import("../../model/molecules/fold.ts"),
  ]);
  return withFleet(root, agent, async (fleet) => {
    const problems: string[] = [];
    for (const id of unread) {
      const found = await look(fleet, id).catch(({ message }: Error) => void problems.push(message));
      if (found) listed.set(id, { summary: summaryOf(found.molecule), silentMs: found.silent_ms });
    }
    for (const { silent_ms: silentMs, ...summary } of await fleet.universe.molecules({}))
      if (summary.seq >= (listed.get(summary.molecule)?.summary.seq ?? 0))
        listed.set(summary.molecule, { summary, silentMs });
    return problems;
  });
}

function inOrder(members: Member[]): Member[] {
  const oldestFirst = (left: Member, right: Member): number => (left.created_at < right.created_at ? -1 : 1);
  const unfinished = members.filter((one) => !isFinished(one)).sort(oldestFirst);
  return [
    ...unfinished.filter(({ state }) => state === "running"),
    ...unfinished.filter(({ state }) => state !== "running"),
    ...members.filter(isFinished).sort((left, right) => (left.updated_at > right.updated_at ? -1 : 1)),
  ];
}

export async function ensemble(cwd: string, agent: string): Promise<Ensemble> {
  const { root, folder } = findFleet(cwd);
  const listed = new Map<string, Listed>();
  const unread = moleculeIdsIn(folder).filter((id) => {
    const summary = readSummary(folder, id);
    return !(isSummary(summary, id) && listed.set(id, { summary, silentMs: null }));
  });
  // With no folder at all, the molecules may be another workspace's.
  const needsUniverse = unread.length > 0 || listed.size === 0 || isAttached(locationAt(root).universeFile);
  const problems = needsUniverse ? await askUniverse(root, agent, listed, unread) : [];
  const molecules = inOrder([...listed.values()].map(memberOf));
  const states = Object.fromEntries(MOLECULE_STATES.map((state) => [state, 0])) as Ensemble["states"];
  for (const { state } of molecules) states[state]++;
  const usage = molecules.reduce((sum, one) => addUsage(sum, one.usage), NO_USAGE);
  return { molecules, states, usage, is_usage_whole: molecules.every((one) => one.is_usage_whole), problems };
}
