import { type NewTables, texts } from "./definition.ts";

export interface VerificationTables {
  /** The last run of the gates on each tree. The tree need not be stored: it may be a workspace's, unrecorded. */
  evidence: {
    tree: string;
    /** Greater than that of every earlier run. */
    id: number;
    state: "verified" | "unverified";
    definitions: string;
    /** The trunk's tree when those definitions were last known to be the ones in force. */
    trunk_tree: string;
    agent_id: string;
    time: string;
    flags: string;
    /** The rest of the run, which a list of revisions has no use for. */
    run: string;
  };
  /** `replaces` is the hash of the definitions that the trunk had then. */
  gate_approvals: { definitions: string; replaces: string; agent_id: string; time: string };
  landing_queue: {
    ticket: number;
    request_id: string;
    branch: string;
    revision: string;
    agent_id: string;
    state: "waiting" | "landed" | "refused" | "cancelled";
    /** While it waits: the intent, lineage and options of the landing, and the leases that it keeps. */
    request: string;
    outcome: string;
    queued_at: string;
    ended_at: string | null;
  };
  /** At most one row: who runs the queue. */
  queue_claim: { token: number; agent_id: string; expires_at: number };
}

export const VERIFICATION_TABLES: NewTables<VerificationTables> = {
  evidence: {
    columns: {
      id: "integer",
      ...texts("tree", "state", "definitions", "trunk_tree", "agent_id", "time", "flags", "run"),
    },
    key: ["tree"],
  },
  gate_approvals: { columns: texts("definitions", "replaces", "agent_id", "time"), key: ["definitions", "replaces"] },
  landing_queue: {
    columns: {
      ticket: "integer",
      ...texts("request_id", "branch", "revision", "agent_id", "state", "request", "outcome", "queued_at"),
      ended_at: "text?",
    },
    key: ["ticket"],
    unique: [["request_id"]],
    indexes: [["state"]],
  },
  queue_claim: { columns: { token: "integer", agent_id: "text", expires_at: "integer" }, key: ["token"] },
};
