// Waiting until a molecule needs somebody.
import { setTimeout as sleep } from "node:timers/promises";
import { CosmError } from "../model/errors.ts";
import type { Molecule, MoleculeSummary } from "../model/molecules/shapes.ts";
import { isAway } from "../model/molecules/states.ts";
import { append, hasCode, look } from "./events.ts";
import type { Fleet } from "./fleet.ts";
import { dismiss, presenceOf } from "./presence.ts";

const POLL_MS = { local: 100, server: 500 };

export interface WaitOptions {
  molecule: string;
  timeoutSeconds?: number;
  /** Go on while it has no worker, since a runner or another machine will give it one. */
  patient?: boolean;
  signal?: AbortSignal;
}

export interface Waited {
  molecule: Molecule;
  outcome: "completed" | "frozen" | "collapsed" | "worker_lost" | "no_worker";
}

/** Queues again a molecule whose worker has died. False if the worker lives, or had finished first. */
export async function noticeDeath(fleet: Fleet, summary: MoleculeSummary, silentMs: number | null): Promise<boolean> {
  if (presenceOf(fleet, summary, silentMs) !== "dead") return false;
  dismiss(fleet, summary);
  return append(fleet, summary.molecule, [
    { event: "worker_lost", epoch: summary.epoch, reason: "Its worker died" },
  ]).then(
    () => true,
    (error) => (hasCode(error, "stale") ? false : Promise.reject(error)),
  );
}

function outcomeOf({ origin }: Fleet, summary: MoleculeSummary, patient: boolean): Waited["outcome"] | undefined {
  const { state } = summary;
  if (state === "running" || isAway(summary)) return undefined;
  if (state !== "pending" && state !== "queued") return state;
  // On a server, what is queued is there for any machine's worker to claim.
  return patient || (state === "queued" && origin.attachment) ? undefined : "no_worker";
}

export async function wait(fleet: Fleet, options: WaitOptions): Promise<Waited> {
  const { timeoutSeconds = Number.POSITIVE_INFINITY, patient = false, signal } = options;
  const { molecule: first, isCopy } = await look(fleet, options.molecule);
  const id = first.molecule;
  if (isCopy) return { molecule: first, outcome: outcomeOf(fleet, first, false) ?? "no_worker" };
  const deadline = performance.now() + timeoutSeconds * 1000;
  for (; ; await sleep(fleet.origin.attachment ? POLL_MS.server : POLL_MS.local, undefined, { signal })) {
    const [summary = { ...first, silent_ms: null }] = await fleet.universe.molecules({ ids: [id] });
    const isLost = !patient && (await noticeDeath(fleet, summary, summary.silent_ms));
    const outcome = isLost ? "worker_lost" : outcomeOf(fleet, summary, patient);
    if (outcome) return { molecule: (await look(fleet, id)).molecule, outcome };
    if (performance.now() < deadline) continue;
    const message = `${id} is still ${summary.state} after ${timeoutSeconds} s`;
    throw new CosmError("timeout", message, `See how far it is: cosm fleet show ${id}`, {
      molecule: id,
      state: summary.state,
    });
  }
}
