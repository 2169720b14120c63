// A runner's view of the molecules: all that it knows, read again from the universe each round.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { splitNeed } from "../../model/molecules/names.ts";
import type { MoleculeEvent, MoleculeSummary } from "../../model/molecules/shapes.ts";
import { isFinished } from "../../model/molecules/states.ts";
import type { Known } from "../files/write-through.ts";
import { type Fleet, privateFolder } from "../fleet.ts";
import { isOwn, presenceOf } from "../presence.ts";

/** Whole ids, with all that they need; every unfinished molecule; or those that are offered to any machine. */
export type Scope = readonly string[] | "all" | "offered";

/** It has landed, but a kill, or another machine's landing it, has left its workspace here. */
export const isUnswept = (fleet: Fleet, { landed, molecule }: MoleculeSummary): boolean =>
  landed !== null && existsSync(privateFolder(fleet, molecule));

export class Roll {
  private readonly fleet: Fleet;
  private readonly scope: Scope;
  private readonly known = new Map<string, Known>();
  private readonly ids: Set<string>;
  private isFirst = true;

  constructor(fleet: Fleet, scope: Scope) {
    this.fleet = fleet;
    this.scope = scope;
    this.ids = new Set(typeof scope === "string" ? [] : scope);
  }

  /** Those that the run answers for. */
  get taken(): Known[] {
    return [...this.ids].flatMap((id) => this.known.get(id) ?? []);
  }

  /** Other runs' and people's, which may be in the way. */
  get others(): Known[] {
    return [...this.known.values()].filter(({ molecule }) => !this.ids.has(molecule.molecule) && !isFinished(molecule));
  }

  /** Gives the events of the taken molecules since the last call, or undefined if nothing at all has changed. */
  async refresh(): Promise<MoleculeEvent[] | undefined> {
    const { fleet, scope, known, ids } = this;
    const all = await fleet.universe.molecules({ unfinished: !this.isFirst || typeof scope !== "string" });
    const listed = new Map(
      all.filter((one) => !isFinished(one) || isUnswept(fleet, one)).map((one) => [one.molecule, one]),
    );
    const wanted = new Set([...ids, ...known.keys()]);
    for (const { molecule, state } of listed.values())
      if (typeof scope === "string" || state === "running" || state === "completed") wanted.add(molecule);
    let news: MoleculeEvent[] | undefined;
    // It grows on the way, by the needs of those that are taken.
    for (const id of wanted) {
      const [before, summary] = [known.get(id), listed.get(id)];
      if (before && summary?.hash === before.molecule.hash)
        known.set(id, { ...before, silent_ms: summary.silent_ms, waiting_on: summary.waiting_on });
      else if (summary || !before || !isFinished(before.molecule)) news = [...(news ?? []), ...(await this.read(id))];
      for (const need of this.consider(id)) wanted.add(need);
    }
    this.isFirst = false;
    return news?.filter(({ molecule }) => ids.has(molecule));
  }

  private async read(id: string): Promise<MoleculeEvent[]> {
    const before = this.known.get(id);
    const now = await this.fleet.universe.molecule({ molecule: id, eventsAfter: before?.molecule.seq });
    this.known.set(id, { ...now, events: [...(before?.events ?? []), ...now.events] });
    return before ? now.events : [];
  }

  /** Takes it if it is in the scope, and gives the needs that are taken with it. */
  private consider(id: string): string[] {
    const known = this.known.get(id);
    if (!known || !(this.ids.has(id) || this.isInScope(known))) return [];
    this.ids.add(id);
    if (this.scope === "offered") return [];
    const needs = known.waiting_on.filter(({ need, state }) => state !== "unknown" && !splitNeed(need).universe);
    for (const { molecule } of needs) this.ids.add(molecule);
    return needs.map(({ molecule }) => molecule);
  }

  private isInScope({ molecule, events, silent_ms }: Known): boolean {
    const { fleet, scope } = this;
    const { state } = molecule;
    if (typeof scope !== "string") return false;
    if (isFinished(molecule)) return isUnswept(fleet, molecule);
    // A server has other people's molecules too.
    if (scope === "all") return !fleet.origin.attachment || existsSync(join(fleet.folder, molecule.molecule));
    if (state === "queued" || presenceOf(fleet, molecule, silent_ms) === "dead") return true;
    // What a person tackled is theirs to land, unless it has since come to this machine as another's lost work.
    const wasOffered = events.some(
      ({ event }) => event === "queued" || event === "accepted" || (event === "worker_lost" && isOwn(fleet, molecule)),
    );
    return wasOffered && !molecule.worker?.by_hand && (state === "running" || state === "completed");
  }
}
