import { type NewTables, texts } from "./definition.ts";

export interface ProposalTables {
  proposals: {
    number: number;
    title: string;
    body: string;
    branch: string;
    target: string;
    agent_id: string;
    state: "open" | "landed" | "closed";
    draft: number;
    /** The heads of the branch and of the target when last seen. They stand once it has ended, or the branch is gone. */
    revision: string;
    target_revision: string;
    landed_as: string | null;
    created_at: string;
    updated_at: string;
    ended_at: string | null;
    ended_by: string | null;
  };
  /** Comments and reviews, with the revision and tree that their writer had before them. */
  proposal_notes: {
    proposal: number;
    id: number;
    kind: "comment" | "approval" | "changes_requested";
    agent_id: string;
    body: string;
    time: string;
    revision: string;
    tree: string;
    /** For one on a symbol or file: its id, and its place and version then. */
    subject: string | null;
  };
  /** The requests that have been applied, so that one which is sent again applies once. */
  proposal_requests: { request_id: string; proposal: number; note: number };
}

export const PROPOSAL_TABLES: NewTables<ProposalTables> = {
  proposals: {
    columns: {
      number: "integer",
      ...texts("title", "body", "branch", "target", "agent_id", "state"),
      draft: "integer",
      ...texts("revision", "target_revision", "created_at", "updated_at"),
      landed_as: "text?",
      ended_at: "text?",
      ended_by: "text?",
    },
    key: ["number"],
    indexes: [["state"]],
  },
  proposal_notes: {
    columns: {
      proposal: "integer",
      id: "integer",
      ...texts("kind", "agent_id", "body", "time", "revision", "tree"),
      subject: "text?",
    },
    key: ["proposal", "id"],
  },
  proposal_requests: { columns: { request_id: "text", proposal: "integer", note: "integer" }, key: ["request_id"] },
};
