// A run takes, keeps and frees its leases itself. A model cannot be relied on to do any of it.

import { acquire } from "../operations/leases.ts";
import { perform } from "../operations/tools/tool.ts";
import { RENEWED_TTL_SECONDS } from "../operations/tools/writing-tools.ts";
import { ticketOf } from "./landing.ts";
import { unlessRefused } from "./refused.ts";
import type { Sitting } from "./sitting.ts";

export async function takeLeases({ seat }: Sitting, symbols: string[], intent?: string): Promise<void> {
  if (symbols.length > 0) await perform(acquire, { symbols, intent, ttl: RENEWED_TTL_SECONDS }, seat);
}

/** On what earlier sittings changed. What another agent has taken meanwhile is theirs, and the landing will say so. */
export async function retakeLeases(sitting: Sitting): Promise<void> {
  for (const { op, address, path } of sitting.run.changes) {
    if (op === "added" || op === "removed") continue;
    await takeLeases(sitting, [address ?? path], `Unlanded work of ${sitting.run.run_id}`).catch(unlessRefused);
  }
}

/** A change that is still in the queue keeps them. Where this fails they expire. */
export async function freeLeases({ universe, run }: Sitting): Promise<void> {
  const ticket = await ticketOf(universe, run).catch(unlessRefused);
  if (ticket === undefined) await universe.releaseLeases({ agent: run.agent_id, targets: [] }).catch(() => {});
}

export async function keepingLeases<Result>(sitting: Sitting, work: () => Promise<Result>): Promise<Result> {
  const { universe, run } = sitting;
  let renewal: Promise<unknown> = Promise.resolve();
  const renew = (): void => {
    renewal = universe.renewLeases({ agent: run.agent_id, targets: [] }).catch(() => {});
  };
  const timer = setInterval(renew, (RENEWED_TTL_SECONDS * 1000) / 3);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await renewal;
    await freeLeases(sitting);
  }
}
