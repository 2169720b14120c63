// Running a graph of molecules. Each round reads the universe and does what that calls for, so a runner can be killed at
// any instant, or have a twin, and the work goes on from where it stood.
import { setTimeout as sleep } from "node:timers/promises";
import type { Molecule } from "../../model/molecules/shapes.ts";
import { OUTAGE_MS } from "../../model/molecules/states.ts";
import { type Amounts, allowanceOf, type Budget } from "../budget.ts";
import { done } from "../done.ts";
import { hasCode } from "../events.ts";
import { type Known, writeThrough } from "../files/write-through.ts";
import type { Fleet } from "../fleet.ts";
import type { LandingOptions } from "../landing.ts";
import { isOwn } from "../presence.ts";
import { type TackleOptions, tackle } from "../tackle.ts";
import { inTurn } from "../turns.ts";
import { type Account, accountOf, newsOf } from "./account.ts";
import { Errands, PASSING } from "./errands.ts";
import { Footprints } from "./footprints.ts";
import { isUnswept, Roll, type Scope } from "./roll.ts";
import { byPrecedence, choose, holdText } from "./schedule.ts";
import { isAnothersToLand, isUnderWay, type Standing, standingOf } from "./standing.ts";
import { letGo, lookAfter } from "./upkeep.ts";

export const DEFAULTS = { parallel: 4, restarts: 5, depth: 2 };

const POLL_MS = { local: 150, server: 750 };
const TIME_IS_UP = "The run's time is up";

export interface RunOptions extends Omit<LandingOptions, "onActivity">, Pick<TackleOptions, "tmux" | "launch"> {
  scope: Scope;
  /** What to call molecules, by id. */
  names?: ReadonlyMap<string, string>;
  /** Workers on this machine at once. */
  parallel?: number;
  /** How far a blast radius reaches. */
  depth?: number;
  /** How many workers in a row may be replaced with no step recorded. */
  restarts?: number;
  limits?: Amounts;
  seconds?: number;
  /** Go on when nothing is left, for what comes later. */
  follow?: boolean;
  onNews?(news: { molecule: string; name: string; text: string }): void;
}

interface Verdict {
  standings: Map<string, Standing>;
  starts: Molecule[];
  /** Why the budget lets none start. */
  refusal?: string;
}

class Run {
  private readonly fleet: Fleet;
  private readonly options: RunOptions;
  private readonly roll: Roll;
  private readonly footprints: Footprints;
  private readonly errands = new Errands();
  /** Aborts when the caller asks, or time is up. */
  private readonly ending = new AbortController();
  private readonly deadline: number;
  private readonly swept = new Set<string>();
  private readonly workedHere = new Set<string>();
  private readonly told = new Map<string, string>();

  constructor(fleet: Fleet, options: RunOptions) {
    this.fleet = fleet;
    this.options = options;
    this.roll = new Roll(fleet, options.scope);
    this.footprints = new Footprints(fleet, options.depth ?? DEFAULTS.depth);
    this.deadline = performance.now() + (options.seconds ?? Number.POSITIVE_INFINITY) * 1000;
  }

  async toEnd(): Promise<Account> {
    const ended = await this.rounds().finally(() => {
      this.ending.abort();
      return this.errands.finish();
    });
    await this.read();
    if (ended === "time") {
      for (const known of this.roll.taken) await letGo(this.fleet, known, TIME_IS_UP);
      await this.read();
    }
    const { standings, refusal } = await this.judge(ended === "time" ? TIME_IS_UP : undefined);
    // A worker that was killed just after its last event has left its folder behind the universe.
    for (const id of this.workedHere) await writeThrough(this.fleet, id);
    const rows = this.roll.taken.map(({ molecule }) => ({
      molecule,
      name: this.nameOf(molecule.molecule),
      standing: standings.get(molecule.molecule) ?? ({ outcome: "held" } as const),
    }));
    return accountOf(ended === "finished" && refusal ? "budget" : ended, rows);
  }

  private readonly nameOf = (id: string): string => this.options.names?.get(id) ?? id;

  private tell(molecule: string, text: string | undefined): void {
    if (text) this.options.onNews?.({ molecule, name: this.nameOf(molecule), text });
  }

  private async rounds(): Promise<Account["ended"]> {
    const { signal, follow } = this.options;
    const pause = this.fleet.origin.attachment ? POLL_MS.server : POLL_MS.local;
    let reachedAt = performance.now();
    while (!signal?.aborted) {
      if (performance.now() >= this.deadline) return "time";
      try {
        const { isIdle, refusal } = await this.round();
        if (isIdle && (!follow || refusal)) return "finished";
        reachedAt = performance.now();
      } catch (error) {
        if (signal?.aborted) break;
        if (!hasCode(error, ...PASSING) || (!follow && performance.now() - reachedAt > OUTAGE_MS)) throw error;
      }
      await sleep(pause);
    }
    return "interrupted";
  }

  /** True if anything has changed. */
  private async read(): Promise<boolean> {
    const news = await this.roll.refresh();
    for (const event of news ?? []) this.tell(event.molecule, newsOf(event));
    for (const { molecule } of this.roll.taken) if (isOwn(this.fleet, molecule)) this.workedHere.add(molecule.molecule);
    return news !== undefined;
  }

  private async round(): Promise<{ isIdle: boolean; refusal?: string }> {
    const { fleet, errands, options } = this;
    errands.collect();
    const hasChanged = await this.read();
    let isOutdated = false;
    for (const known of this.roll.taken) {
      if (await lookAfter(fleet, known, options.restarts ?? DEFAULTS.restarts)) isOutdated = true;
      else if (this.isToLand(known)) this.land(known.molecule);
    }
    if (isOutdated) return { isIdle: false };
    const { standings, starts, refusal } = await this.judge();
    for (const [id, { why, outcome }] of standings) {
      const news = `${outcome === "stuck" ? "Is stuck: " : ""}${why?.split("\n", 1)[0]}`;
      if (why && why !== this.told.get(id)) this.tell(id, news);
      if (why) this.told.set(id, why);
    }
    if (starts.length > 0) await inTurn(fleet, "starting", { signal: options.signal }, () => this.start());
    // Molecules are read one by one, so only a round that finds no change has seen them all as they are.
    const isBusy = hasChanged || errands.size > 0 || [...standings.values()].some(({ isMoving }) => isMoving);
    return { isIdle: !isBusy, refusal };
  }

  private isToLand({ molecule }: Known): boolean {
    const { fleet, errands } = this;
    if (molecule.state !== "completed" || errands.has(molecule.molecule)) return false;
    if (errands.failureOf(molecule)?.isDue === false || errands.size >= this.parallel) return false;
    if (molecule.landed) return !this.swept.has(molecule.hash) && isUnswept(fleet, molecule);
    return !isAnothersToLand(fleet, molecule);
  }

  private land(molecule: Molecule): void {
    const { allowUnverified, requireVerified, allowTestChanges } = this.options;
    const options = {
      molecule: molecule.molecule,
      allowUnverified,
      requireVerified,
      allowTestChanges,
      signal: this.ending.signal,
    };
    this.errands.begin(molecule, async () => {
      // Work that is sent back is queued, and comes round again like any other.
      const result = await done(this.fleet, options).catch((error) => {
        if (!this.ending.signal.aborted) throw error;
      });
      if (result) this.swept.add(result.molecule.hash);
    });
  }

  private get parallel(): number {
    return this.options.parallel ?? DEFAULTS.parallel;
  }

  /** A machine that works for a universe answers for the molecules that it has worked on. */
  private get spenders(): Known[] {
    const isShared = this.options.scope === "offered";
    return this.roll.taken.filter(({ molecule }) => !isShared || this.workedHere.has(molecule.molecule));
  }

  /** In turn, and on a fresh reading, so that two runners here neither exceed `parallel` nor start overlapping work. */
  private async start(): Promise<void> {
    await this.read();
    const { limits = {}, tmux, launch, restarts = DEFAULTS.restarts } = this.options;
    const { starts } = await this.judge();
    const among = [...this.spenders.map(({ molecule }) => molecule), ...starts].map(({ molecule }) => molecule);
    const budget: Budget | undefined =
      (limits.tokens ?? limits.cost_usd) === undefined ? undefined : { ...limits, among };
    for (const known of this.roll.taken.filter(({ molecule }) => starts.includes(molecule))) {
      const options = { molecule: known.molecule.molecule, budget, tmux, launch };
      if (!(await lookAfter(this.fleet, known, restarts)))
        await this.errands.attempt(known.molecule, () => tackle(this.fleet, options));
    }
  }

  private settledStanding(known: Known, refusal: string | undefined): Standing | undefined {
    const { molecule } = known;
    const standing = standingOf(known, this.nameOf);
    const failure = this.errands.failureOf(molecule);
    if (failure && (standing || !failure.isDue)) {
      const { error, isFinal } = failure;
      return { outcome: standing?.outcome ?? "held", why: `${error.message}\n${error.hint}`, isMoving: !isFinal };
    }
    // One with no step left has only its gates to pass, which costs nothing.
    return standing ?? (refusal && molecule.step !== null ? { outcome: "held", why: refusal } : undefined);
  }

  private async judge(halt?: string): Promise<Verdict> {
    const { fleet, roll } = this;
    const refusal = halt ?? allowanceOf(this.options.limits ?? {}, this.spenders).refusal;
    const standings = new Map<string, Standing>();
    const [ready, underWay]: [Molecule[], Molecule[]] = [[], []];
    for (const known of roll.taken) {
      const { molecule } = known;
      const standing = this.settledStanding(known, refusal);
      if (!standing) ready.push(molecule);
      else standings.set(molecule.molecule, standing);
      if (molecule.state === "running" || (standing?.outcome === "unlanded" && standing.isMoving))
        underWay.push(molecule);
    }
    const room =
      this.parallel -
      underWay.filter((one) => one.state === "running" && !one.worker?.by_hand && isOwn(fleet, one)).length;
    if (ready.length > 0)
      for (const other of roll.others) if (await isUnderWay(fleet, other)) underWay.push(other.molecule);
    const { starts, holds } = await choose(this.footprints, { ready: ready.sort(byPrecedence), underWay, room });
    for (const { molecule: id } of ready) {
      const hold = holds.get(id);
      // Behind another that is ready, it moves if that one does.
      const isMoving = hold ? underWay.includes(hold.by) && !hold.by.worker?.by_hand : true;
      standings.set(id, { outcome: "held", why: hold && holdText(hold, this.nameOf), isMoving });
    }
    return { standings, starts, refusal };
  }
}

/** Workers are detached: if `signal` ends the run they go on, and the next run adopts them. */
export const run = (fleet: Fleet, options: RunOptions): Promise<Account> => new Run(fleet, options).toEnd();
