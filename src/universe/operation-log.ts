// The append-only log of what changed the universe. It also makes a repeated request apply once.
import { CosmError } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import type { LoggedOperation } from "../model/shapes.ts";
import { queueEvent } from "../store/events.ts";
import { compiledOnce, insertRows, takeNumbers } from "../store/rows.ts";
import type { Db, Tables } from "../store/schema.ts";
import type { BranchRow } from "./refs.ts";
import type { Receipt } from "./requests.ts";

export type BranchMove = LoggedOperation["moves"][number];

/** A row as it was and as it became; a side is missing where the row is. */
export interface RowChange<Row> {
  before?: Row;
  after?: Row;
}

/** What an operation did, in enough detail to put it back. */
export interface Effects {
  moves: BranchMove[];
  /** For one that changed only a workspace's files: the branch that it was on. */
  onDisk?: string;
  branches?: RowChange<BranchRow>[];
  workspaces?: RowChange<Tables["workspaces"]>[];
  settings?: Required<RowChange<Partial<Settings>>>;
}

export interface Operation extends LoggedOperation {
  effects: Effects;
  receipt?: Receipt;
}

export interface OperationHeading {
  requestId: string;
  operation: string;
  agent: string;
  description: string;
}

export async function logOperation(
  db: Db,
  heading: OperationHeading,
  effects: Effects,
  receipt?: Receipt,
): Promise<void> {
  const { requestId, operation, agent, description } = heading;
  const id = await takeNumbers(db, "operation");
  await insertRows(db, "operations", [
    {
      id,
      request_id: requestId,
      operation,
      agent_id: agent,
      description,
      time: new Date().toISOString(),
      effects: JSON.stringify(effects),
      receipt: JSON.stringify(receipt ?? null),
    },
  ]);
  await queueEvent(db, "operation.logged", agent, { id, operation, description, moves: effects.moves });
}

export function operationOf(row: Tables["operations"]): Operation {
  const effects: Effects = JSON.parse(row.effects);
  const { id, operation, agent_id, description, time } = row;
  return {
    id,
    operation,
    agent_id,
    description,
    time,
    moves: effects.moves,
    effects,
    receipt: JSON.parse(row.receipt) ?? undefined,
  };
}

const requestRows = compiledOnce((db, [requestId]: [string]) =>
  db.selectFrom("operations").selectAll().where("request_id", "=", requestId),
);

export async function findRequest(db: Db, requestId: string): Promise<Operation | undefined> {
  const [row] = await requestRows(db, [requestId]);
  return row && operationOf(row);
}

export async function findReceipt(db: Db, requestId: string): Promise<Receipt | undefined> {
  return (await findRequest(db, requestId))?.receipt;
}

/** The operation with this `id`, or else the agent's newest. */
export async function readOperation(db: Db, agent: string, id?: number): Promise<Operation> {
  const newest = db.selectFrom("operations").selectAll().orderBy("id", "desc").limit(1);
  const row = await (id === undefined
    ? newest.where("agent_id", "=", agent)
    : newest.where("id", "=", id)
  ).executeTakeFirst();
  if (row) return operationOf(row);
  throw new CosmError(
    "not_found",
    id === undefined ? `${agent} has made no operation` : `No operation ${id}`,
    "Give an id from: cosm op log",
  );
}

export async function listOperations(db: Db, limit: number): Promise<LoggedOperation[]> {
  const rows = await db.selectFrom("operations").selectAll().orderBy("id", "desc").limit(limit).execute();
  return rows.map(operationOf).map(({ effects: _effects, receipt: _receipt, ...logged }) => logged);
}
