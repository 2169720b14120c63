// After a contract changes, has a model patch its dependants, here and in the universes that use this one.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { groupBy, unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { shortHash } from "../../model/hash.ts";
import { runOperation } from "../../operations/operation.ts";
import { clone } from "../../operations/remote.ts";
import { serverOf } from "../../remote/address.ts";
import type { Universe } from "../../universe/universe.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { folderFor } from "../run-workspace.ts";
import { type Batch, type BatchOptions, runBatch } from "./batch.ts";
import { headsSince, inDependencyOrder, type Ripple, ripplesOf } from "./ripples.ts";
import { markOf } from "./wording.ts";

export type { Batch } from "./batch.ts";

export interface PropagateOptions extends BatchOptions {
  cwd: string;
  /** Changes after this revision. By default, those since the last time here or, the first time, the newest one. */
  from?: string;
  dryRun?: boolean;
  onBatch?(batch: Batch): void;
}

/** A patch that lands may change a contract in its turn. Models that answer each other must stop somewhere. */
const MOST_ROUNDS = 5;
const WAIT_MS = 30_000;

const cursorFile = ({ location }: Workspace): string => join(location.stateDir, "propagated");

export const hasFailed = ({ outcome }: Batch): boolean => outcome === "incomplete" || outcome === "discarded";

const headOf = (universe: Universe): Promise<string> => universe.revisionOf({ revision: "HEAD" });

async function ripplesSince(universe: Universe, agent: string, from: string | undefined): Promise<Ripple[]> {
  const ripples: Ripple[] = [];
  for await (const head of headsSince(universe, agent, from)) {
    ripples.unshift(...(await ripplesOf(universe, agent, head)));
    if (from === undefined && ripples.length > 0) break;
  }
  return ripples;
}

async function unproposed(universe: Universe, ripples: readonly Ripple[]): Promise<Ripple[]> {
  const left: Ripple[] = [];
  for (const ripple of ripples) {
    const found = await universe.proposals({ states: ["open", "landed", "closed"], words: [markOf(ripple)], limit: 1 });
    if (found.length === 0) left.push(ripple);
  }
  return left;
}

async function batchIn(
  universe: Universe,
  given: readonly Ripple[],
  agent: string,
): Promise<{ batch: Batch; ripples: Ripple[] }> {
  const ripples = await unproposed(universe, given);
  const batch: Batch = {
    universe: (await universe.info()).name,
    revisions: ripples.map(({ revision }) => revision),
    contracts: ripples.flatMap(({ contracts }) => contracts.map(({ patch: _, ...contract }) => contract)),
    dependants: await inDependencyOrder(universe, agent, unique(ripples.flatMap(({ dependants }) => dependants))),
    outcome: "planned",
  };
  return { batch, ripples };
}

/** The clone is kept, so that the next time brings only what has changed. */
async function cloneOf(url: string, agent: string): Promise<Workspace> {
  const dir = folderFor(`linked-${shortHash(url)}`);
  if (!existsSync(dir)) await runOperation(clone, { url, dir }, { agent, cwd: dir });
  return Workspace.open(dir);
}

class Propagation {
  readonly batches: Batch[] = [];
  private readonly options: PropagateOptions;

  constructor(options: PropagateOptions) {
    this.options = options;
  }

  async from(workspace: Workspace, from: string | undefined, round = 1): Promise<void> {
    const { agent, signal } = this.options;
    for (const [linked, ripples] of groupBy(await ripplesSince(workspace.universe, agent, from), (one) => one.linked)) {
      if (signal?.aborted) return;
      if (linked === undefined) await this.follow(workspace, ripples, round);
      else await this.followIn(`${serverOf(workspace.attachment?.url ?? "")}/${linked}`, ripples, round);
    }
  }

  private tell(batch: Batch): void {
    this.batches.push(batch);
    this.options.onBatch?.(batch);
  }

  private async follow(workspace: Workspace, given: readonly Ripple[], round: number): Promise<void> {
    const { agent, dryRun, cwd: _cwd, from: _from, onBatch: _onBatch, ...options } = this.options;
    const { batch, ripples } = await batchIn(workspace.universe, given, agent);
    if (batch.dependants.length === 0) return;
    if (dryRun) return this.tell(batch);
    if (round > MOST_ROUNDS)
      return this.tell({
        ...batch,
        outcome: "incomplete",
        reason: `Contracts were still changing after ${MOST_ROUNDS} rounds`,
      });
    const before = await headOf(workspace.universe);
    const result = await runBatch(workspace, ripples, batch.dependants, { ...options, agent });
    this.tell({ ...batch, ...result });
    if (result.outcome === "landed") await this.from(workspace, before, round + 1);
  }

  private async followIn(url: string, ripples: readonly Ripple[], round: number): Promise<void> {
    const { agent, dryRun } = this.options;
    const universe = await (await import("../../remote/client.ts")).openRemoteUniverse(url);
    const { batch } = await batchIn(universe, ripples, agent).finally(() => universe.close());
    if (batch.dependants.length === 0) return;
    if (dryRun) return this.tell(batch);
    try {
      const workspace = await cloneOf(url, agent);
      await this.follow(workspace, ripples, round).finally(() => workspace.close());
    } catch (error) {
      // The other universes can still follow.
      if (!(error instanceof CosmError) || error.code !== "forbidden") throw error;
      this.tell({ ...batch, outcome: "incomplete", reason: error.message });
    }
  }
}

async function startOf(workspace: Workspace, from: string | undefined): Promise<string | undefined> {
  const { universe } = workspace;
  if (from !== undefined) return universe.revisionOf({ revision: from });
  const saved = existsSync(cursorFile(workspace)) ? readFileSync(cursorFile(workspace), "utf8") : "";
  return saved ? universe.revisionOf({ revision: saved }).catch(() => undefined) : undefined;
}

/** What fails is tried again the next time, since the cursor stays behind it. */
export async function propagate(options: PropagateOptions): Promise<{ revision: string; batches: Batch[] }> {
  const workspace = await Workspace.open(options.cwd);
  try {
    await workspace.standpoint();
    const [from, revision] = [await startOf(workspace, options.from), await headOf(workspace.universe)];
    const propagation = new Propagation(options);
    await propagation.from(workspace, from);
    const { batches } = propagation;
    if (!options.dryRun && !options.signal?.aborted && !batches.some(hasFailed))
      writeFileSync(cursorFile(workspace), revision);
    return { revision, batches };
  } finally {
    await workspace.close();
  }
}

/** Propagates each change as it lands, until `signal` aborts. A batch that fails is told once, and not tried again. */
export async function watchContracts(
  options: PropagateOptions & { signal: AbortSignal; onError(error: CosmError): void },
): Promise<void> {
  const { signal, onError } = options;
  const workspace = await Workspace.open(options.cwd);
  const stopped = new Promise<void>((resolve) => signal.addEventListener("abort", () => resolve()));
  try {
    let { cursor: after } = await workspace.universe.events({});
    let { revision: from } = await propagate(options);
    while (!signal.aborted) {
      try {
        if ((await headOf(workspace.universe)) !== from) from = (await propagate({ ...options, from })).revision;
        else
          after =
            (await Promise.race([workspace.universe.events({ after, waitMs: WAIT_MS }), stopped]))?.cursor ?? after;
      } catch (error) {
        if (!(error instanceof CosmError) || !["unreachable", "busy", "rate_limited"].includes(error.code)) throw error;
        onError(error);
        await sleep(WAIT_MS, undefined, { signal }).catch(() => {});
      }
    }
  } finally {
    await workspace.close();
  }
}
