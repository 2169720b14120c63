// The only writer of molecules. Each append is one transaction, which folds the events, stores them and announces them.
import { CosmError } from "../../model/errors.ts";
import { assertChain, emptyTip, seal } from "../../model/molecules/chain.ts";
import { applyEvent, fold } from "../../model/molecules/fold.ts";
import { isWorkerOf } from "../../model/molecules/names.ts";
import { assertWorker } from "../../model/molecules/refusals.ts";
import type { Molecule, MoleculeEvent, Move } from "../../model/molecules/shapes.ts";
import { numberText } from "../../model/text.ts";
import { insertRows } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import type { Store } from "../../store/store.ts";
import { activeLeases, endLeases } from "../leases/table.ts";
import { announceEvent } from "./announcing.ts";
import type { Appended, AppendRequest, MoleculeRequests } from "./index.ts";
import { eventsOf, findMolecule, noMoleculeError, rowOf, summariesOf } from "./rows.ts";
import { vetEvent, vetMove } from "./vetting.ts";

const MOST_EVENTS = 10_000;

type Found = Awaited<ReturnType<typeof findMolecule>>;

/** A worker that is fenced may be dead, and no other machine's token may release what it holds. */
async function endWorkersLeases(db: Db, molecule: Molecule, events: MoleculeEvent[], now: number): Promise<void> {
  const hasItsWorker = molecule.state === "running" && !events.some(({ event }) => event === "tackled");
  if (hasItsWorker || molecule.epoch === 0) return;
  for (const lease of await activeLeases(db, now))
    if (isWorkerOf(molecule.molecule, lease.agent)) await endLeases(db, [lease], lease.agent, "released");
}

async function storeEvents(
  db: Db,
  before: Molecule | undefined,
  events: MoleculeEvent[],
  { now, heardAt, requestId }: { now: number; heardAt: number; requestId?: string },
): Promise<Appended> {
  let folded = before;
  for (const event of events) {
    if (event.seq > MOST_EVENTS && event.event !== "collapsed") {
      const message = `${event.molecule} has had ${numberText(MOST_EVENTS)} events, which is the limit`;
      throw new CosmError("too_large", message, `It is going in circles: cosm fleet collapse ${event.molecule}`);
    }
    folded = applyEvent(folded, event);
    await announceEvent(db, folded, event);
  }
  const molecule = fold([], folded);
  const rows = events.map((event) => ({
    molecule: event.molecule,
    seq: event.seq,
    request_id: requestId ?? null,
    event: JSON.stringify(event),
  }));
  await insertRows(db, "molecule_events", rows);
  await insertRows(db, "molecules", [rowOf(molecule, heardAt)], "replace");
  await endWorkersLeases(db, molecule, events, now);
  return { molecule, events };
}

/** Another's move, such as an added step, is no sign that the worker lives. */
const heardAfter = (found: Found, moves: readonly Move[], now: number): number =>
  moves.some((move) => "epoch" in move) ? now : (found?.heardAt ?? now);

export async function appendMoves(store: Store, request: AppendRequest): Promise<Appended> {
  const { agent, molecule: id, after, requestId } = request;
  const moves: Move[] = [];
  for (const move of request.moves) moves.push(await vetMove(move, request.allowSecrets));
  return store.write(async (db) => {
    const found = await findMolecule(db, id);
    if (!found && moves[0]?.event !== "nucleated") throw noMoleculeError(id);
    const repeated = found && requestId !== undefined ? await eventsOf(db, id, 0, requestId) : [];
    if (found && repeated.length > 0) return { molecule: found.molecule, events: repeated };
    const tip = found?.molecule ?? emptyTip(id);
    if (after !== undefined && after !== tip.hash)
      throw new CosmError("stale", `${id} has moved on since it was read`, "Try again.", { seq: tip.seq });
    const now = await store.now(db);
    const events: MoleculeEvent[] = [];
    for (const move of moves) events.push(seal(events.at(-1) ?? tip, move, agent, new Date(now).toISOString()));
    return storeEvents(db, found?.molecule, events, { now, heardAt: heardAfter(found, moves, now), requestId });
  });
}

/** Those of `events` that the universe lacks. */
async function newEvents(db: Db, events: MoleculeEvent[]): Promise<MoleculeEvent[]> {
  const id = events[0]?.molecule ?? "";
  const known = await eventsOf(db, id);
  const fork = known.find(({ hash }, at) => at < events.length && hash !== events[at]?.hash);
  if (!fork) return events.slice(known.length);
  const message = `This copy of ${id} and the universe's have gone different ways since event ${fork.seq - 1}`;
  throw new CosmError("conflict", message, "Move the copy aside to go on with the universe's.", { seq: fork.seq });
}

export async function importMolecule(
  store: Store,
  request: Parameters<MoleculeRequests["importMolecule"]>[0],
): Promise<Appended> {
  assertChain(request.events);
  // What is known here has passed once, perhaps by leave.
  for (const event of await store.read((db) => newEvents(db, request.events)))
    await vetEvent(event, request.allowSecrets);
  return store.write(async (db) => {
    const found = await findMolecule(db, request.events[0]?.molecule ?? "");
    const events = await newEvents(db, request.events);
    if (found && events.length === 0) return { molecule: found.molecule, events };
    // A copy's worker has never been heard from here.
    return storeEvents(db, found?.molecule, events, { now: await store.now(db), heardAt: found?.heardAt ?? 0 });
  });
}

export function heartbeat(store: Store, { molecule, epoch }: { molecule: string; epoch: number }): Promise<void> {
  return store.write(async (db) => {
    const summary = (await summariesOf(db, [molecule])).get(molecule);
    if (!summary) throw noMoleculeError(molecule);
    assertWorker(summary, epoch);
    const now = await store.now(db);
    await db.updateTable("molecules").set({ heard_at: now }).where("id", "=", molecule).execute();
  });
}
