import { CosmError } from "../../model/errors.ts";
import { type GateRun, hasFailedGate } from "../../model/gates.ts";
import { queueEvent } from "../../store/events.ts";
import { insertRows, takeNumbers } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Evidence } from "./answers.ts";
import type { Reuse } from "./index.ts";
import { EVIDENCE_COUNTER } from "./states.ts";

function findRow(db: Db, tree: string): Promise<Tables["evidence"] | undefined> {
  return db.selectFrom("evidence").selectAll().where("tree", "=", tree).executeTakeFirst();
}

function evidenceOf({ id: _id, trunk_tree: _tree, flags, run, ...plain }: Tables["evidence"]): Evidence {
  return { ...JSON.parse(run), ...plain, flags: JSON.parse(flags) };
}

export async function findEvidence(db: Db, tree: string): Promise<Evidence | undefined> {
  const row = await findRow(db, tree);
  return row && evidenceOf(row);
}

export async function recordEvidence(
  { db, name }: Snapshot,
  { agent, tree, trunkTree, run }: { agent: string; tree: string; trunkTree: string; run: GateRun },
): Promise<void> {
  const { state, definitions, flags, ...rest } = run;
  if (state === "verified" && hasFailedGate(run))
    throw new CosmError("invalid", "That run is no evidence that the gates passed", "Run them: cosm verify");
  const row = {
    tree,
    id: await takeNumbers(db, EVIDENCE_COUNTER),
    state,
    definitions,
    trunk_tree: trunkTree,
    agent_id: agent,
    time: new Date().toISOString(),
    flags: JSON.stringify(flags),
    run: JSON.stringify(rest),
  };
  await insertRows(db, "evidence", [row], "replace");
  const gates = run.gates.map((gate) => ({ name: gate.name, passed: gate.passed }));
  await queueEvent(db, "evidence.recorded", agent, { universe: name, tree, state, definitions, gates, flags });
}

export async function reuseEvidence(db: Db, { tree, trunkTree, definitions, flags }: Reuse): Promise<boolean> {
  const row = await findRow(db, tree);
  if (row?.state !== "verified" || row.definitions !== definitions) return false;
  const now = { trunk_tree: trunkTree, flags: JSON.stringify(flags) };
  await db.updateTable("evidence").set(now).where("tree", "=", tree).execute();
  return true;
}

/**
 * Refuses to let the trunk go from `trunkTree` to `tree` unless the gates have passed there. The universe cannot tell
 * what gates a tree defines, so the evidence must have been given against this very head of the trunk.
 */
export async function assertProven({ db, trunk }: Snapshot, tree: string, trunkTree: string): Promise<void> {
  const row = await findRow(db, tree);
  if (row?.state !== "verified" || row.trunk_tree !== trunkTree) {
    const message = `${trunk} takes only verified changes, and the gates have not passed on this one as it would land`;
    throw new CosmError("unverified", message, "Send it through the queue: cosm land");
  }
  // Once landed, its own definitions are the trunk's. They are run only if a person has approved them.
  const { definitions, proposed_definitions: proposed = definitions } = evidenceOf(row);
  if (proposed === definitions) return;
  const message = "It changes the gates, and no person has approved that";
  throw new CosmError("unverified", message, "Ask someone who had no part in it: cosm gates approve BRANCH");
}
