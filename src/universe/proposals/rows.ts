// Finding a proposal, and where it stands.
import { CosmError } from "../../model/errors.ts";
import { queueEvent } from "../../store/events.ts";
import { readRevision, type StoredRevision } from "../../store/revisions.ts";
import { compiledOnce } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { divergenceOf } from "../checkouts/fork-point.ts";
import { findBranch } from "../refs.ts";
import type { Snapshot } from "../snapshot.ts";

export type ProposalRow = Tables["proposals"];

/** It ends as GitHub's do, since scripts take the number from there. */
export function urlOf({ name }: Snapshot, number: number): string {
  return `cosm://${name.split("/").map(encodeURIComponent).join("/")}/pull/${number}`;
}

const rowsInState = compiledOnce((db, [state]: [ProposalRow["state"]]) =>
  db.selectFrom("proposals").selectAll().where("state", "=", state).orderBy("number"),
);

export function openProposals(db: Db): Promise<ProposalRow[]> {
  return rowsInState(db, ["open"]);
}

export async function findProposal(snapshot: Snapshot, selector: string): Promise<ProposalRow> {
  const number = Number(/(?:^#?|\/)(\d{1,9})(?:#note-\d+)?$/.exec(selector)?.[1]);
  const isNumber = /^#?\d{1,9}$/.test(selector) || selector.replace(/#.*/, "") === urlOf(snapshot, number);
  const all = snapshot.db.selectFrom("proposals").selectAll().orderBy("number", "desc");
  const rows = await (isNumber ? all.where("number", "=", number) : all.where("branch", "=", selector)).execute();
  const row = rows.find(({ state }) => state === "open") ?? rows[0];
  if (row) return row;
  const message = isNumber
    ? `No proposal #${number}`
    : selector.includes("://")
      ? `${selector} is not a proposal of ${snapshot.name}`
      : `No proposal from the branch ${selector}`;
  throw new CosmError("not_found", message, "List them: cosm proposal list --state all");
}

/** The row with the heads as they are now. A target that has been deleted leaves the trunk in its place. */
export async function refreshed({ db, trunk }: Snapshot, row: ProposalRow): Promise<ProposalRow> {
  if (row.state !== "open") return row;
  const target = (await findBranch(db, row.target)) ?? (await findBranch(db, trunk));
  return {
    ...row,
    revision: (await findBranch(db, row.branch))?.revision ?? row.revision,
    ...(target && { target: target.name, target_revision: target.revision }),
  };
}

export async function currentProposal(snapshot: Snapshot, selector: string): Promise<ProposalRow> {
  return refreshed(snapshot, await findProposal(snapshot, selector));
}

export interface Work {
  head: StoredRevision;
  base: StoredRevision;
  /** What the head has and the target lacks, newest first. */
  revisions: StoredRevision[];
  /** Of those, the ones that are more than a sync, oldest first. */
  own: StoredRevision[];
}

export async function workOf(db: Db, row: Pick<ProposalRow, "branch" | "revision" | "target_revision">): Promise<Work> {
  const [head, target] = [await readRevision(db, row.revision), await readRevision(db, row.target_revision)];
  const { onlyOurs: revisions, bases } = await divergenceOf(db, row.branch, head, target);
  const own = revisions.filter(({ operation }) => operation !== "sync").reverse();
  return { head, base: bases[0] ?? target, revisions, own };
}

/** Stores a proposal as it has become, and queues the event that says so. */
export async function saveProposal(
  { db, name }: Snapshot,
  row: ProposalRow,
  event: string,
  agent: string,
  facts: Record<string, unknown> = {},
): Promise<ProposalRow> {
  const saved = { ...row, updated_at: new Date().toISOString() };
  await db
    .insertInto("proposals")
    .values(saved)
    .onConflict((conflict) => conflict.column("number").doUpdateSet(saved))
    .execute();
  const { number, title, branch, target, state, revision } = saved;
  const always = { universe: name, proposal: number, title, branch, target, state, revision };
  await queueEvent(db, `proposal.${event}`, agent, { ...always, ...facts });
  return saved;
}

/** The revisions that proposals are shown from, which outlive their branches. */
export async function proposalRoots(db: Db): Promise<string[]> {
  const rows = await db.selectFrom("proposals").select(["revision", "target_revision", "landed_as"]).execute();
  return rows.flatMap((row) => Object.values(row)).filter((hash) => hash !== null);
}
