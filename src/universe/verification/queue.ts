// Joining, reading and leaving the landing queue.
import { CosmError } from "../../model/errors.ts";
import { queueEvent } from "../../store/events.ts";
import { insertRows, takeNumbers } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { homeOf } from "../branches.ts";
import { leasesCovering } from "../leases/table.ts";
import { findReceipt } from "../operation-log.ts";
import type { Position } from "../position.ts";
import { assertHead } from "../proposals/refusals.ts";
import { headOf } from "../refs.ts";
import type { WriteRequest } from "../requests.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Transactions } from "../transactions.ts";
import { landStep } from "../write/branch-merges.ts";
import { checkWords } from "../write/checks.ts";
import { assertApproved } from "../write/protection.ts";
import { checkLeases } from "../write/transaction.ts";
import type { QueueEntry } from "./answers.ts";
import { currentClaim } from "./claim.ts";
import {
  describeEntry,
  type EntryRow,
  endEntry,
  keepLeases,
  movedError,
  readEntry,
  refusalOf,
  requestOf,
  type Waiting,
  waitingRows,
} from "./entries.ts";
import type { Landing, VerificationRequests } from "./index.ts";

type Tried = { revision: string; leases: Waiting["leases"] };

/** What is wrong already is refused at once, and costs nobody a run of the gates. */
async function tryLanding(position: Position, landing: Landing, now: number): Promise<Tried | undefined> {
  const { snapshot } = position;
  const { db } = snapshot;
  const { agent, branch, proposal } = landing;
  if (!snapshot.settings["trunk.verified"] || (await homeOf(snapshot, branch)) !== snapshot.trunk) return undefined;
  const options = { ...landing.options, dryRun: true };
  const request: WriteRequest = { ...landing, options, operation: "land", action: { type: "land", branch } };
  await checkWords(request);
  const step = await landStep(position, request, branch);
  if (!step.recording) return undefined;
  const leases = await leasesCovering(db, now, step.claims);
  checkLeases(snapshot.name, leases, agent, step);
  await assertApproved(snapshot, step, "later");
  const head = await headOf(db, branch);
  if (proposal) assertHead(proposal.number, head, proposal.revision);
  return { revision: head.hash, leases: leases.map(({ token, ttlSeconds }) => ({ token, ttlSeconds })) };
}

async function join(snapshot: Snapshot, landing: Landing, tried: Tried, now: number): Promise<QueueEntry> {
  const { db, name } = snapshot;
  const { agent, requestId, branch, intent, lineage, options, proposal } = landing;
  const { revision } = tried;
  const earlier = (await waitingRows(db)).find((row) => row.branch === branch);
  if (earlier?.revision === revision) return describeEntry(earlier);
  if (earlier) await endEntry(snapshot, earlier, now, { state: "refused", refusal: refusalOf(movedError(earlier)) });
  // The earlier entry had lengthened some of these.
  const kept: Waiting["leases"] = earlier ? JSON.parse(earlier.request).leases : [];
  const leases = tried.leases.map((lease) => kept.find(({ token }) => token === lease.token) ?? lease);
  const wellFormed = intent?.replace(/\p{Surrogate}/gu, "\ufffd");
  const waiting: Waiting = { intent: wellFormed, lineage, options: { ...options, dryRun: false }, proposal, leases };
  const row: EntryRow = {
    ticket: await takeNumbers(db, "landing"),
    request_id: requestId,
    branch,
    revision,
    agent_id: agent,
    state: "waiting",
    request: JSON.stringify(waiting),
    outcome: "{}",
    queued_at: new Date().toISOString(),
    ended_at: null,
  };
  await insertRows(db, "landing_queue", [row]);
  await keepLeases(snapshot, row, now);
  await queueEvent(db, "queue.joined", agent, { universe: name, ticket: row.ticket, branch, revision });
  return describeEntry(row);
}

export async function enqueue(run: Transactions, landing: Landing): Promise<QueueEntry | undefined> {
  const repeated = async ({ db }: Snapshot): Promise<QueueEntry | undefined> => {
    const rows = db.selectFrom("landing_queue").selectAll().where("request_id", "=", landing.requestId);
    return (await rows.execute()).map(describeEntry)[0];
  };
  const known = await run.read(repeated);
  if (known) return known;
  const tried = await run.query({ agent: landing.agent }, (position, now) => tryLanding(position, landing, now));
  if (!tried) return undefined;
  return run.write(
    async (snapshot) => (await repeated(snapshot)) ?? join(snapshot, landing, tried, await run.store.now(snapshot.db)),
  );
}

export async function listQueue(
  db: Db,
  { ticket, ended = 0 }: { ticket?: number; ended?: number },
  now: number,
): ReturnType<VerificationRequests["landingQueue"]> {
  const standing = { runner: (await currentClaim(db, now))?.agent_id, isVerifier: true };
  if (ticket !== undefined) {
    const row = await readEntry(db, ticket);
    const receipt = row.state === "landed" ? await findReceipt(db, requestOf(row).requestId) : undefined;
    return { ...standing, entries: [describeEntry(row)], receipt };
  }
  const others = db.selectFrom("landing_queue").selectAll().where("state", "!=", "waiting");
  const rows = [...(await others.orderBy("ticket", "desc").limit(ended).execute()), ...(await waitingRows(db))];
  return { ...standing, entries: rows.sort((left, right) => left.ticket - right.ticket).map(describeEntry) };
}

export function cancel(run: Transactions, { agent, ticket }: { agent: string; ticket: number }): Promise<QueueEntry> {
  return run.write(async (snapshot) => {
    const row = await readEntry(snapshot.db, ticket);
    if (row.state === "landed")
      throw new CosmError(
        "invalid",
        `${row.branch} has landed already`,
        "To take it back, land an undo: see cosm undo",
      );
    if (row.state !== "waiting") return describeEntry(row);
    const error = new CosmError(
      "unverified",
      `${agent} took ${row.branch} out of the queue`,
      "Land it again: cosm land",
    );
    const now = await run.store.now(snapshot.db);
    return endEntry(snapshot, row, now, { state: "cancelled", by: agent, refusal: refusalOf(error) });
  });
}
