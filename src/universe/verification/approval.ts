// A person's approval of changed gate definitions.
import { CosmError } from "../../model/errors.ts";
import { revisionsSince } from "../../store/ancestry.ts";
import { queueEvent } from "../../store/events.ts";
import { readRevision } from "../../store/revisions.ts";
import { insertRows } from "../../store/rows.ts";
import { headOf } from "../refs.ts";
import type { Snapshot } from "../snapshot.ts";
import { familyOf } from "../write/protection.ts";
import type { Approval } from "./answers.ts";

/** A sub-agent's name, or one that a hook, the MCP server or a run drew, such as `claude-1a2b3c4d`. */
const isAgentsName = (agent: string): boolean => /\/|-[0-9a-f]{6,8}$/.test(agent);

/** Of all that the trunk lacks or, for a revision that it has, of that one and what it merged. */
async function authorsOf({ db, trunk }: Snapshot, hash: string): Promise<string[]> {
  const revision = await readRevision(db, hash);
  const unlanded = await revisionsSince(db, await headOf(db, trunk), revision);
  if (unlanded.length > 0) return unlanded.map(({ agent }) => agent);
  const [first, second] = revision.parents;
  const isLanding = first && second && revision.operation === "land";
  const merged = isLanding ? await revisionsSince(db, await readRevision(db, first), revision) : [revision];
  return merged.map(({ agent }) => agent);
}

export async function approve(
  snapshot: Snapshot,
  {
    agent,
    definitions,
    replaces,
    revision,
  }: { agent: string; definitions: string; replaces: string; revision: string },
): Promise<Approval> {
  const hint = "Ask a person who had no part in the change to run this in their own terminal.";
  if (isAgentsName(agent))
    throw new CosmError("forbidden", `${agent} is an agent's name, and only a person approves gates`, hint);
  if ((await authorsOf(snapshot, revision)).map(familyOf).includes(agent))
    throw new CosmError("forbidden", `${agent} had a part in the change, and cannot approve its gates`, hint);
  const approval = { definitions, replaces, agent_id: agent, time: new Date().toISOString() };
  await insertRows(snapshot.db, "gate_approvals", [approval], "replace");
  await queueEvent(snapshot.db, "gates.approved", agent, { universe: snapshot.name, definitions, replaces, revision });
  return approval;
}
